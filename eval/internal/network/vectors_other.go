//go:build !(amd64 || arm64) || purego

package network

import "alquerque/game"

const hasLookVectors, hasForwardVectors, hasCombineVectors = false, false, false

func forwardVectors(*block, *Lookups, int, *packedLayer) int64 { panic("no vector kernel") }

func lookVectors(*rowShares, *Lookups, game.Points, game.Points) { panic("no vector kernel") }

func combineVectors(*[Half]float32, *float32, *int32, int, *float32, int) { panic("no vector kernel") }
