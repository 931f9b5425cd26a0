//go:build !purego

package network

// Every arm64 processor has NEON. Training has no kernel for it.
const hasForwardVectors, hasCombineVectors = true, false

// forwardVectors is forwardWords with NEON. It reads two rows of each table.
//
//go:noescape
func forwardVectors(tables *block, rows *Lookups, tableCount int, layer *packedLayer) int64

func combineVectors(*[Half]float32, *float32, *int32, int, *float32, int) { panic("no vector kernel") }
