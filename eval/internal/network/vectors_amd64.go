//go:build !purego

package network

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// forwardVectors is forwardPlain with AVX2. It reads two rows of each table.
//
//go:noescape
func forwardVectors(tables *byte, rows *Lookups, tableCount int, layer *packedLayer) int64

// combineVectors is combinePlain with AVX2. It checks no bounds.
//
//go:noescape
func combineVectors(sum *[Half]float32, base *float32, offsets *int32, count int, factors *float32, stride int)
