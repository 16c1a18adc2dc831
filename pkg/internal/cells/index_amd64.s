//go:build !purego

#include "textflag.h"

// MATCHES sets a bit of out for each byte of Y0:Y1 that equals those of wanted.
#define MATCHES(wanted, out) \
	VPCMPEQB  Y0, wanted, Y2; \
	VPCMPEQB  Y1, wanted, Y3; \
	VPMOVMSKB Y2, out;        \
	VPMOVMSKB Y3, R15;        \
	SHLQ      $32, R15;       \
	ORQ       R15, out

// EMIT stores the offset of the lowest bit of AX and clears it. Storing past the
// last bit is cheaper than testing for it.
#define EMIT(at) \
	TZCNTQ AX, R15;  \
	BLSRQ  AX, AX;   \
	ADDL   R8, R15;  \
	MOVL   R15, at(DX)

#define SPREAD(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x;     \
	VPBROADCASTB x, y

// func indexAVX2(data *byte, strides int, separator, base uint32, ends *uint32) (count, lines int, irregular uint64)
TEXT ·indexAVX2(SB), NOSPLIT, $8-56
	MOVQ data+0(FP), SI
	MOVQ strides+8(FP), AX
	SHLQ $6, AX
	ADDQ SI, AX
	MOVQ AX, limit-8(SP)
	MOVL base+20(FP), R8
	MOVQ ends+24(FP), DI
	MOVL separator+16(FP), BX
	SPREAD(BX, X4, Y4)
	SPREAD($10, X5, Y5)
	SPREAD($13, X6, Y6)
	SPREAD($34, X7, Y7)
	VPCMPEQB X8, X8, X8
	XORQ R9, R9   // all ones while inside quotes
	MOVQ $1, R10  // a quote may open at the next byte
	XORQ R11, R11 // the previous byte was CR
	XORQ R12, R12 // irregular
	XORQ R13, R13 // lines

next:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	MATCHES(Y4, AX)
	MATCHES(Y5, BX)
	MATCHES(Y6, CX)
	MATCHES(Y7, DX)
	ORQ     BX, AX
	POPCNTQ BX, R15
	ADDQ    R15, R13

	// Only LF may follow CR.
	LEAQ  (R11)(CX*2), R15
	ANDNQ R15, BX, R15
	ORQ   R15, R12
	SHRQ  $63, CX
	MOVQ  CX, R11

	// CX marks the bytes at which a quote may open.
	MOVQ AX, R15
	ORQ  DX, R15
	LEAQ (R10)(R15*2), CX
	SHRQ $63, R15
	MOVQ R15, R10

	MOVQ DX, R15
	ORQ  R9, R15
	JZ   emit

	// A carry-less product with all ones marks the bytes inside quotes.
	VMOVQ      DX, X2
	VPCLMULQDQ $0, X8, X2, X2
	VMOVQ      X2, R15
	XORQ       R15, R9
	ANDNQ      DX, CX, DX
	ORQ        BX, DX
	ANDQ       R9, DX
	ORQ        DX, R12
	ANDNQ      AX, R9, AX
	SARQ       $63, R9

emit:
	MOVQ    DI, DX
	POPCNTQ AX, BX
	LEAQ    (DI)(BX*4), DI
	EMIT(0)
	EMIT(4)
	EMIT(8)
	EMIT(12)
	EMIT(16)
	EMIT(20)
	EMIT(24)
	EMIT(28)
	CMPQ BX, $8
	JLE  emitted

more:
	EMIT(32)
	EMIT(36)
	EMIT(40)
	EMIT(44)
	EMIT(48)
	EMIT(52)
	EMIT(56)
	EMIT(60)
	EMIT(64)
	EMIT(68)
	EMIT(72)
	EMIT(76)
	ADDQ $48, DX
	SUBQ $12, BX
	CMPQ BX, $8
	JG   more

emitted:
	ADDQ $64, SI
	ADDL $64, R8
	CMPQ SI, limit-8(SP)
	JB   next

	SUBQ ends+24(FP), DI
	SHRQ $2, DI
	MOVQ DI, count+32(FP)
	MOVQ R13, lines+40(FP)
	MOVQ R12, irregular+48(FP)
	VZEROUPPER
	RET
