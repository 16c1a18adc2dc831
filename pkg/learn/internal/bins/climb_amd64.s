//go:build !purego

#include "textflag.h"

// COUNT counts the values in two vectors that Z2 is at or above.
#define COUNT(low, high, count) \
	VCMPPD   $29, low, Z2, K1  \
	VCMPPD   $29, high, Z2, K2 \
	KUNPCKBW K1, K2, K1        \
	KMOVW    K1, count         \
	POPCNTL  count, count

// func climbAVX512(l *ladder, landings *[16]float64, values []float64, codes *uint8)
TEXT ·climbAVX512(SB), NOSPLIT, $0-48
	MOVQ l+0(FP), R8
	MOVQ landings+8(FP), AX
	MOVQ values_base+16(FP), SI
	MOVQ values_len+24(FP), CX
	MOVQ codes+40(FP), DI
	VMOVUPD (AX), Z0
	VMOVUPD 64(AX), Z1
	XORQ DX, DX

next:
	VBROADCASTSD (SI)(DX*8), Z2
	COUNT(Z0, Z1, AX)
	SHLQ $4, AX
	COUNT((R8)(AX*8), 64(R8)(AX*8), BX)
	ADDL BX, AX
	MOVB AX, (DI)(DX*1)
	INCQ DX
	CMPQ DX, CX
	JLT  next
	VZEROUPPER
	RET
