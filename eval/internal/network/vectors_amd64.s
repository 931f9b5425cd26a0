//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Adds the shares of the pieces on one rank to the 32 lookups in first and second.
#define ADD_SHARES(rank, pieces, first, second) \
	MOVQ pieces, AX; SHRQ $(6*rank), AX; ANDL $(31*64), AX; \
	VPADDW (rowShares_shares+rank*2048)(SI)(AX*1), first, first; \
	VPADDW (rowShares_shares+rank*2048+32)(SI)(AX*1), second, second

#define ADD_RANK(rank) ADD_SHARES(rank, BX, Y0, Y1); ADD_SHARES(rank, CX, Y2, Y3)

// func lookVectors(l *rowShares, rows *Lookups, own, other game.Points)
TEXT ·lookVectors(SB), NOSPLIT, $0-24
	MOVQ    l+0(FP), SI
	MOVQ    rows+8(FP), DI
	MOVL    own+16(FP), BX
	MOVL    other+20(FP), CX
	SHLQ    $6, BX // a share takes 64 bytes
	SHLQ    $6, CX
	VMOVDQU rowShares_firstRows(SI), Y0
	VMOVDQU (rowShares_firstRows+32)(SI), Y1
	VPXOR   Y2, Y2, Y2
	VPXOR   Y3, Y3, Y3
	ADD_RANK(0)
	ADD_RANK(1)
	ADD_RANK(2)
	ADD_RANK(3)
	ADD_RANK(4)
	VPADDW  Y2, Y2, Y2
	VPADDW  Y3, Y3, Y3
	VPADDW  Y2, Y0, Y0
	VPADDW  Y3, Y1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET

#define CLEAR_SUMS \
	VPXOR Y0, Y0, Y0; VPXOR Y1, Y1, Y1; VPXOR Y2, Y2, Y2; VPXOR Y3, Y3, Y3; \
	VPXOR Y4, Y4, Y4; VPXOR Y5, Y5, Y5; VPXOR Y6, Y6, Y6; VPXOR Y7, Y7, Y7

// Adds a block of the board's row (AX) and of the mirror image's (BX) to all, and
// their high bytes to high.
#define ADD_BLOCKS(board, mirror, all, high) \
	VMOVDQU board(AX), Y8; VMOVDQU mirror(BX), Y9; VPADDW Y8, Y9, Y10; VPADDW Y10, all, all; \
	VPSRLW $8, Y8, Y8; VPSRLW $8, Y9, Y9; VPADDW Y8, Y9, Y9; VPADDW Y9, high, high

// Leaves the low bytes' sums in all. Takes the offset in Y14 off both, stopping at zero.
#define RECTIFY(all, high) \
	VPSLLW $8, high, Y8; VPSUBW Y8, all, all; VPSUBUSW Y14, all, all; VPSUBUSW Y14, high, high

// Stores the sums and differences of 16 inputs of each half, and marks in CX the
// pairs that are not all zero.
#define STORE_INPUTS(x, y, at) \
	VPADDW y, x, Y8; VMOVDQU Y8, at(R8); VPSUBW y, x, Y9; VMOVDQU Y9, (128+at)(R8); \
	VPCMPGTD Y15, Y8, Y8; VMOVMSKPS Y8, AX; SHLL $(at/4), AX; ORL AX, CX

// Adds a pair of inputs to 8 units: their sums from Y8, their differences from Y9.
#define WEIGH(at, sums, differences) \
	VPMADDWD at(DI), Y8, Y10; VPADDD Y10, sums, sums; \
	VPMADDWD (4096+at)(DI), Y9, Y11; VPADDD Y11, differences, differences

// Finishes 8 units and their twins, and adds their outputs to the four totals in Y14.
#define OUTPUT(at, sums, differences) \
	VPADDD differences, sums, Y8; VPSUBD differences, sums, Y9; VPSRAD $1, Y8, Y8; VPSRAD $1, Y9, Y9; \
	VMOVDQU (packedLayer_biases+at)(DX), Y10; VPADDD Y10, Y8, Y8; VPADDD Y10, Y9, Y9; \
	VPMAXSD Y15, Y8, Y8; VPMAXSD Y15, Y9, Y9; VPADDD Y9, Y8, Y8; \
	VMOVDQU (packedLayer_outputs+at)(DX), Y10; VPMULDQ Y10, Y8, Y9; VPADDQ Y9, Y14, Y14; \
	VPSRLQ $32, Y8, Y8; VPSRLQ $32, Y10, Y10; VPMULDQ Y10, Y8, Y9; VPADDQ Y9, Y14, Y14

// func forwardVectors(tables *block, rows *Lookups, tableCount int, layer *packedLayer) int64
TEXT ·forwardVectors(SB), NOSPLIT, $288-40
	MOVQ tables+0(FP), SI
	MOVQ rows+8(FP), DI
	MOVQ tableCount+16(FP), CX
	MOVQ layer+24(FP), DX
	IMUL3Q $(2*const_tableOffset), CX, AX
	VMOVQ AX, X14
	VPBROADCASTW X14, Y14
	CLEAR_SUMS

table:
	MOVWQZX (DI), AX
	MOVWQZX 2(DI), BX
	SHLQ    $7, AX
	SHLQ    $7, BX
	ADDQ    SI, AX
	ADDQ    SI, BX
	ADD_BLOCKS(0, 64, Y0, Y1)
	ADD_BLOCKS(32, 96, Y2, Y3)
	ADD_BLOCKS(64, 0, Y4, Y5)
	ADD_BLOCKS(96, 32, Y6, Y7)
	ADDQ    $4, DI
	DECQ    CX
	JNZ     table

	RECTIFY(Y0, Y1)
	RECTIFY(Y2, Y3)
	RECTIFY(Y4, Y5)
	RECTIFY(Y6, Y7)
	VPXOR Y15, Y15, Y15
	LEAQ  32(SP), R8 // the inputs, lined up
	ANDQ  $~31, R8
	STORE_INPUTS(Y0, Y4, 0)
	STORE_INPUTS(Y1, Y5, 32)
	STORE_INPUTS(Y2, Y6, 64)
	STORE_INPUTS(Y3, Y7, 96)
	CLEAR_SUMS
	TESTL CX, CX
	JZ    output

pair:
	TZCNTL       CX, DI
	VPBROADCASTD (R8)(DI*4), Y8
	VPBROADCASTD 128(R8)(DI*4), Y9
	SHLQ         $7, DI
	ADDQ         DX, DI
	WEIGH(0, Y0, Y4)
	WEIGH(32, Y1, Y5)
	WEIGH(64, Y2, Y6)
	WEIGH(96, Y3, Y7)
	LEAL         -1(CX), AX
	ANDL         AX, CX
	JNZ          pair

output:
	VPXOR        Y14, Y14, Y14
	OUTPUT(0, Y0, Y4)
	OUTPUT(32, Y1, Y5)
	OUTPUT(64, Y2, Y6)
	OUTPUT(96, Y3, Y7)
	VEXTRACTI128 $1, Y14, X8
	VPADDQ       X8, X14, X8
	VPSHUFD      $0x4E, X8, X9
	VPADDQ       X9, X8, X8
	VMOVQ        X8, AX
	VZEROUPPER
	MOVQ         AX, ret+32(FP)
	RET

// func combineVectors(sum *[Half]float32, base *float32, offsets *int32, count int, factors *float32, stride int)
TEXT ·combineVectors(SB), NOSPLIT, $0-48
	MOVQ sum+0(FP), DI
	MOVQ base+8(FP), SI
	MOVQ offsets+16(FP), BX
	MOVQ count+24(FP), CX
	MOVQ factors+32(FP), DX
	MOVQ stride+40(FP), R8
	CLEAR_SUMS

row:
	MOVLQSX      (BX), AX
	LEAQ         (SI)(AX*4), AX
	VBROADCASTSS (DX), Y8
	VFMADD231PS  (AX), Y8, Y0
	VFMADD231PS  32(AX), Y8, Y1
	VFMADD231PS  64(AX), Y8, Y2
	VFMADD231PS  96(AX), Y8, Y3
	VFMADD231PS  128(AX), Y8, Y4
	VFMADD231PS  160(AX), Y8, Y5
	VFMADD231PS  192(AX), Y8, Y6
	VFMADD231PS  224(AX), Y8, Y7
	ADDQ         $4, BX
	LEAQ         (DX)(R8*4), DX
	DECQ         CX
	JNZ          row

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	VZEROUPPER
	RET
