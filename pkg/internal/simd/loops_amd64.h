// The loops of plain.go, written once for both vector widths. The including
// file defines the registers V0 to V14, their size BYTES, the functions' names,
// EACH (which repeats a step for every register of a tile's 256-byte row),
// FUSED_PAIRS (which may take coordinates of AboutSquared two at a time) and
// the comparisons, which may overwrite V9.

#define ZERO(v) VXORPS v, v, v
#define SPLAT(bits, v) MOVL $bits, AX; VMOVD AX, X9; VBROADCASTSS X9, v
#define NEXT(label) ADDQ $(BYTES/4), AX; CMPQ AX, CX; JLT label

// Steps for EACH. SI is a tile's row, V8 the query's value and DI the output.
#define CLEAR(at, sum) ZERO(sum)
#define LOAD(at, sum) VMOVUPS at(DI), sum
#define STORE(at, sum) VMOVUPS sum, at(DI)
#define TO_BOX(at) VMAXPS at(SI), V8, V9; VMINPS (256+at)(SI), V9, V9; VSUBPS V9, V8, V9
#define ADD_SQUARE(sum) VMULPS V9, V9, V9; VADDPS V9, sum, sum
#define ADD_SIZE(sum) VANDPS V11, V9, V9; VADDPS V9, sum, sum
#define SQUARED(at, sum) VSUBPS at(SI), V8, V9; ADD_SQUARE(sum)
#define FUSED(at, sum) VSUBPS at(SI), V8, V9; VFMADD231PS V9, V9, sum
#define ABSOLUTE(at, sum) VSUBPS at(SI), V8, V9; ADD_SIZE(sum)
#define PRODUCT(at, sum) VMULPS at(SI), V8, V9; VADDPS V9, sum, sum
#define SQUARED_TO_BOX(at, sum) TO_BOX(at); ADD_SQUARE(sum)
#define ABSOLUTE_TO_BOX(at, sum) TO_BOX(at); ADD_SIZE(sum)
#define MISMATCH(at, sum) ADD_IF_UNEQUAL(at(SI), V8, V12, sum)
#define WITHIN(at, sum) BITS_AT_MOST(sum, V13, CX); SHLQ $(at/4), CX; ORQ CX, AX

// COORDINATES applies STEP to the next CX coordinates of the query at BX.
#define COORDINATES(label, STEP, stride) \
label: \
	VBROADCASTSS (BX), V8; \
	EACH(STEP); \
	ADDQ $4, BX; \
	ADDQ $stride, SI; \
	DECQ CX; \
	JNZ  label

TEXT COMPARE(SB), NOSPLIT, $0-96
	MOVQ s+0(FP), R8
	MOVQ out_base+8(FP), DI
	MOVQ out_len+16(FP), DX
	MOVQ tiles_base+56(FP), SI
	MOVQ Shape_Term(R8), R9
	SPLAT(0x7fffffff, V11)
	VBROADCASTSS Shape_Mismatch(R8), V12
	VBROADCASTSS limit+80(FP), V13

tile:
	EACH(CLEAR)
	CMPB Shape_Resume(R8), $0
	JEQ  begun
	EACH(LOAD)

begun:
	MOVQ  query_base+32(FP), BX
	MOVQ  Shape_Numbers(R8), CX
	TESTQ CX, CX
	JZ    codes
	CMPQ  R9, $const_Absolute
	JLT   squared
	JEQ   absolute
	CMPQ  R9, $const_AboutSquared
	JLT   product
	JEQ   aboutSquared
	CMPQ  R9, $const_SquaredToBox
	JEQ   squaredToBox
	COORDINATES(absoluteToBox, ABSOLUTE_TO_BOX, 512)
	JMP   codes
	COORDINATES(squaredToBox, SQUARED_TO_BOX, 512)
	JMP   codes
	COORDINATES(product, PRODUCT, 256)
	JMP   codes
	COORDINATES(absolute, ABSOLUTE, 256)
	JMP   codes
	COORDINATES(squared, SQUARED, 256)
	JMP   codes

aboutSquared:
	FUSED_PAIRS
	COORDINATES(fused, FUSED, 256)

codes:
	MOVQ  Shape_Codes(R8), CX
	TESTQ CX, CX
	JZ    store
	COORDINATES(mismatch, MISMATCH, 256)

store:
	EACH(STORE)
	ADDQ $256, DI
	SUBQ $64, DX
	JGT  tile

	XORQ AX, AX
	EACH(WITHIN)
	MOVQ AX, ret+88(FP)
	VZEROUPPER
	RET

TEXT COMBINE(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), DX
	MOVQ matrix_base+24(FP), R8
	LEAQ (DX*4), R9

tile:
	EACH(CLEAR)
	MOVQ  entries_base+48(FP), BX
	MOVQ  entries_len+56(FP), CX
	TESTQ CX, CX
	JZ    store

entry:
	MOVL         Entry_Index(BX), SI
	IMULQ        R9, SI
	ADDQ         R8, SI
	VBROADCASTSS Entry_Value(BX), V8
	EACH(PRODUCT)
	ADDQ         $Entry__size, BX
	DECQ         CX
	JNZ          entry

store:
	EACH(STORE)
	ADDQ $256, DI
	ADDQ $256, R8
	SUBQ $64, DX
	JGT  tile
	VZEROUPPER
	RET

// FOUR_ROWS repeats a step for the rows at base, step bytes apart, each with two
// vectors of sums. thrice holds three times the step.
#define FOUR_ROWS(STEP, base, step, thrice) \
	STEP((base), V0, V1); STEP((base)(step*1), V2, V3); STEP((base)(step*2), V4, V5); STEP((base)(thrice*1), V6, V7)
#define LOAD_PAIR(at, left, right) LEAQ at, DX; VMOVUPS (DX), left; VMOVUPS BYTES(DX), right
#define STORE_PAIR(at, left, right) LEAQ at, DX; VMOVUPS left, (DX); VMOVUPS right, BYTES(DX)
#define ADD_PAIR(at, left, right) \
	VBROADCASTSS at, V10; VMULPS V8, V10, V11; VADDPS V11, left, left; VMULPS V9, V10, V11; VADDPS V11, right, right

TEXT ADD_FOUR_ROWS(SB), NOSPLIT, $0-72
	MOVQ out+0(FP), DI
	MOVQ width+40(FP), R12
	MOVQ outStep+48(FP), R8
	MOVQ rowStep+56(FP), R9
	MOVQ columnStep+64(FP), R13
	SHLQ $2, R8
	SHLQ $2, R9
	LEAQ (R8)(R8*2), R10
	LEAQ (R9)(R9*2), R11
	XORQ AX, AX

lanes:
	FOUR_ROWS(LOAD_PAIR, DI, R8, R10)
	MOVQ a+8(FP), BX
	MOVQ b_base+16(FP), SI
	MOVQ b_len+24(FP), CX
	LEAQ (SI)(AX*4), SI

column:
	VMOVUPS (SI), V8
	VMOVUPS BYTES(SI), V9
	FOUR_ROWS(ADD_PAIR, BX, R9, R11)
	LEAQ (BX)(R13*4), BX
	LEAQ (SI)(R12*4), SI
	SUBQ R12, CX
	JGT  column

	FOUR_ROWS(STORE_PAIR, DI, R8, R10)
	ADDQ $(2*BYTES), DI
	ADDQ $(BYTES/2), AX
	CMPQ AX, R12
	JLT  lanes
	VZEROUPPER
	RET

#define HORNER(coefficient) VMULPS V13, V14, V14; VADDPS coefficient, V14, V14

TEXT DECAY(SB), NOSPLIT, $0-40
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         series+32(FP), BX
	VBROADCASTSS scale+24(FP), V8
	VBROADCASTSS (BX), V0
	VBROADCASTSS 4(BX), V1
	VBROADCASTSS 8(BX), V2
	VBROADCASTSS 12(BX), V3
	VBROADCASTSS 16(BX), V4
	VBROADCASTSS 20(BX), V5
	VBROADCASTSS 24(BX), V6
	SPLAT(0x4b400000, V10) // rounder
	SPLAT(0xc2700000, V11) // minExponent
	XORQ         AX, AX

next:
	VMULPS  (SI)(AX*4), V8, V13
	VMAXPS  V11, V13, V13
	VADDPS  V10, V13, V12
	VSUBPS  V10, V12, V9
	VSUBPS  V9, V13, V13
	VMOVAPS V0, V14
	HORNER(V1); HORNER(V2); HORNER(V3); HORNER(V4); HORNER(V5); HORNER(V6)
	VPSLLD  $23, V12, V12
	VPADDD  V12, V14, V14
	VMOVUPS V14, (SI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

TEXT POWER(SB), NOSPLIT, $0-40
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS scale+24(FP), V0
	VBROADCASTSS shift+28(FP), V1
	XORQ         AX, AX

next:
	VMULPS  (SI)(AX*4), V0, V2
	VADDPS  V1, V2, V2
	VMOVAPS V2, V3
	MOVQ    degree+32(FP), BX
	JMP     count

multiply:
	VMULPS V2, V3, V3

count:
	DECQ    BX
	JGT     multiply
	VMOVUPS V3, (SI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

TEXT GATE(SB), NOSPLIT, $0-48
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ gate_base+24(FP), BX
	ZERO(V0)
	XORQ AX, AX

next:
	VMOVUPS (SI)(AX*4), V1
	VMOVUPS (BX)(AX*4), V2
	KEEP_IF_ABOVE(V2, V0, V1)
	VMOVUPS V1, (SI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

#define FLUSH(x) VANDPS V5, x, V8; KEEP_IF_ABOVE(V8, V6, x)
#define BLEND(old, new, beta, out) VMOVUPS old, out; VSUBPS new, out, out; VMULPS beta, out, out; VADDPS new, out, out

TEXT ADAM(SB), NOSPLIT, $0-104
	MOVQ         s+0(FP), R8
	MOVQ         weights_base+8(FP), DI
	MOVQ         weights_len+16(FP), CX
	MOVQ         gradient_base+32(FP), SI
	MOVQ         mean_base+56(FP), BX
	MOVQ         square_base+80(FP), DX
	VBROADCASTSS AdamStep_Rate(R8), V0
	VBROADCASTSS AdamStep_Beta1(R8), V1
	VBROADCASTSS AdamStep_Beta2(R8), V2
	VBROADCASTSS AdamStep_Epsilon(R8), V3
	VBROADCASTSS AdamStep_Penalty(R8), V4
	SPLAT(0x7fffffff, V5)
	SPLAT(0x2b8cbccc, V6) // negligible
	SPLAT(0x179abe15, V7) // its square
	XORQ         AX, AX

next:
	VMOVUPS (DI)(AX*4), V10
	VMULPS  V4, V10, V11
	VADDPS  (SI)(AX*4), V11, V11
	VMULPS  V11, V11, V12
	VADDPS  V7, V12, V12
	BLEND((BX)(AX*4), V11, V1, V13)
	FLUSH(V13)
	VMOVUPS V13, (BX)(AX*4)
	BLEND((DX)(AX*4), V12, V2, V14)
	VMOVUPS V14, (DX)(AX*4)
	VSQRTPS V14, V14
	VADDPS  V3, V14, V14
	VMULPS  V0, V13, V13
	VDIVPS  V14, V13, V13
	VSUBPS  V13, V10, V10
	FLUSH(V10)
	VMOVUPS V10, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

// A search keeps each lane's best value in V0 and the start of its vector in
// V1. V2 is the start of the current vector and V3 the step to the next.
#define BEGIN_SEARCH SPLAT(-1, V1); ZERO(V2); SPLAT((BYTES/4), V3); XORQ AX, AX
#define CONSIDER(x) COPY_IF_ABOVE(x, V0, V2, V1); VMAXPS V0, x, V0; VPADDD V3, V2, V2
#define END_SEARCH VMOVUPS V0, leaders_best(R8); VMOVUPS V1, leaders_start(R8)

TEXT DESCEND(SB), NOSPLIT, $0-108
	MOVQ         found+0(FP), R8
	MOVQ         f_base+8(FP), DI
	MOVQ         f_len+16(FP), CX
	MOVQ         a_base+32(FP), SI
	MOVQ         b_base+56(FP), BX
	MOVQ         mask_base+80(FP), DX
	VBROADCASTSS step+104(FP), V4
	SPLAT(0xff800000, V0) // -Inf
	BEGIN_SEARCH

next:
	VMOVUPS (SI)(AX*4), V5
	VSUBPS  (BX)(AX*4), V5, V5
	VMULPS  V4, V5, V5
	VMOVUPS (DI)(AX*4), V6
	VSUBPS  V5, V6, V6
	VMOVUPS V6, (DI)(AX*4)
	VADDPS  (DX)(AX*4), V6, V6
	CONSIDER(V6)
	NEXT(next)
	END_SEARCH
	VZEROUPPER
	RET

TEXT PARTNER(SB), NOSPLIT, $0-112
	MOVQ         found+0(FP), R8
	MOVQ         f_base+8(FP), DI
	MOVQ         f_len+16(FP), CX
	MOVQ         row_base+32(FP), SI
	MOVQ         diagonal_base+56(FP), BX
	MOVQ         mask_base+80(FP), DX
	VBROADCASTSS top+104(FP), V4
	VBROADCASTSS own+108(FP), V5
	SPLAT(0x358637bd, V6) // MinCurvature
	ZERO(V0); ZERO(V7); ZERO(V8)
	BEGIN_SEARCH

next:
	VMOVUPS (DI)(AX*4), V10
	VADDPS  (DX)(AX*4), V10, V10
	VSUBPS  V10, V4, V10
	VMAXPS  V7, V10, V10
	VMAXPS  V10, V8, V8
	VMOVUPS (SI)(AX*4), V11
	VADDPS  V11, V11, V11
	VADDPS  (BX)(AX*4), V5, V12
	VSUBPS  V11, V12, V12
	VMAXPS  V6, V12, V12
	VMULPS  V10, V10, V10
	VDIVPS  V12, V10, V10
	CONSIDER(V10)
	NEXT(next)
	END_SEARCH
	VMOVUPS V8, leaders_widest(R8)
	VZEROUPPER
	RET
