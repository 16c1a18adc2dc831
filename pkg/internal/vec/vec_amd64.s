//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// COLUMNS points R8 to R11 at the columns of the group at SI.
#define COLUMNS MOVQ (SI), R8; MOVQ 24(SI), R9; MOVQ 48(SI), R10; MOVQ 72(SI), R11
#define NEXT ADDQ $4, AX; CMPQ AX, CX; JLT next

// func addGroupAVX2(out []float64, columns *group, weights *[4]float64)
TEXT ·addGroupAVX2(SB), NOSPLIT, $0-40
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ columns+24(FP), SI
	MOVQ weights+32(FP), DX
	COLUMNS
	VBROADCASTSD (DX), Y0
	VBROADCASTSD 8(DX), Y1
	VBROADCASTSD 16(DX), Y2
	VBROADCASTSD 24(DX), Y3
	XORQ AX, AX

next:
	VMOVUPD     (DI)(AX*8), Y4
	VFMADD231PD (R8)(AX*8), Y0, Y4
	VFMADD231PD (R9)(AX*8), Y1, Y4
	VFMADD231PD (R10)(AX*8), Y2, Y4
	VFMADD231PD (R11)(AX*8), Y3, Y4
	VMOVUPD     Y4, (DI)(AX*8)
	NEXT
	VZEROUPPER
	RET

// func dotGroupAVX2(v []float64, columns *group, parts *[4][4]float64)
TEXT ·dotGroupAVX2(SB), NOSPLIT, $0-40
	MOVQ v_base+0(FP), DI
	MOVQ v_len+8(FP), CX
	MOVQ columns+24(FP), SI
	MOVQ parts+32(FP), DX
	COLUMNS
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	XORQ   AX, AX

next:
	VMOVUPD     (DI)(AX*8), Y4
	VFMADD231PD (R8)(AX*8), Y4, Y0
	VFMADD231PD (R9)(AX*8), Y4, Y1
	VFMADD231PD (R10)(AX*8), Y4, Y2
	VFMADD231PD (R11)(AX*8), Y4, Y3
	NEXT
	VMOVUPD Y0, (DX)
	VMOVUPD Y1, 32(DX)
	VMOVUPD Y2, 64(DX)
	VMOVUPD Y3, 96(DX)
	VZEROUPPER
	RET

#define TERM(i) VBROADCASTSD (expTerms_series+8*i)(DX), Y10; VFMADD213PD Y10, Y6, Y9

// func expAVX2(x []float64, terms *expTerms)
TEXT ·expAVX2(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), DI
	MOVQ x_len+8(FP), CX
	MOVQ terms+24(FP), DX
	VBROADCASTSD expTerms_lowest(DX), Y0
	VBROADCASTSD expTerms_highest(DX), Y1
	VBROADCASTSD expTerms_log2e(DX), Y2
	VBROADCASTSD expTerms_rounder(DX), Y3
	VBROADCASTSD expTerms_ln2High(DX), Y4
	VBROADCASTSD expTerms_ln2Low(DX), Y5
	XORQ AX, AX

next:
	VMAXPD      (DI)(AX*8), Y0, Y6 // in this order, NaN passes through
	VMINPD      Y6, Y1, Y6
	VMOVAPD     Y3, Y7
	VFMADD231PD Y6, Y2, Y7
	VSUBPD      Y7, Y3, Y8
	VFMADD231PD Y8, Y4, Y6
	VFMADD231PD Y8, Y5, Y6
	VBROADCASTSD expTerms_series(DX), Y9
	TERM(1); TERM(2); TERM(3); TERM(4); TERM(5); TERM(6); TERM(7)
	TERM(8); TERM(9); TERM(10); TERM(11); TERM(12); TERM(13)
	VPSLLQ  $52, Y7, Y7
	VMULPD  Y7, Y9, Y9
	VMOVUPD Y9, (DI)(AX*8)
	NEXT
	VZEROUPPER
	RET
