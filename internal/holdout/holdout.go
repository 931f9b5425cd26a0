// Package holdout says which data is kept out of a fit, to measure it. The choice
// depends on nothing but the opening or the name, so what was held out once always is.
package holdout

import (
	"hash/fnv"

	"alquerque/game"
	"alquerque/internal/rng"
)

// oneIn is the number of groups for each that is held out.
const oneIn = 10

// Opening reports whether the games in which the players took over at p are held
// out. Mirror images and colour swaps go together.
func Opening(p game.Position) bool {
	const salt = 0x686F6C64 // the pools of openings hash the same key
	return rng.Mix(p.Canonical().Key()+salt)%oneIn == 0
}

// Number reports whether the group with this number, such as a pair of games, is held out.
func Number(n int64) bool { return rng.Mix(uint64(n))%oneIn == 0 }

// Name reports whether the group with this name is held out.
func Name(name string) bool {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return Number(int64(hash.Sum64()))
}
