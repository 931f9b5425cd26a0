// Package grade measures recorded play against the true values of its positions.
// [Datasets] counts each bot's mistakes; package reports shows the result, and
// docs/reference/grading.md explains the figures.
package grade

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/solver"
)

// Options says what to grade and how. The zero value grades every game in full,
// which is slow without tables.
type Options struct {
	// Oracle says how values are proved. Its Remember is always on.
	Oracle solver.OracleOptions
	// Games is the size of a random sample, or zero for all games. With the same
	// Seed, a larger sample contains a smaller one.
	Games int
	Seed  uint64
	// Worst is the number of mistakes to list for each bot.
	Worst int
	// Progress, if set, is told the games graded and their total.
	Progress progress.Func
}

// sampled is a game to grade.
type sampled struct {
	*datasets.Game
	dataset string
	// values holds the value before each move that follows the opening, and after the last.
	values []solver.Value
}

// Datasets grades the moves that the players chose in games of one set of rules.
func Datasets(ctx context.Context, set datasets.Set, options Options) (*Result, error) {
	result := &Result{Format: "alquerque-grade", Version: 1, AllGames: set.Len(), TablePieces: options.Oracle.Tables.Pieces(), Bots: []Bot{}}
	if most := options.Oracle.MaxPieces; most > 0 && most < 2*game.MaxPieces {
		result.MaxPieces = max(most, result.TablePieces)
	}
	options.Oracle.Remember = true // games share enough positions to halve the work
	games, total := sample(set, options.Games, options.Seed)
	bots := map[string]*botTally{}
	for g, err := range solver.Map(ctx, options.Oracle, games, valueGame) {
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Compact([]string{g.Black, g.White}) {
			if bots[name] == nil {
				bots[name] = &botTally{name: name, keep: max(0, options.Worst), maxPieces: result.MaxPieces, mistakes: map[[2]uint64]Mistake{}}
			}
			bots[name].add(g)
		}
		result.Games++
		options.Progress.Report("games", int64(result.Games), int64(total))
	}
	for _, b := range bots {
		result.Bots = append(result.Bots, b.summary())
	}
	slices.SortFunc(result.Bots, func(a, b Bot) int { return cmp.Compare(a.Name, b.Name) })
	return result, findRightMoves(ctx, options.Oracle, result)
}

// sample yields the games whose places in the set have the lowest hashes.
func sample(set datasets.Set, size int, seed uint64) (games iter.Seq2[sampled, error], total int) {
	hash := func(place int) uint64 { return rng.Derive(seed, uint64(place)) }
	total, highest := set.Len(), ^uint64(0)
	if size > 0 && size < total {
		var lowest []uint64
		for place := range total {
			if h := hash(place); h <= highest {
				lowest = append(lowest, h)
			}
			if len(lowest) == 2*size || place == total-1 {
				slices.Sort(lowest)
				lowest, highest = lowest[:size], lowest[size-1]
			}
		}
		total = size
	}
	return func(yield func(sampled, error) bool) {
		first := 0
		for _, part := range set.Parts() {
			place, wanted := first, false
			for first < place+part.Len() {
				wanted, first = wanted || hash(first) <= highest, first+1
			}
			if !wanted {
				continue
			}
			for g, err := range part.Games() {
				if (err != nil || hash(place) <= highest) && !yield(sampled{Game: g, dataset: part.Dataset().Dir}, err) {
					return
				}
				place++
			}
		}
	}, total
}

func valueGame(ctx context.Context, oracle *solver.Oracle, g sampled) sampled {
	g.values = oracle.Game(ctx, g.After(g.OpeningPlies), g.Moves[g.OpeningPlies:])
	return g
}

func findRightMoves(ctx context.Context, options solver.OracleOptions, result *Result) error {
	var mistakes []*Mistake
	for _, bot := range result.Bots {
		for i := range bot.Worst {
			mistakes = append(mistakes, &bot.Worst[i])
		}
	}
	find := func(ctx context.Context, oracle *solver.Oracle, m *Mistake) *Mistake {
		m.Right = oracle.RightMoves(ctx, m.Position, m.Before)
		return m
	}
	for _, err := range solver.Map(ctx, options, parallel.Jobs(slices.Values(mistakes)), find) {
		if err != nil {
			return err
		}
	}
	return nil
}
