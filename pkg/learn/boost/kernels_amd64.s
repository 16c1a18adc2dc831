//go:build !purego

#include "textflag.h"

#define COUNTER 2112
#define AHEAD 16

// func accumulateAMD64(counters []counter, codes []uint8, rows []int32, pairs []pair)
TEXT ·accumulateAMD64(SB), NOSPLIT, $0-96
	MOVQ counters_base+0(FP), R8
	MOVQ counters_len+8(FP), R9
	MOVQ codes_base+24(FP), R10
	MOVQ rows_base+48(FP), R11
	MOVQ rows_len+56(FP), R12
	MOVQ pairs_base+72(FP), R13
	TESTQ R12, R12
	JZ   done

row:
	CMPQ R12, $AHEAD
	JLE  fetched
	MOVL (4*AHEAD)(R11), AX
	PREFETCHT0 (R13)(AX*8)
	IMULQ R9, AX
	PREFETCHT0 (R10)(AX*1)
	ADDQ R9, AX
	PREFETCHT0 -1(R10)(AX*1)

fetched:
	MOVL (R11), SI
	MOVQ (R13)(SI*8), DX
	IMULQ R9, SI
	ADDQ R10, SI
	LEAQ (SI)(R9*1), R15
	MOVQ R8, DI

four:
	MOVBLZX (SI), AX
	MOVBLZX 1(SI), BX
	MOVBLZX 2(SI), CX
	MOVBLZX 3(SI), R14
	ADDQ DX, (DI)(AX*8)
	ADDQ DX, COUNTER(DI)(BX*8)
	ADDQ DX, (2*COUNTER)(DI)(CX*8)
	ADDQ DX, (3*COUNTER)(DI)(R14*8)
	ADDQ $(4*COUNTER), DI
	ADDQ $4, SI
	CMPQ SI, R15
	JB   four
	ADDQ $4, R11
	DECQ R12
	JNZ  row

done:
	RET

// func subtractAVX2(h, other []pair)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-48
	MOVQ h_base+0(FP), DI
	MOVQ h_len+8(FP), CX
	MOVQ other_base+24(FP), SI
	JMP  test

eight:
	VMOVDQU (DI)(CX*8), Y0
	VMOVDQU 32(DI)(CX*8), Y1
	VPSUBQ  (SI)(CX*8), Y0, Y0
	VPSUBQ  32(SI)(CX*8), Y1, Y1
	VMOVDQU Y0, (DI)(CX*8)
	VMOVDQU Y1, 32(DI)(CX*8)

test:
	SUBQ $8, CX
	JGE  eight
	VZEROUPPER
	RET

// The pair that each lane holds once two vectors have been parted into halves.
DATA lanes<>+0(SB)/8, $0x0706030205040100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// SIDE turns g into (|g|-l1)² and h into h+l2.
#define SIDE(g, h) \
	VPABSD    g, g     \
	VCVTDQ2PS g, g     \
	VSUBPS    Y12, g, g \
	VMAXPS    Y14, g, g \
	VMULPS    g, g, g  \
	VCVTDQ2PS h, h     \
	VADDPS    Y13, h, h

// SPREAD leaves in every lane of to what op makes of all the lanes of from.
#define SPREAD(op, from, to) \
	VPERM2I128 $1, from, from, Y1 \
	op         from, Y1, to \
	VPSHUFD    $0x4E, to, Y1 \
	op         Y1, to, to \
	VPSHUFD    $0xB1, to, Y1 \
	op         Y1, to, to

// func bestAVX2(j *judge, lefts []pair) (score float32, at int)
// There must be eight lefts or more. The last eight may overlap those before.
TEXT ·bestAVX2(SB), NOSPLIT, $0-48
	MOVQ j+0(FP), AX
	MOVQ lefts_base+8(FP), SI
	MOVQ lefts_len+16(FP), CX
	SUBQ $8, CX
	VPBROADCASTD (AX), Y9
	VPBROADCASTD 4(AX), Y10
	VPBROADCASTD 8(AX), Y11
	VPBROADCASTD 12(AX), Y12
	VPBROADCASTD 16(AX), Y13
	VPXOR Y14, Y14, Y14
	VPXOR Y7, Y7, Y7 // each lane's best score
	VPXOR Y8, Y8, Y8 // and where its eight began
	XORQ BX, BX

eight:
	VMOVDQU (SI)(BX*8), Y1
	VSHUFPS $0xDD, 32(SI)(BX*8), Y1, Y0 // g on the left
	VSHUFPS $0x88, 32(SI)(BX*8), Y1, Y1 // h
	VPSUBD  Y0, Y9, Y2
	VPSUBD  Y1, Y10, Y3
	VPMINSD Y1, Y3, Y4
	VPCMPGTD Y4, Y11, Y4 // too light
	SIDE(Y0, Y1)
	SIDE(Y2, Y3)
	VMULPS Y3, Y0, Y0
	VMULPS Y1, Y2, Y2
	VADDPS Y2, Y0, Y0
	VMULPS Y3, Y1, Y1
	VDIVPS Y1, Y0, Y0
	VPANDN Y0, Y4, Y0

	// Scores are not negative, so they compare as integers.
	VMOVD BX, X5
	VPBROADCASTD X5, Y5
	VPCMPGTD Y7, Y0, Y4
	VPMAXSD  Y0, Y7, Y7
	VPAND    Y4, Y5, Y5
	VPMAXSD  Y5, Y8, Y8
	CMPQ BX, CX
	JEQ  reduce
	ADDQ $8, BX
	CMPQ BX, CX
	CMOVQGT CX, BX
	JMP  eight

reduce:
	VPMOVZXBD lanes<>(SB), Y2
	VPADDD Y2, Y8, Y8
	SPREAD(VPMAXSD, Y7, Y0)
	VPCMPGTD Y7, Y0, Y2
	VPOR Y2, Y8, Y8
	SPREAD(VPMINUD, Y8, Y2)
	VMOVD X2, AX
	VMOVSS X0, score+32(FP)
	MOVQ AX, at+40(FP)
	VZEROUPPER
	RET
