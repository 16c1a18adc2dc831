//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define BYTES 64
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14

#define COMPARE ·compareAVX512
#define COMBINE ·combineAVX512
#define ADD_FOUR_ROWS ·addFourRowsAVX512
#define DECAY ·decayAVX512
#define POWER ·powerAVX512
#define GATE ·gateAVX512
#define ADAM ·adamAVX512
#define DESCEND ·descendAVX512
#define PARTNER ·partnerAVX512

#define EACH(OP) OP(0, V0); OP(64, V1); OP(128, V2); OP(192, V3)
#define ADD_IF_UNEQUAL(x, y, term, sum) VCMPPS $12, x, y, K1; VADDPS term, sum, K1, sum
#define BITS_AT_MOST(x, limit, bits) VCMPPS $18, limit, x, K1; KMOVW K1, bits
#define KEEP_IF_ABOVE(x, floor, kept) VCMPPS $30, floor, x, K1; VMOVAPS.Z kept, K1, kept
#define COPY_IF_ABOVE(x, floor, from, to) VCMPPS $30, floor, x, K1; VMOVAPS from, K1, to

// Four sums would wait on themselves, so every second coordinate goes to four more.
#define EACH_SPARE(OP) OP(256, V4); OP(320, V5); OP(384, V6); OP(448, V7)
#define FUSED_PAIRS \
	CMPQ CX, $2; JLT fused; \
	EACH_SPARE(CLEAR); \
pair: \
	VBROADCASTSS (BX), V8; EACH(FUSED); \
	VBROADCASTSS 4(BX), V8; EACH_SPARE(FUSED); \
	ADDQ $8, BX; ADDQ $512, SI; \
	SUBQ $2, CX; CMPQ CX, $2; JGE pair; \
	VADDPS V4, V0, V0; VADDPS V5, V1, V1; VADDPS V6, V2, V2; VADDPS V7, V3, V3; \
	TESTQ CX, CX; JZ codes

#include "loops_amd64.h"
