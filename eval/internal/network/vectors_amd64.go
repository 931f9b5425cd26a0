//go:build !purego

package network

import (
	"golang.org/x/sys/cpu"

	"alquerque/game"
)

var (
	hasLookVectors    = cpu.X86.HasAVX2
	hasForwardVectors = cpu.X86.HasAVX2
	hasCombineVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA
)

// lookVectors is lookWords with AVX2.
//
//go:noescape
func lookVectors(l *rowShares, rows *Lookups, own, other game.Points)

// forwardVectors is forwardWords with AVX2. It reads two rows of each table.
//
//go:noescape
func forwardVectors(tables *block, rows *Lookups, tableCount int, layer *packedLayer) int64

// combineVectors is combinePlain with AVX2. It checks no bounds.
//
//go:noescape
func combineVectors(sum *[Half]float32, base *float32, offsets *int32, count int, factors *float32, stride int)
