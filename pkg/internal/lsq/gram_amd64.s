//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define COLUMN (const_blockRows*8)

// ROW multiplies one column of a into the three columns of b held in Y9 to Y11.
#define ROW(offset, s0, s1, s2) \
	VMOVUPD     offset(SI)(AX*1), Y12; \
	VFMADD231PD Y9, Y12, s0;           \
	VFMADD231PD Y10, Y12, s1;          \
	VFMADD231PD Y11, Y12, s2

// STORE adds the four lanes of one accumulator to its sum.
#define STORE(wide, low, offset) \
	VEXTRACTF128 $1, wide, X12;        \
	VADDPD       X12, low, low;        \
	VHADDPD      low, low, low;        \
	VADDSD       offset(DX), low, low; \
	VMOVSD       low, offset(DX)

// func addTileAVX2(sums *[9]float64, a, b *tile)
TEXT ·addTileAVX2(SB), NOSPLIT, $0-24
	MOVQ   sums+0(FP), DX
	MOVQ   a+8(FP), SI
	MOVQ   b+16(FP), DI
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	VXORPD Y8, Y8, Y8
	XORQ   AX, AX

loop:
	VMOVUPD (DI)(AX*1), Y9
	VMOVUPD COLUMN(DI)(AX*1), Y10
	VMOVUPD (2*COLUMN)(DI)(AX*1), Y11
	ROW(0, Y0, Y1, Y2)
	ROW(COLUMN, Y3, Y4, Y5)
	ROW((2*COLUMN), Y6, Y7, Y8)
	ADDQ    $32, AX
	CMPQ    AX, $COLUMN
	JLT     loop

	STORE(Y0, X0, 0)
	STORE(Y1, X1, 8)
	STORE(Y2, X2, 16)
	STORE(Y3, X3, 24)
	STORE(Y4, X4, 32)
	STORE(Y5, X5, 40)
	STORE(Y6, X6, 48)
	STORE(Y7, X7, 56)
	STORE(Y8, X8, 64)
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
