package bot

import (
	"context"

	"alquerque/game"
	"alquerque/internal/rng"
)

func init() {
	register(kind{
		name:   "random",
		help:   "plays any legal move",
		start:  func(Spec, game.Rules) (Player, error) { return &randomPlayer{}, nil },
		seeded: func(Spec) bool { return true },
	})
}

type randomPlayer struct {
	random rng.Source
	moves  []game.Move
}

func (r *randomPlayer) NewGame(_ context.Context, seed uint64) error {
	r.random = rng.Source(seed)
	return nil
}

func (r *randomPlayer) Choose(_ context.Context, turn Turn) (Choice, error) {
	if r.moves = turn.Position.AppendMoves(r.moves[:0]); len(r.moves) == 0 {
		return Choice{}, errGameOver
	}
	return Choice{Move: r.moves[r.random.IntN(len(r.moves))]}, nil
}

func (r *randomPlayer) Close() error { return nil }
