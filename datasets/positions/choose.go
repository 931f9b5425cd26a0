package positions

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
)

// choose yields every game, with the plies that pass the filters and are in the sample.
func choose(ctx context.Context, set datasets.Set, options Options) iter.Seq2[chosenGame, error] {
	var draw sampler
	var seen keySet
	err := options.check()
	if err == nil && options.Sample > 0 {
		draw = sampler{wanted: options.Sample, random: rng.Source(options.Seed)}
		draw.left, err = count(ctx, set, options, &seen)
		seen.clear()
	}
	return func(yield func(chosenGame, error) bool) {
		if err != nil {
			yield(chosenGame{}, err)
			return
		}
		for chosen, err := range filter(ctx, set, options, &seen) {
			if options.Sample > 0 {
				chosen.plies = slices.DeleteFunc(chosen.plies, func(int) bool { return !draw.takesNext() })
			}
			if !yield(chosen, err) {
				return
			}
		}
	}
}

func (o *Options) check() error {
	switch {
	case o.Sample < 0:
		return fmt.Errorf("a sample cannot have %d rows", o.Sample)
	case o.MaxPieces > 0 && o.MinPieces > o.MaxPieces:
		return fmt.Errorf("no position has at least %d pieces and at most %d", o.MinPieces, o.MaxPieces)
	}
	return nil
}

func count(ctx context.Context, set datasets.Set, options Options, seen *keySet) (rows int64, err error) {
	var games int64
	for chosen, err := range filter(ctx, set, options, seen) {
		if err != nil {
			return 0, err
		}
		rows, games = rows+int64(len(chosen.plies)), games+1
		options.report("counting rows", games, set)
	}
	return rows, nil
}

func filter(ctx context.Context, set datasets.Set, options Options, seen *keySet) iter.Seq2[chosenGame, error] {
	return func(yield func(chosenGame, error) bool) {
		for _, dataset := range set {
			reversed, err := dataset.ReversedScores(ctx)
			if err != nil {
				yield(chosenGame{}, err)
				return
			}
			for g, err := range dataset.Games() {
				if err = cmp.Or(err, ctx.Err()); err != nil {
					yield(chosenGame{}, err)
					return
				}
				reversed.Mend(g)
				if !yield(chosenGame{dataset: dataset, reversed: reversed, game: g, plies: options.pliesOf(g, seen)}, nil) {
					return
				}
			}
		}
	}
}

func (o *Options) pliesOf(g *datasets.Game, seen *keySet) []int {
	if o.Finished && (g.Result == game.Unfinished || g.Forfeited()) {
		return nil
	}
	wanted := [...]bool{game.Black: o.wants(g.Black), game.White: o.wants(g.White)}
	plies := make([]int, 0, len(g.Moves))
	for ply, p := range g.Positions() {
		switch pieces := p.PieceCount(); {
		case !wanted[p.Side()]:
		case o.Chosen && ply < g.OpeningPlies:
		case o.Quiet && g.Moves[ply].IsCapture(): // captures are forced
		case pieces < o.MinPieces, o.MaxPieces > 0 && pieces > o.MaxPieces:
		case o.Unique && !seen.add(p):
		default:
			plies = append(plies, ply)
		}
	}
	return plies
}

func (o *Options) wants(player string) bool {
	return len(o.Movers) == 0 || slices.Contains(o.Movers, player)
}

// sampler draws some of a known number of rows as they go by, every set of them
// equally likely (Knuth's Algorithm S).
type sampler struct {
	wanted, left int64
	random       rng.Source
}

func (s *sampler) takesNext() bool {
	takes := s.random.Float64()*float64(s.left) < float64(s.wanted)
	if takes {
		s.wanted--
	}
	s.left--
	return takes
}
