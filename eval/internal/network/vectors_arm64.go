//go:build !purego

package network

import "alquerque/game"

// Every arm64 processor has NEON. Only the forward pass has a kernel for it.
const hasLookVectors, hasForwardVectors, hasCombineVectors = false, true, false

// forwardVectors is forwardWords with NEON. It reads two rows of each table.
//
//go:noescape
func forwardVectors(tables *block, rows *Lookups, tableCount int, layer *packedLayer) int64

func lookVectors(*rowShares, *Lookups, game.Points, game.Points) { panic("no vector kernel") }

func combineVectors(*[Half]float32, *float32, *int32, int, *float32, int) { panic("no vector kernel") }
