//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define BYTES 32
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14

#define COMPARE ·compareAVX2
#define COMBINE ·combineAVX2
#define ADD_FOUR_ROWS ·addFourRowsAVX2
#define DECAY ·decayAVX2
#define POWER ·powerAVX2
#define GATE ·gateAVX2
#define ADAM ·adamAVX2
#define DESCEND ·descendAVX2
#define PARTNER ·partnerAVX2

#define EACH(OP) OP(0, V0); OP(32, V1); OP(64, V2); OP(96, V3); OP(128, V4); OP(160, V5); OP(192, V6); OP(224, V7)
#define FUSED_PAIRS
#define ADD_IF_UNEQUAL(x, y, term, sum) VCMPPS $12, x, y, V9; VANDPS term, V9, V9; VADDPS V9, sum, sum
#define BITS_AT_MOST(x, limit, bits) VCMPPS $18, limit, x, V9; VMOVMSKPS V9, bits
#define KEEP_IF_ABOVE(x, floor, kept) VCMPPS $30, floor, x, V9; VANDPS V9, kept, kept
#define COPY_IF_ABOVE(x, floor, from, to) VCMPPS $30, floor, x, V9; VBLENDVPS V9, from, to, to

#include "loops_amd64.h"

TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ   a_base+0(FP), SI
	MOVQ   a_len+8(FP), CX
	MOVQ   b_base+24(FP), DI
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

next:
	VMOVUPS (SI)(AX*4), Y2
	VMOVUPS 32(SI)(AX*4), Y3
	VMULPS  (DI)(AX*4), Y2, Y2
	VMULPS  32(DI)(AX*4), Y3, Y3
	VADDPS  Y2, Y0, Y0
	VADDPS  Y3, Y1, Y1
	ADDQ    $16, AX
	CMPQ    AX, CX
	JLT     next

	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VZEROUPPER
	MOVSS        X0, ret+48(FP)
	RET
