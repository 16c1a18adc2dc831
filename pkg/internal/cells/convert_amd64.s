//go:build !purego

#include "textflag.h"

#define QUAD(name, value) \
	DATA  name<>+0(SB)/8, value;  \
	DATA  name<>+8(SB)/8, value;  \
	DATA  name<>+16(SB)/8, value; \
	DATA  name<>+24(SB)/8, value; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

QUAD(one, $1)
QUAD(eight, $8)
QUAD(lowByte, $0xff)
QUAD(lowHalf, $0xffffffff)
QUAD(carriageReturn, $13)
QUAD(quote, $34)
QUAD(minus, $45)
QUAD(zeros, $0x3030303030303030)
QUAD(nines, $0x0909090909090909)
QUAD(ones, $0x0101010101010101)
QUAD(bytesAfter, $0x0001020304050607)
QUAD(zeroThenDigit, $0xf0ff)
QUAD(tens, $0x010a010a010a010a)
QUAD(hundreds, $0x0001006400010064)
QUAD(tenThousand, $10000)
QUAD(twoTo52, $0x4330000000000000)
QUAD(notANumber, $0x7ff8000000000001)

// The upper halves of 1, 10, ... 1e7 as float64; their lower halves are zero.
DATA  powers<>+0(SB)/8, $0x402400003ff00000
DATA  powers<>+8(SB)/8, $0x408f400040590000
DATA  powers<>+16(SB)/8, $0x40f86a0040c38800
DATA  powers<>+24(SB)/8, $0x416312d0412e8480
GLOBL powers<>(SB), RODATA|NOPTR, $32

// LOAD2 puts two cells' bounds in bounds, and the 8 bytes that end each in words.
#define LOAD2(bounds, words) \
	MOVL    4(BX), AX;                       \
	MOVL    4(BX)(R8*1), DX;                 \
	VMOVQ   (BX), bounds;                    \
	VPINSRQ $1, (BX)(R8*1), bounds, bounds;  \
	VMOVQ   -8(SI)(AX*1), words;             \
	VPINSRQ $1, -8(SI)(DX*1), words, words;  \
	LEAQ    (BX)(R8*2), BX

// UNUSED puts in Y4 how many low bits of each word come before its cell.
#define UNUSED \
	VPSUBQ Y0, Y13, Y4; \
	VPSLLQ $3, Y4, Y4

// BEGINS sets each lane of out whose cell begins with the byte.
#define BEGINS(byte, out) \
	UNUSED;                             \
	VPSRLVQ  Y4, Y1, out;               \
	VPAND    lowByte<>(SB), out, out;   \
	VPCMPEQQ byte<>(SB), out, out

// ENDS sets each lane of out whose cell ends with the byte.
#define ENDS(byte, out) \
	VPSRLQ   $56, Y1, out;          \
	VPCMPEQQ byte<>(SB), out, out;  \
	VPCMPGTQ Y15, Y0, Y4;           \
	VPAND    Y4, out, out

// CHOP takes the last byte off the cells in the lanes.
#define CHOP(lanes) \
	VPAND   Y13, lanes, Y4; \
	VPSLLVQ Y4, Y1, Y1;     \
	VPADDQ  lanes, Y0, Y0

// func shortNumbersAVX2(data *byte, ends *uint32, width int, out *float64, count int, mark uint64, wrapped bool) (left uint64, seen uint32)
TEXT ·shortNumbersAVX2(SB), NOSPLIT, $0-68
	MOVQ         data+0(FP), SI
	MOVQ         ends+8(FP), BX
	MOVQ         width+16(FP), R8
	SHLQ         $2, R8
	MOVQ         out+24(FP), DI
	MOVQ         count+32(FP), R9
	MOVQ         mark+40(FP), AX
	XORQ         $0x30, AX
	VMOVQ        AX, X14
	VPBROADCASTB X14, Y14
	MOVBQZX      wrapped+48(FP), R11
	VPXOR        Y15, Y15, Y15
	VMOVDQU      eight<>(SB), Y13
	VPCMPEQB     Y12, Y12, Y12
	VMOVDQU      one<>(SB), Y11
	VPXOR        Y10, Y10, Y10       // decimal places seen
	XORQ         CX, CX
	XORQ         R10, R10            // cells left for the caller

four:
	LOAD2(X0, X1)
	LOAD2(X2, X3)
	VINSERTI128 $1, X2, Y0, Y0
	VINSERTI128 $1, X3, Y1, Y1
	PREFETCHT0  1024(DI)(CX*8)

	// Y0 is each cell's length, Y1 its text, and Y9 nonzero where it is not for us.
	VPSRLQ   $32, Y0, Y2
	VPAND    lowHalf<>(SB), Y0, Y0
	VPSUBQ   Y0, Y2, Y0
	VPADDQ   Y12, Y0, Y0
	VPCMPGTQ Y13, Y0, Y9
	TESTQ    R11, R11
	JZ       sign

	ENDS(carriageReturn, Y2)
	CHOP(Y2)
	ENDS(quote, Y2)
	BEGINS(quote, Y3)
	VPAND    Y3, Y2, Y2
	VPCMPGTQ Y11, Y0, Y3
	VPAND    Y3, Y2, Y2
	CHOP(Y2)
	VPADDQ   Y2, Y0, Y0

sign:
	BEGINS(minus, Y8)
	VPADDQ   Y8, Y0, Y0
	VPCMPEQQ Y15, Y0, Y7 // empty
	VPAND    Y7, Y8, Y2
	VPOR     Y2, Y9, Y9

	// Turn characters into digits, with zeros before them.
	UNUSED
	VPXOR    zeros<>(SB), Y1, Y1
	VPSRLVQ  Y4, Y1, Y2
	VPSLLVQ  Y4, Y2, Y1
	VPAND    zeroThenDigit<>(SB), Y2, Y2
	VPCMPEQQ Y15, Y2, Y2
	VPCMPGTQ Y11, Y0, Y3
	VPAND    Y3, Y2, Y2
	VPOR     Y2, Y9, Y9

	// Y5 is the decimal mark's byte. All others must be digits.
	VPCMPEQB Y14, Y1, Y5
	VPANDN   Y1, Y5, Y1
	VPSUBUSB nines<>(SB), Y1, Y2
	VPOR     Y2, Y9, Y9
	VPSRLQ   $56, Y5, Y2         // the mark may not come last
	VPOR     Y2, Y9, Y9
	VPAND    bytesAfter<>(SB), Y5, Y6
	VPSADBW  Y15, Y6, Y6         // decimal places
	VPAND    ones<>(SB), Y5, Y5
	VPADDQ   Y12, Y5, Y2
	VPAND    Y5, Y2, Y3          // nor twice
	VPOR     Y3, Y9, Y9

	// Close the gap by moving up the digits before the mark.
	VPCMPEQQ Y15, Y5, Y3
	VPANDN   Y2, Y3, Y2
	VPAND    Y1, Y2, Y3
	VPANDN   Y1, Y2, Y1
	VPSLLQ   $8, Y3, Y3
	VPOR     Y3, Y1, Y1

	VPMADDUBSW tens<>(SB), Y1, Y1
	VPMADDWD   hundreds<>(SB), Y1, Y1
	VPSRLQ     $32, Y1, Y2
	VPMULUDQ   tenThousand<>(SB), Y1, Y1
	VPADDQ     Y2, Y1, Y1
	VPOR       twoTo52<>(SB), Y1, Y1
	VSUBPD     twoTo52<>(SB), Y1, Y1
	VPERMD     powers<>(SB), Y6, Y2
	VPSLLQ     $32, Y2, Y2
	VDIVPD     Y2, Y1, Y1
	VPSLLQ     $63, Y8, Y8
	VPAND      notANumber<>(SB), Y7, Y7
	VPOR       Y8, Y7, Y7
	VPOR       Y7, Y1, Y1
	VMOVDQU    Y1, (DI)(CX*8)

	VPCMPEQQ  Y15, Y9, Y9
	VPSLLVQ   Y6, Y11, Y6
	VPAND     Y9, Y6, Y6
	VPOR      Y6, Y10, Y10
	VMOVMSKPD Y9, AX
	XORQ      $15, AX
	SHLXQ     CX, AX, AX
	ORQ       AX, R10
	ADDQ      $4, CX
	CMPQ      CX, R9
	JL        four

	VEXTRACTI128 $1, Y10, X0
	VPOR         X0, X10, X0
	VPSRLDQ      $8, X0, X1
	VPOR         X1, X0, X0
	VMOVD        X0, AX
	MOVQ         R10, left+56(FP)
	MOVL         AX, seen+64(FP)
	VZEROUPPER
	RET
