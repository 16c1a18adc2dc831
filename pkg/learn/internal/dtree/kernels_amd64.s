//go:build !purego

#include "textflag.h"

// FIRST sets mask to its lowest count bits, for a count up to 256.
#define FIRST(count, mask) \
	MOVQ    $64, DX     \
	CMPQ    count, DX   \
	CMOVQLT count, DX   \
	MOVQ    $-1, AX     \
	BZHIQ   DX, AX, AX  \
	KMOVQ   AX, mask

// func fetchAMD64(fetched *[256]uint8, items unsafe.Pointer, count, size int, codes *uint8)
// It takes four items of size bytes at a time.
TEXT ·fetchAMD64(SB), NOSPLIT, $0-40
	MOVQ fetched+0(FP), DI
	MOVQ items+8(FP), SI
	MOVQ count+16(FP), R10
	MOVQ size+24(FP), R8
	MOVQ codes+32(FP), R11
	LEAQ (R8)(R8*2), R9
	ADDQ DI, R10

four:
	MOVL    (SI), AX
	MOVL    (SI)(R8*1), BX
	MOVL    (SI)(R8*2), CX
	MOVL    (SI)(R9*1), DX
	MOVBLZX (R11)(AX*1), AX
	MOVBLZX (R11)(BX*1), BX
	MOVBLZX (R11)(CX*1), CX
	MOVBLZX (R11)(DX*1), DX
	MOVB    AX, (DI)
	MOVB    BX, 1(DI)
	MOVB    CX, 2(DI)
	MOVB    DX, 3(DI)
	LEAQ    (SI)(R8*4), SI
	ADDQ    $4, DI
	CMPQ    DI, R10
	JB      four
	RET

// DEAL is the body of dealPlain for lanes items of size bytes to a vector.
#define DEAL(lanes, size, MOVE, WIDEN, BROADCAST, SHIFT, wordBits, PERMUTE, ROTATE, TEST, COMPRESS) \
	VMOVDQU (R11), Y1        \
	MOVL    $1, AX           \
	BROADCAST AX, Z2         \
	XORQ    R12, R12         \
next:                        \
	FIRST(CX, K1)            \
	MOVE.Z  (SI), K1, Z0     \
	WIDEN   (R10), Z3        \
	SHIFT   $wordBits, Z3, Z4 \
	PERMUTE Z1, Z4, Z4       \
	ROTATE  Z3, Z4, Z4       \
	TEST    Z2, Z4, K1, K2   \
	KANDNW  K1, K2, K3       \
	COMPRESS.Z Z0, K3, Z3    \
	COMPRESS.Z Z0, K2, Z4    \
	MOVE    Z3, K1, (R8)     \
	MOVE    Z4, K1, (R9)(R12*size) \
	KMOVW   K2, AX           \
	POPCNTL AX, AX           \
	ADDQ    AX, R12          \
	NEGQ    AX               \
	LEAQ    64(R8)(AX*size), R8 \
	ADDQ    $64, SI          \
	ADDQ    $lanes, R10      \
	SUBQ    $lanes, CX       \
	JG      next             \
	VZEROUPPER

// func deal32AVX512(items, lefts, rights unsafe.Pointer, count int, codes *[256]uint8, right *Set) int
TEXT ·deal32AVX512(SB), NOSPLIT, $0-56
	MOVQ items+0(FP), SI
	MOVQ lefts+8(FP), R8
	MOVQ rights+16(FP), R9
	MOVQ count+24(FP), CX
	MOVQ codes+32(FP), R10
	MOVQ right+40(FP), R11
	DEAL(16, 4, VMOVDQU32, VPMOVZXBD, VPBROADCASTD, VPSRLD, 5, VPERMD, VPRORVD, VPTESTMD, VPCOMPRESSD)
	MOVQ R12, ret+48(FP)
	RET

// func deal64AVX512(items, lefts, rights unsafe.Pointer, count int, codes *[256]uint8, right *Set) int
TEXT ·deal64AVX512(SB), NOSPLIT, $0-56
	MOVQ items+0(FP), SI
	MOVQ lefts+8(FP), R8
	MOVQ rights+16(FP), R9
	MOVQ count+24(FP), CX
	MOVQ codes+32(FP), R10
	MOVQ right+40(FP), R11
	DEAL(8, 8, VMOVDQU64, VPMOVZXBQ, VPBROADCASTQ, VPSRLQ, 6, VPERMQ, VPRORVQ, VPTESTMQ, VPCOMPRESSQ)
	MOVQ R12, ret+48(FP)
	RET

// TALLY adds DX to a slot, at the bin that its column has for the row at AX.
#define TALLY(slot, column) MOVBLZX (column)(AX*1), BX; ADDQ DX, (2112*slot)(DI)(BX*8)
#define UNLESS_DONE(slot) CMPQ R14, $slot; JEQ next

// func fillBMI2(counts *slotCounts, columns *[6]*uint8, stride int, samples []Sample, used int, ahead *uint8)
// There must be a sample. Unless ahead is nil, rows that start there are asked
// for early in all but small nodes.
TEXT ·fillBMI2(SB), NOSPLIT, $8-64
	MOVQ counts+0(FP), DI
	MOVQ columns+8(FP), BX
	MOVQ stride+16(FP), R15
	MOVQ samples_base+24(FP), SI
	MOVQ samples_len+32(FP), CX
	MOVQ used+48(FP), R14
	MOVQ (BX), R8; MOVQ 8(BX), R9; MOVQ 16(BX), R10; MOVQ 24(BX), R11; MOVQ 32(BX), R12; MOVQ 40(BX), R13
	MOVL $256, AX
	CMPQ ahead+56(FP), $0
	CMOVQEQ CX, AX
	MOVQ AX, unasked-8(SP)
	CMPQ CX, AX
	JLE  row

ask:
	MOVL  (8*32)(SI), AX
	IMULQ R15, AX
	ADDQ  ahead+56(FP), AX
	PREFETCHT0 (AX)
	PREFETCHT0 -1(AX)(R15*1)

row:
	MOVL    (SI), AX
	MOVWLZX 4(SI), BX
	MOVWLZX 6(SI), DX
	IMULQ   R15, AX
	IMUL3L  $21, BX, BX
	SHLXQ   BX, DX, DX
	TALLY(0, R8); UNLESS_DONE(1)
	TALLY(1, R9); UNLESS_DONE(2)
	TALLY(2, R10); UNLESS_DONE(3)
	TALLY(3, R11); UNLESS_DONE(4)
	TALLY(4, R12); UNLESS_DONE(5)
	TALLY(5, R13)

next:
	ADDQ $8, SI
	CMPQ CX, unasked-8(SP)
	LEAQ -1(CX), CX
	JG   ask
	TESTQ CX, CX
	JNZ  row
	RET

// func gatherAVX512(counts *[256]uint64, size int, cells *uint64, found *uint8) int
// It takes 32 bins at a time, so that most inputs need one turn of the loop.
#define LOAD(at, z, k, r) \
	VMOVDQU64 at(SI), z \
	VPTESTMQ  z, z, k   \
	KMOVB     k, r

#define MOVE(at, z, k, r) \
	VMOVDQU64 Z15, at(SI)      \
	VPCOMPRESSQ.Z z, k, z      \
	VMOVDQU64 z, (DI)(BX*8)    \
	POPCNTL   r, r             \
	ADDQ      r, BX

DATA bytes<>+0(SB)/8, $0x0706050403020100
DATA bytes<>+8(SB)/8, $0x0F0E0D0C0B0A0908
DATA bytes<>+16(SB)/8, $0x1716151413121110
DATA bytes<>+24(SB)/8, $0x1F1E1D1C1B1A1918
GLOBL bytes<>(SB), RODATA|NOPTR, $32

TEXT ·gatherAVX512(SB), NOSPLIT, $0-40
	MOVQ counts+0(FP), SI
	MOVQ size+8(FP), CX
	MOVQ cells+16(FP), DI
	MOVQ found+24(FP), DX
	VMOVDQU bytes<>(SB), Y4
	MOVL $32, AX
	VPBROADCASTB AX, Y5
	VPXOR X15, X15, X15
	XORQ BX, BX

next:
	LOAD(0, Z0, K1, R8)
	LOAD(64, Z1, K2, R9)
	LOAD(128, Z2, K3, R10)
	LOAD(192, Z3, K4, R11)
	KUNPCKBW K1, K2, K5
	KUNPCKBW K3, K4, K6
	KUNPCKWD K5, K6, K5
	VPCOMPRESSB.Z Y4, K5, Y6
	VMOVDQU Y6, (DX)(BX*1)
	MOVE(0, Z0, K1, R8)
	MOVE(64, Z1, K2, R9)
	MOVE(128, Z2, K3, R10)
	MOVE(192, Z3, K4, R11)
	VPADDB Y5, Y4, Y4
	ADDQ $256, SI
	SUBQ $32, CX
	JG   next
	MOVQ BX, ret+32(FP)
	VZEROUPPER
	RET

// func gatherInOrderAVX512(counts *[256]uint64, order []uint8, cells *uint64, found *uint8) int
// It leaves the counts as they were.
TEXT ·gatherInOrderAVX512(SB), NOSPLIT, $0-56
	MOVQ counts+0(FP), R8
	MOVQ order_base+8(FP), SI
	MOVQ order_len+16(FP), CX
	MOVQ cells+32(FP), DI
	MOVQ found+40(FP), R9
	XORQ BX, BX

next:
	FIRST(CX, K1)
	VMOVDQU8.Z (SI), K1, X2
	VPMOVZXBQ  X2, Z1
	VPXOR      X0, X0, X0
	VPGATHERQQ (R8)(Z1*8), K1, Z0
	VPTESTMQ   Z0, Z0, K2
	VPCOMPRESSQ.Z Z0, K2, Z0
	VPCOMPRESSB.Z X2, K2, X2
	VMOVDQU64 Z0, (DI)(BX*8)
	VMOVQ     X2, (R9)(BX*1)
	KMOVB   K2, AX
	POPCNTL AX, AX
	ADDQ AX, BX
	ADDQ $8, SI
	SUBQ $8, CX
	JG   next
	MOVQ BX, ret+48(FP)
	VZEROUPPER
	RET

// SIDE turns packed counts in z into their sum of squares, and puts their sum in
// weight, both as floats. It clears the bits of K1 where the sum is too small.
#define SIDE(z, weight) \
	VPSRLQ  $21, z, Z4      \
	VPSRLQ  $42, z, Z5      \
	VPANDQ  Z16, z, z       \
	VPANDQ  Z16, Z4, Z4     \
	VPADDQ  Z4, Z5, weight  \
	VPADDQ  z, weight, weight \
	VPCMPQ  $5, Z18, weight, K1, K1 \
	VPMULUDQ z, z, z        \
	VPMULUDQ Z4, Z4, Z4     \
	VPMULUDQ Z5, Z5, Z5     \
	VPADDQ  Z4, z, z        \
	VPADDQ  Z5, z, z        \
	VCVTQQ2PD z, z          \
	VCVTQQ2PD weight, weight

// SPREAD leaves in every lane of to what op makes of all the lanes of from.
#define SPREAD(op, from, to) \
	VALIGNQ $4, from, from, Z1 \
	op      from, Z1, to       \
	VALIGNQ $2, to, to, Z1     \
	op      Z1, to, to         \
	VPSHUFD $0x4E, to, Z1      \
	op      Z1, to, to

// func totalAVX512(samples []Sample) uint64
TEXT ·totalAVX512(SB), NOSPLIT, $0-32
	MOVQ samples_base+0(FP), SI
	MOVQ samples_len+8(FP), CX
	MOVL $21, AX
	VPBROADCASTQ AX, Z2
	VPXOR X3, X3, X3

next:
	FIRST(CX, K1)
	VMOVDQU64.Z (SI), K1, Z0
	VPSRLQ  $32, Z0, Z1
	VPMULLW Z2, Z1, Z1 // the class's lane, and nothing of the weight
	VPSRLQ  $48, Z0, Z0
	VPSLLVQ Z1, Z0, Z0
	VPADDQ  Z0, Z3, Z3
	ADDQ $64, SI
	SUBQ $8, CX
	JG   next
	SPREAD(VPADDQ, Z3, Z0)
	VMOVQ X0, ret+24(FP)
	VZEROUPPER
	RET

// func sweepAVX512(cells []uint64, total uint64, minLeaf int64) (best float64, last int)
TEXT ·sweepAVX512(SB), NOSPLIT, $0-56
	MOVQ cells_base+0(FP), SI
	MOVQ cells_len+8(FP), CX
	MOVQ $0x1FFFFF, AX
	VPBROADCASTQ AX, Z16
	VPBROADCASTQ total+24(FP), Z17
	VPBROADCASTQ minLeaf+32(FP), Z18
	MOVQ $7, AX
	VPBROADCASTQ AX, Z19
	INCQ AX
	VPBROADCASTQ AX, Z20
	VPMOVZXBQ bytes<>(SB), Z10
	MOVQ $0xBFF0000000000000, AX
	VPBROADCASTQ AX, Z11 // each lane's best score, from -1
	VPXOR X12, X12, X12  // its cell
	VPXOR X14, X14, X14  // the sum of earlier vectors
	VPXOR X15, X15, X15

next:
	FIRST(CX, K1)
	VMOVDQU64.Z (SI), K1, Z0
	VALIGNQ $7, Z15, Z0, Z1
	VPADDQ  Z1, Z0, Z0
	VALIGNQ $6, Z15, Z0, Z1
	VPADDQ  Z1, Z0, Z0
	VALIGNQ $4, Z15, Z0, Z1
	VPADDQ  Z1, Z0, Z0
	VPERMQ  Z0, Z19, Z1
	VPADDQ  Z14, Z0, Z6
	VPADDQ  Z1, Z14, Z14
	VMOVDQU64 Z6, K1, (SI)
	VMOVDQA64 Z6, Z0
	VPSUBQ  Z6, Z17, Z2
	SIDE(Z0, Z1)
	SIDE(Z2, Z3)
	VMULPD Z3, Z0, Z0
	VMULPD Z1, Z2, Z2
	VADDPD Z2, Z0, Z0
	VMULPD Z3, Z1, Z1
	VDIVPD Z1, Z0, Z0
	VPCMPQ $6, Z11, Z0, K1, K1 // as integers, scores keep their order and -1 is least
	VMOVDQA64 Z0, K1, Z11
	VMOVDQA64 Z10, K1, Z12
	VPADDQ Z20, Z10, Z10
	ADDQ $64, SI
	SUBQ $8, CX
	JG   next

	SPREAD(VPMAXSQ, Z11, Z0)
	VPCMPQ $4, Z0, Z11, K1
	VPTERNLOGQ $0xFF, Z12, Z12, K1, Z12
	SPREAD(VPMINUQ, Z12, Z2)
	VMOVSD X0, best+40(FP)
	VMOVQ  X2, last+48(FP)
	VZEROUPPER
	RET

// ADVANCE takes nodes in Z5 and codes in Z6, and moves the nodes that match.
#define ADVANCE \
	VPCMPEQB Z5, Z1, K2      \
	VPSRLW   $3, Z6, Z7      \
	VPERMB   Z0, Z7, Z7      \
	VPERMB   Z4, Z6, Z6      \
	VPTESTMB Z6, Z7, K3      \
	VPBLENDMB Z3, Z2, K3, Z6 \
	VMOVDQU8 Z6, K2, Z5

// func advanceAVX512(s *crownSplit, at, codes []uint8)
TEXT ·advanceAVX512(SB), NOSPLIT, $0-56
	MOVQ s+0(FP), BX
	MOVQ at_base+8(FP), DI
	MOVQ at_len+16(FP), CX
	MOVQ codes_base+32(FP), SI
	VBROADCASTI64X4 (BX), Z0 // twice over, so that a stray sixth bit of index does no harm
	VPBROADCASTB 32(BX), Z1
	VPBROADCASTB 33(BX), Z2
	VPTERNLOGD $0xFF, Z3, Z3, Z3
	VPSUBB Z3, Z2, Z3
	MOVQ $0x8040201008040201, AX
	VPBROADCASTQ AX, Z4
	JMP  test

next:
	VMOVDQU64 (DI), Z5
	VMOVDQU64 (SI), Z6
	ADVANCE
	VMOVDQU64 Z5, (DI)
	ADDQ $64, DI
	ADDQ $64, SI

test:
	SUBQ $64, CX
	JG   next
	ADDQ $64, CX
	FIRST(CX, K1)
	VMOVDQU8.Z (DI), K1, Z5
	VMOVDQU8.Z (SI), K1, Z6
	ADVANCE
	VMOVDQU8 Z5, K1, (DI)
	VZEROUPPER
	RET
