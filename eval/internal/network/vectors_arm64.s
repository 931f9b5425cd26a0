//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions. They take register numbers, the destination last.
#define OPERATION(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define SHADD(m, n, d)           OPERATION(0x4EA00400, m, n, d)           // d.4S = (n + m) / 2
#define SHSUB(m, n, d)           OPERATION(0x4EA02400, m, n, d)           // d.4S = (n - m) / 2
#define SMAX(m, n, d)            OPERATION(0x4EA06400, m, n, d)           // d.4S = max(n, m)
#define SMLAL_LOW(m, n, d)       OPERATION(0x0EA08000, m, n, d)           // d.2D += n.S[0:2] * m.S[0:2]
#define SMLAL_HIGH(m, n, d)      OPERATION(0x4EA08000, m, n, d)           // d.2D += n.S[2:4] * m.S[2:4]
#define SMLAL_LOW_BY(m, i, n, d)  OPERATION(0x0F402000 | (i)<<20, m, n, d) // d.4S += n.H[0:4] * m.H[i]
#define SMLAL_HIGH_BY(m, i, n, d) OPERATION(0x4F402000 | (i)<<20, m, n, d) // d.4S += n.H[4:8] * m.H[i]

#define CLEAR(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

// Adds half a block of the board's row and of the mirror image's to all, and their
// high bytes to high.
#define ADD_BLOCKS(board, mirror, all, high) \
	VADD board.H8, all.H8, all.H8; VUSRA $8, board.H8, high.H8; \
	VADD mirror.H8, all.H8, all.H8; VUSRA $8, mirror.H8, high.H8

// Leaves the low bytes' sums in all. Takes the offset in V31 off both, stopping at zero.
#define RECTIFY(all, high) \
	VSHL $8, high.H8, V16.H8; VSUB V16.H8, all.H8, all.H8; \
	VUMAX V31.H8, all.H8, all.H8; VSUB V31.H8, all.H8, all.H8; \
	VUMAX V31.H8, high.H8, high.H8; VSUB V31.H8, high.H8, high.H8

// Stores the sums and differences of 8 inputs of each half. Marks in V28 the pairs
// that are not all zero, with the bits in V29, and moves those bits on.
#define STORE_INPUTS(x, y) \
	VADD y.H8, x.H8, V16.H8; VST1.P [V16.H8], 16(R4); VSUB y.H8, x.H8, V17.H8; VST1.P [V17.H8], 16(R5); \
	VCMTST V16.S4, V16.S4, V16.S4; VAND V29.B16, V16.B16, V16.B16; VORR V16.B16, V28.B16, V28.B16; \
	VSHL $4, V29.S4, V29.S4

// Adds the pair of inputs in register pair to 8 units, in registers to and to+1.
#define WEIGH(weights, pair, to) \
	VLD2.P 32(weights), [V2.H8, V3.H8]; \
	SMLAL_LOW_BY(pair, 0, 2, to); SMLAL_HIGH_BY(pair, 0, 2, to+1); \
	SMLAL_LOW_BY(pair, 1, 3, to); SMLAL_HIGH_BY(pair, 1, 3, to+1)

// Finishes 4 units and their twins, and adds their outputs to the two totals in V6. V7 is zero.
#define OUTPUT(sums) \
	VLD1.P 16(R4), [V2.S4]; VLD1.P 16(R5), [V3.S4]; \
	SHADD(sums+8, sums, 0); SHSUB(sums+8, sums, 1); VADD V2.S4, V0.S4, V0.S4; VADD V2.S4, V1.S4, V1.S4; \
	SMAX(7, 0, 0); SMAX(7, 1, 1); VADD V1.S4, V0.S4, V0.S4; SMLAL_LOW(3, 0, 6); SMLAL_HIGH(3, 0, 6)

// func forwardVectors(tables *block, rows *Lookups, tableCount int, layer *packedLayer) int64
TEXT ·forwardVectors(SB), NOSPLIT, $256-40
	MOVD tables+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD tableCount+16(FP), R2
	MOVD layer+24(FP), R3
	MOVD $(2*const_tableOffset), R6
	MUL  R2, R6
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)

table:
	MOVHU.P 2(R1), R4
	MOVHU.P 2(R1), R5
	ADD     R4<<7, R0, R4
	ADD     R5<<7, R0, R5
	VLD1.P  64(R4), [V16.H8, V17.H8, V18.H8, V19.H8]
	VLD1    (R4), [V20.H8, V21.H8, V22.H8, V23.H8]
	VLD1.P  64(R5), [V24.H8, V25.H8, V26.H8, V27.H8]
	VLD1    (R5), [V28.H8, V29.H8, V30.H8, V31.H8]
	ADD_BLOCKS(V16, V28, V0, V8)
	ADD_BLOCKS(V17, V29, V1, V9)
	ADD_BLOCKS(V18, V30, V2, V10)
	ADD_BLOCKS(V19, V31, V3, V11)
	ADD_BLOCKS(V20, V24, V4, V12)
	ADD_BLOCKS(V21, V25, V5, V13)
	ADD_BLOCKS(V22, V26, V6, V14)
	ADD_BLOCKS(V23, V27, V7, V15)
	SUB     $1, R2
	CBNZ    R2, table

	VDUP R6, V31.H8
	RECTIFY(V0, V8)
	RECTIFY(V1, V9)
	RECTIFY(V2, V10)
	RECTIFY(V3, V11)
	RECTIFY(V4, V12)
	RECTIFY(V5, V13)
	RECTIFY(V6, V14)
	RECTIFY(V7, V15)

	MOVD  $inputs-256(SP), R7
	ADD   $128, R7, R8
	MOVD  R7, R4
	MOVD  R8, R5
	VMOVI $0, V28.B16
	VMOVQ $0x200000001, $0x800000004, V29
	STORE_INPUTS(V0, V4)
	STORE_INPUTS(V1, V5)
	STORE_INPUTS(V8, V12)
	STORE_INPUTS(V9, V13)
	STORE_INPUTS(V2, V6)
	STORE_INPUTS(V3, V7)
	STORE_INPUTS(V10, V14)
	STORE_INPUTS(V11, V15)
	VADDV V28.S4, V28
	VMOV  V28.S[0], R2

	CLEAR(V16, V17, V18, V19)
	CLEAR(V20, V21, V22, V23)
	CLEAR(V24, V25, V26, V27)
	CLEAR(V28, V29, V30, V31)
	CBZ R2, output

pair:
	RBIT  R2, R4
	CLZ   R4, R4
	FMOVS (R7)(R4<<2), F0
	FMOVS (R8)(R4<<2), F1
	ADD   R4<<7, R3, R4
	ADD   $4096, R4, R5
	WEIGH(R4, 0, 16)
	WEIGH(R4, 0, 18)
	WEIGH(R4, 0, 20)
	WEIGH(R4, 0, 22)
	WEIGH(R5, 1, 24)
	WEIGH(R5, 1, 26)
	WEIGH(R5, 1, 28)
	WEIGH(R5, 1, 30)
	SUB   $1, R2, R4
	AND   R4, R2
	CBNZ  R2, pair

output:
	ADD   $packedLayer_biases, R3, R4
	ADD   $packedLayer_outputs, R3, R5
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	OUTPUT(16)
	OUTPUT(17)
	OUTPUT(18)
	OUTPUT(19)
	OUTPUT(20)
	OUTPUT(21)
	OUTPUT(22)
	OUTPUT(23)
	VMOV  V6.D[0], R4
	VMOV  V6.D[1], R5
	ADD   R5, R4
	MOVD  R4, ret+32(FP)
	RET
