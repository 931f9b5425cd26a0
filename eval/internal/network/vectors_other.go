//go:build !amd64 || purego

package network

const hasVectors = false

func forwardVectors(*byte, *Lookups, int, *packedLayer) int64 { panic("no vector kernel") }

func combineVectors(*[Half]float32, *float32, *int32, int, *float32, int) { panic("no vector kernel") }
