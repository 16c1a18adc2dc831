//go:build !purego

#include "textflag.h"

// func membersAVX512(s *Set, codes []uint8) uint32
TEXT ·membersAVX512(SB), NOSPLIT, $0-36
	MOVQ  s+0(FP), BX
	MOVQ  codes_base+8(FP), SI
	MOVQ  codes_len+16(FP), CX
	MOVQ  $-1, AX
	BZHIQ CX, AX, AX
	KMOVD AX, K1
	MOVQ  $0x8040201008040201, AX
	VPBROADCASTQ AX, Y18
	VMOVDQU8.Z (SI), K1, Y16
	VPSRLW   $3, Y16, Y17
	VPERMB   (BX), Y17, Y17
	VPERMB   Y18, Y16, Y16
	VPTESTMB Y16, Y17, K1, K1
	KMOVD K1, AX
	MOVL  AX, ret+32(FP)
	RET

#define FORK 48
#define TERMS 48

// LOCATE points AX at the flow of the fork's node and BX at its earlier mask.
#define LOCATE \
	MOVL 32(SI), AX \
	SHLQ $8, AX     \
	ADDQ R10, AX    \
	MOVL 40(SI), BX \
	LEAQ (R9)(BX*4), BX

#define CASES(at, a, b, c) \
	VBROADCASTSD (at)(R8), a    \
	VBROADCASTSD (at+8)(R8), b  \
	VBROADCASTSD (at+16)(R8), c

// CHOOSE puts the left and right terms of eight rows in Z0 and Z1.
#define CHOOSE(v) \
	KMOVB v(BX), K1      \
	KMOVB v(R12), K2     \
	KMOVB (4+v)(R12), K3 \
	VBLENDMPD Z5, Z4, K1, Z0 \
	VBLENDMPD Z8, Z7, K1, Z1 \
	VBLENDMPD Z6, Z0, K2, Z0 \
	VBLENDMPD Z9, Z1, K3, Z1

#define DOWN(v) \
	CHOOSE(v)                \
	VMOVUPD (64*v)(AX), Z2   \
	VMULPD  Z2, Z0, Z0       \
	VMULPD  Z2, Z1, Z1       \
	VMOVUPD Z0, (64*v)(R13)  \
	VMOVUPD Z1, (256+64*v)(R13)

#define UP(v) \
	CHOOSE(v)                   \
	VMOVUPD (64*v)(R13), Z2     \
	VMOVUPD (256+64*v)(R13), Z3 \
	VMULPD  Z2, Z0, Z0          \
	VMULPD  Z3, Z1, Z1          \
	VADDPD  Z3, Z2, Z2          \
	VADDPD  Z1, Z0, Z0          \
	VADDPD  (64*v)(DX), Z0, Z0  \
	VMOVUPD Z2, (64*v)(AX)      \
	VMOVUPD Z0, (64*v)(DX)

// func integrateAVX512(forks []fork, point *[2]terms, passed *uint32, flows, sums *byRow)
TEXT ·integrateAVX512(SB), NOSPLIT, $0-56
	MOVQ forks_base+0(FP), SI
	MOVQ forks_len+8(FP), CX
	MOVQ point+24(FP), R8
	MOVQ passed+32(FP), R9
	MOVQ flows+40(FP), R10
	MOVQ sums+48(FP), R11
	LEAQ 4(R9), R12    // the children's masks
	LEAQ 256(R10), R13 // and flows

down:
	LOCATE
	CASES(0, Z4, Z5, Z6)
	CASES(TERMS, Z7, Z8, Z9)
	DOWN(0)
	DOWN(1)
	DOWN(2)
	DOWN(3)
	ADDQ $FORK, SI
	ADDQ $(2*TERMS), R8
	ADDQ $8, R12
	ADDQ $512, R13
	DECQ CX
	JNZ  down
	MOVQ forks_len+8(FP), CX

up:
	SUBQ $FORK, SI
	SUBQ $(2*TERMS), R8
	SUBQ $8, R12
	SUBQ $512, R13
	LOCATE
	MOVL 36(SI), DX
	SHLQ $8, DX
	ADDQ R11, DX
	CASES(24, Z4, Z5, Z6)
	CASES(TERMS+24, Z7, Z8, Z9)
	UP(0)
	UP(1)
	UP(2)
	UP(3)
	DECQ CX
	JNZ  up
	VZEROUPPER
	RET
