//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define COLUMN (const_blockRows*8)

// ROW multiplies one column of a into three columns of b.
#define ROW(offset, v, b0, b1, b2, s0, s1, s2) \
	VMOVUPD     offset(SI)(AX*1), v; \
	VFMADD231PD b0, v, s0;           \
	VFMADD231PD b1, v, s1;           \
	VFMADD231PD b2, v, s2

// PASS sums the products of one vector in every eight rows, from the byte at AX.
#define PASS(loop, v, b0, b1, b2, s0, s1, s2, s3, s4, s5, s6, s7, s8) \
	EACH(CLEAR);                               \
loop:                                          \
	VMOVUPD (DI)(AX*1), b0;                    \
	VMOVUPD COLUMN(DI)(AX*1), b1;              \
	VMOVUPD (2*COLUMN)(DI)(AX*1), b2;          \
	ROW(0, v, b0, b1, b2, s0, s1, s2);         \
	ROW(COLUMN, v, b0, b1, b2, s3, s4, s5);    \
	ROW((2*COLUMN), v, b0, b1, b2, s6, s7, s8); \
	ADDQ $64, AX;                              \
	CMPQ AX, $COLUMN;                          \
	JLT  loop

// EACH repeats a step for every accumulator, under its three names.
#define EACH(STEP) \
	STEP(0, Z0, Y0, X0); STEP(1, Z1, Y1, X1); STEP(2, Z2, Y2, X2); \
	STEP(3, Z3, Y3, X3); STEP(4, Z4, Y4, X4); STEP(5, Z5, Y5, X5); \
	STEP(6, Z6, Y6, X6); STEP(7, Z7, Y7, X7); STEP(8, Z8, Y8, X8)

#define CLEAR(i, z, y, x) VXORPD x, x, x
#define SAVE(i, z, y, x) VMOVUPD y, (32*i)(SP)
#define ADD_SAVED(i, z, y, x) VADDPD (32*i)(SP), y, y
#define ADD_HIGH(i, z, y, x) VEXTRACTF64X4 $1, z, Y12; VADDPD Y12, y, y

// STORE adds four lanes to their sum.
#define STORE(i, z, y, x) \
	VEXTRACTF128 $1, y, X12;      \
	VADDPD       X12, x, x;       \
	VUNPCKHPD    x, x, X12;       \
	VADDSD       X12, x, x;       \
	VADDSD       (8*i)(DX), x, x; \
	VMOVSD       x, (8*i)(DX)

// func addTileAVX512(sums *[9]float64, a, b *tile)
TEXT ·addTileAVX512(SB), NOSPLIT, $0-24
	MOVQ sums+0(FP), DX
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	XORQ AX, AX
	PASS(all, Z12, Z9, Z10, Z11, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8)
	EACH(ADD_HIGH)
	EACH(STORE)
	VZEROUPPER
	RET

// func addTileAVX2(sums *[9]float64, a, b *tile)
TEXT ·addTileAVX2(SB), NOSPLIT, $288-24
	MOVQ sums+0(FP), DX
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	XORQ AX, AX
	PASS(low, Y12, Y9, Y10, Y11, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8)
	EACH(SAVE)
	MOVQ $32, AX
	PASS(high, Y12, Y9, Y10, Y11, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8)
	EACH(ADD_SAVED)
	EACH(STORE)
	VZEROUPPER
	RET

// func multiplyAVX2(out, a, b *[blockRows]float64)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-24
	MOVQ out+0(FP), DX
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	XORQ AX, AX

loop:
	VMOVUPD (SI)(AX*1), Y0
	VMOVUPD 32(SI)(AX*1), Y1
	VMULPD  (DI)(AX*1), Y0, Y0
	VMULPD  32(DI)(AX*1), Y1, Y1
	VMOVUPD Y0, (DX)(AX*1)
	VMOVUPD Y1, 32(DX)(AX*1)
	ADDQ    $64, AX
	CMPQ    AX, $COLUMN
	JLT     loop
	VZEROUPPER
	RET
