package main

import (
	"alquerque/eval"
	"alquerque/game"
)

// shot is the feature of our own. Captures are forced, so a step can give a piece
// away to win more, and a short search does not see that coming.
var shot = eval.CustomFeature{
	Name:    "shot",
	Meaning: "having a step that forces a capture, and then captures more",
	Count: func(p game.Position) int {
		var room [32]game.Move // keeps the list off the heap: this runs at every leaf
		for _, step := range p.AppendMoves(room[:0]) {
			if after := p.Play(step); after.Jumpers() != 0 && gain(after) < 0 {
				return 1
			}
		}
		return 0
	},
}

// gain returns the pieces that the mover comes out ahead when the captures are over.
func gain(p game.Position) int {
	if p.Jumpers() == 0 {
		return 0
	}
	var room [8]game.Move
	best := -p.Mover().Count()
	for _, capture := range p.AppendMoves(room[:0]) {
		after := p.Play(capture)
		best = max(best, p.PieceCount()-after.PieceCount()-gain(after))
	}
	return best
}
