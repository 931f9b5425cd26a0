package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"alquerque/alphabeta"
	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/provers"
	"alquerque/internal/rng"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

// MakeOptions says which positions to collect.
type MakeOptions struct {
	Pool provers.Pool
	// Games is where to look. If it is empty, games are played under Rules.
	Games datasets.Set
	Rules game.Rules
	Seed  uint64
	// Count is the number of problems wanted.
	Count int
	// MinPieces and MaxPieces bound the pieces of both sides together; zero sets no bound.
	MinPieces, MaxPieces int
	// Subtle, unless zero, keeps only positions in which some wrong move does as
	// well as every right one in material, with this many plies searched after it.
	Subtle int
	// Progress, if set, is told the problems found and the number wanted.
	Progress func(done, total int64)
}

const (
	// triesPerGame bounds the work on a game that has no critical position.
	triesPerGame = 8
	// barrenGames in a row without a new problem end the playing of games.
	barrenGames = 5000
)

// line is a game to search for a problem, or the start of one that is still to be played.
type line struct {
	seed      uint64
	positions []game.Position
}

// Make collects critical positions: those that are not lost, and in which most
// moves lose value. It takes at most one from a game, so that problems are
// independent, and returns fewer than Count if the games run out.
func Make(ctx context.Context, o MakeOptions) (*Suite, error) {
	if o.MaxPieces = cmp.Or(o.MaxPieces, 2*game.MaxPieces); o.MinPieces > o.MaxPieces {
		return nil, fmt.Errorf("no position has from %d to %d pieces", o.MinPieces, o.MaxPieces)
	}
	lines := o.openingLines
	if len(o.Games) > 0 {
		o.Rules, lines = o.Games[0].Settings.Rules, o.recordedLines
	}
	s, seen, barren := &Suite{Rules: o.Rules}, map[uint64]bool{}, 0
	for problem, err := range provers.Map(ctx, o.Pool, iter.Seq2[line, error](lines), o.pick) {
		if err != nil {
			return nil, err
		}
		if barren++; problem != nil && !seen[problem.Position.Canonical().Key()] {
			seen[problem.Position.Canonical().Key()], barren = true, 0
			s.Problems = append(s.Problems, *problem)
		}
		if o.Progress != nil {
			o.Progress(int64(len(s.Problems)), int64(o.Count))
		}
		if len(s.Problems) >= o.Count || len(o.Games) == 0 && barren == barrenGames {
			break
		}
	}
	if len(s.Problems) == 0 {
		return nil, errors.New("the games hold no critical position of this kind that could be proved")
	}
	return s, nil
}

func (o MakeOptions) recordedLines(yield func(line, error) bool) {
	for g, err := range o.Games.Games() {
		var l line
		if err == nil {
			l.seed = rng.Derive(o.Seed, uint64(g.ID))
			for ply, p := range g.Positions() {
				if ply >= g.OpeningPlies {
					l.positions = append(l.positions, p)
				}
			}
		}
		if !yield(l, err) {
			return
		}
	}
}

func (o MakeOptions) openingLines(yield func(line, error) bool) {
	book, err := openings.Generate(openings.Options{Kind: openings.Varied, Pool: openings.Test, Rules: o.Rules, Seed: o.Seed})
	if err != nil {
		yield(line{}, err)
		return
	}
	n := uint64(0)
	for opening := range book.Endless() {
		if n++; !yield(line{rng.Derive(o.Seed, n), []game.Position{opening.Position()}}, nil) {
			return
		}
	}
}

// counter picks moves by plain minimax of material, which no tuning of the bots changes.
type counter struct{ *alphabeta.Searcher }

func newCounter() counter {
	return counter{alphabeta.New(alphabeta.Options{Weights: eval.Plain(), Exact: true, HashBytes: 64 << 10})}
}

// best returns the first of the moves that does best with this many plies searched after it.
func (c counter) best(ctx context.Context, p game.Position, moves []game.Move, plies int) game.Move {
	scores := make([]eval.Score, len(moves))
	for i, m := range moves {
		scores[i] = c.Search(ctx, p.Play(m), alphabeta.Limits{Depth: plies}).Score
	}
	return moves[slices.Index(scores, slices.Min(scores))]
}

// playOut plays from p by a short search of material, choosing at random among equal moves.
func (o MakeOptions) playOut(ctx context.Context, p game.Position, dice *rand.Rand) (positions []game.Position) {
	const plies = 3
	player := newCounter()
	for moves := p.Moves(); len(moves) > 0 && p.PieceCount() >= o.MinPieces; moves = p.Moves() {
		positions = append(positions, p)
		dice.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		p = p.Play(player.best(ctx, p, moves, plies))
	}
	return positions
}

// pick returns a problem from a game, or nil.
func (o MakeOptions) pick(ctx context.Context, pr *solver.Prover, l line) *Problem {
	source := rng.Source(l.seed)
	dice := rand.New(&source)
	if len(o.Games) == 0 {
		l.positions = o.playOut(ctx, l.positions[0], dice)
	}
	candidates := slices.DeleteFunc(l.positions, func(p game.Position) bool {
		return p.PieceCount() < o.MinPieces || p.PieceCount() > o.MaxPieces || len(p.Moves()) < 3
	})
	dice.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	for _, p := range candidates[:min(triesPerGame, len(candidates))] {
		if problem := o.problemAt(ctx, pr, p); problem != nil && o.isSubtle(ctx, problem) {
			return problem
		}
	}
	return nil
}

func (o MakeOptions) problemAt(ctx context.Context, pr *solver.Prover, p game.Position) *Problem {
	value := pr.Solve(ctx, p, o.Pool.Limits).Value
	if value < solver.Draw {
		return nil
	}
	// A winner must still be able to win, and otherwise the opponent must not.
	problem, moves, attacker := &Problem{Position: p, Value: value}, p.Moves(), p.Side()
	if value == solver.Draw {
		attacker = attacker.Opponent()
	}
	for _, m := range moves {
		wins, proved := pr.CanWin(ctx, p.Play(m), attacker, o.Pool.Limits)
		if wins == (value == solver.Win) {
			problem.Right = append(problem.Right, m)
		}
		if !proved || 2*len(problem.Right) >= len(moves) {
			return nil
		}
	}
	return problem
}

func (o MakeOptions) isSubtle(ctx context.Context, problem *Problem) bool {
	if o.Subtle == 0 {
		return true
	}
	wrongFirst := append(slices.DeleteFunc(problem.Position.Moves(), problem.isRight), problem.Right...)
	return !problem.isRight(newCounter().best(ctx, problem.Position, wrongFirst, o.Subtle))
}
