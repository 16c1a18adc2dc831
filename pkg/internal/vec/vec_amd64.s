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

// func scaleAVX2(out, values []float64, s *Scaling, bound float64)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-64
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ values_base+24(FP), SI
	MOVQ s+48(FP), DX
	VBROADCASTSD Scaling_Centre(DX), Y0
	VBROADCASTSD Scaling_Spread(DX), Y1
	VBROADCASTSD Scaling_Gap(DX), Y2
	VBROADCASTSD bound+56(FP), Y3
	VXORPD Y4, Y4, Y4
	VSUBPD Y3, Y4, Y4
	XORQ   AX, AX

next:
	VMOVUPD   (SI)(AX*8), Y5
	VSUBPD    Y0, Y5, Y5
	VDIVPD    Y1, Y5, Y5
	VCMPPD    $3, Y5, Y5, Y6 // unordered
	VMINPD    Y3, Y5, Y5
	VMAXPD    Y4, Y5, Y5
	VBLENDVPD Y6, Y2, Y5, Y5
	VMOVUPD   Y5, (DI)(AX*8)
	NEXT
	VZEROUPPER
	RET

// ACROSS leaves OP of the four lanes of x in the first.
#define ACROSS(OP, x) VMOVHLPS x, x, X2; OP X2, x, x; VMOVSHDUP x, X2; OP X2, x, x

// func narrowAVX2(out []float32, values []float64, bounds *[2]float32)
TEXT ·narrowAVX2(SB), NOSPLIT, $0-56
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ values_base+24(FP), SI
	MOVQ bounds+48(FP), DX
	VBROADCASTSS (DX), X0
	VBROADCASTSS 4(DX), X1
	XORQ AX, AX

next:
	VCVTPD2PSY (SI)(AX*8), X2
	VMOVUPS    X2, (DI)(AX*4)
	VMINPS     X2, X0, X0
	VMAXPS     X2, X1, X1
	NEXT
	ACROSS(VMINPS, X0)
	ACROSS(VMAXPS, X1)
	VMOVSS X0, (DX)
	VMOVSS X1, 4(DX)
	VZEROUPPER
	RET

#define ADD_SQUARE(at, sum) VMOVUPD at(SI)(AX*8), Y2; VSUBPD at(DI)(AX*8), Y2, Y2; VMULPD Y2, Y2, Y2; VADDPD Y2, sum, sum

// func squaredDistanceAVX2(a, b []float64) float64
TEXT ·squaredDistanceAVX2(SB), NOSPLIT, $0-56
	MOVQ   a_base+0(FP), SI
	MOVQ   a_len+8(FP), CX
	MOVQ   b_base+24(FP), DI
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	XORQ   AX, AX

next:
	ADD_SQUARE(0, Y0)
	ADD_SQUARE(32, Y1)
	ADDQ $4, AX
	NEXT
	VADDPD       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VUNPCKHPD    X0, X0, X1
	VADDSD       X1, X0, X0
	VZEROUPPER
	MOVSD        X0, ret+48(FP)
	RET

// func summariseAVX2(values []float64, s *summaries, centre, factor float64)
TEXT ·summariseAVX2(SB), NOSPLIT, $0-48
	MOVQ values_base+0(FP), SI
	MOVQ values_len+8(FP), CX
	MOVQ s+24(FP), DX
	VBROADCASTSD centre+32(FP), Y5
	VBROADCASTSD factor+40(FP), Y6
	VMOVUPD summaries_least(DX), Y0
	VMOVUPD summaries_greatest(DX), Y1
	VXORPD  Y2, Y2, Y2
	VXORPD  Y3, Y3, Y3
	VXORPD  Y4, Y4, Y4
	MOVQ    $0x3ff0000000000000, AX // 1
	VMOVQ   AX, X7
	VBROADCASTSD X7, Y7
	XORQ    AX, AX

next:
	VMOVUPD (SI)(AX*8), Y8
	VCMPPD  $7, Y8, Y8, Y9 // ordered
	VMINPD  Y0, Y8, Y0     // in this order, NaN is passed over
	VMAXPD  Y1, Y8, Y1
	VSUBPD  Y5, Y8, Y8
	VMULPD  Y6, Y8, Y8
	VANDPD  Y9, Y8, Y8
	VANDPD  Y7, Y9, Y9
	VADDPD  Y9, Y2, Y2
	VADDPD  Y8, Y3, Y3
	VMULPD  Y8, Y8, Y8
	VADDPD  Y8, Y4, Y4
	NEXT
	VMOVUPD Y0, summaries_least(DX)
	VMOVUPD Y1, summaries_greatest(DX)
	VMOVUPD Y2, summaries_count(DX)
	VMOVUPD Y3, summaries_sum(DX)
	VMOVUPD Y4, summaries_squares(DX)
	VZEROUPPER
	RET
