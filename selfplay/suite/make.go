package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"alquerque/alphabeta"
	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/selfplay/grade"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

// DefaultCount is the number of problems that Make collects, unless it is given another.
const DefaultCount = 500

// MakeOptions says which positions to collect. The zero value takes positions of
// any size, which is slow without tables and limits.
type MakeOptions struct {
	// Oracle says how values are proved.
	Oracle solver.OracleOptions
	// Games is where to look. If it is empty, games are played under Rules.
	Games datasets.Set
	Rules game.Rules
	Seed  uint64
	// Count is the number of problems wanted; zero means DefaultCount.
	Count int
	// MinPieces and MaxPieces bound the pieces of both sides together; zero sets no bound.
	MinPieces, MaxPieces int
	// Subtle, unless zero, keeps only positions in which some wrong move does as
	// well as every right one in material, with this many plies searched after it.
	Subtle int
	// Theme, unless empty, keeps only problems of that theme.
	Theme Theme
	// Progress, if set, is told the problems found and the number wanted.
	Progress progress.Func
}

// Work estimates the proofs that [Make] needs.
func (o MakeOptions) Work() solver.Work {
	count := cmp.Or(o.Count, DefaultCount)
	return o.Oracle.SearchWork(min(count, cmp.Or(o.Games.Len(), count)), cmp.Or(o.MaxPieces, 2*game.MaxPieces))
}

const (
	// triesPerGame bounds the work on a game that has no critical position.
	triesPerGame = 8
	// maxIdleGames in a row without a new problem end the playing of games.
	maxIdleGames = 5000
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
	o.Count, o.MaxPieces = cmp.Or(o.Count, DefaultCount), cmp.Or(o.MaxPieces, 2*game.MaxPieces)
	if o.MinPieces > o.MaxPieces {
		return nil, fmt.Errorf("no position has from %d to %d pieces", o.MinPieces, o.MaxPieces)
	}
	if err := o.Theme.validate(); err != nil {
		return nil, err
	}
	if least := grade.Phases()[0].MinPieces; o.Theme == Opening {
		if o.MinPieces = max(o.MinPieces, least); o.MaxPieces < least {
			return nil, fmt.Errorf("the theme %s needs positions of %d pieces or more, and at most %d are allowed", Opening, least, o.MaxPieces)
		}
	}
	lines := o.openingLines
	if len(o.Games) > 0 {
		o.Rules, lines = o.Games[0].Settings.Rules, o.recordedLines
	}
	s, seen, idleGames := &Suite{Rules: o.Rules}, map[uint64]bool{}, 0
	for problem, err := range solver.Map(ctx, o.Oracle, lines, o.pick) {
		if err != nil {
			return nil, err
		}
		idleGames++
		if problem != nil && !seen[problem.Position.Canonical().Key()] {
			seen[problem.Position.Canonical().Key()], idleGames = true, 0
			s.Problems = append(s.Problems, *problem)
		}
		o.Progress.Report("positions", int64(len(s.Problems)), int64(o.Count))
		if len(s.Problems) >= o.Count || len(o.Games) == 0 && idleGames == maxIdleGames {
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
		n++
		if !yield(line{rng.Derive(o.Seed, n), []game.Position{opening.Position()}}, nil) {
			return
		}
	}
}

// newMaterialSearch returns a plain minimax of material, which no tuning of the bots changes.
func newMaterialSearch() *alphabeta.Searcher {
	return alphabeta.New(alphabeta.Options{Weights: eval.Plain(), Exact: true, HashBytes: 64 << 10})
}

// bestMove returns the first of the moves that does best with this many plies searched after it.
func bestMove(ctx context.Context, s *alphabeta.Searcher, p game.Position, moves []game.Move, plies int) game.Move {
	scores := make([]eval.Score, len(moves))
	for i, m := range moves {
		scores[i] = s.Search(ctx, p.Play(m), alphabeta.Limits{Depth: plies}).Score
	}
	return moves[slices.Index(scores, slices.Min(scores))]
}

// playOut plays from p by a short search of material, choosing at random among equal moves.
func (o MakeOptions) playOut(ctx context.Context, p game.Position, random *rand.Rand) (positions []game.Position) {
	const plies = 3
	player := newMaterialSearch()
	for moves := p.Moves(); len(moves) > 0 && p.PieceCount() >= o.MinPieces; moves = p.Moves() {
		positions = append(positions, p)
		random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		p = p.Play(bestMove(ctx, player, p, moves, plies))
	}
	return positions
}

// openAtRandom plays random moves from the start, since most generated openings end with too few pieces.
func (o MakeOptions) openAtRandom(random *rand.Rand) (positions []game.Position) {
	p := o.Rules.Start()
	for moves := p.Moves(); len(moves) > 0 && p.PieceCount() >= o.MinPieces; moves = p.Moves() {
		positions = append(positions, p)
		p = p.Play(moves[random.IntN(len(moves))])
	}
	return positions
}

// pick returns a problem from a game, or nil.
func (o MakeOptions) pick(ctx context.Context, oracle *solver.Oracle, l line) *Problem {
	source := rng.Source(l.seed)
	random := rand.New(&source)
	if len(o.Games) == 0 && o.Theme == Opening {
		l.positions = o.openAtRandom(random)
	} else if len(o.Games) == 0 {
		l.positions = o.playOut(ctx, l.positions[0], random)
	}
	if len(o.Games) == 0 && o.Theme == QuietLimit {
		// Few games come near the limit while there is still something to play for.
		for i, p := range l.positions {
			l.positions[i] = p.WithQuiet(max(0, o.Rules.Limit()-2-random.IntN(nearLimitSteps-1)))
		}
	}
	candidates := slices.DeleteFunc(l.positions, func(p game.Position) bool {
		return p.PieceCount() < o.MinPieces || p.PieceCount() > o.MaxPieces || !o.isCritical(1, len(p.Moves())) || !o.Theme.fits(p, p.Moves())
	})
	random.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	for _, p := range candidates[:min(triesPerGame, len(candidates))] {
		if problem := o.problemAt(ctx, oracle, p); problem != nil && o.showsTheme(ctx, oracle, problem) && o.isSubtle(ctx, problem) {
			return problem
		}
	}
	return nil
}

// isCritical reports whether so few of the moves are right. Most choices of
// capture are between two, so for that theme half is few enough.
func (o MakeOptions) isCritical(right, moves int) bool {
	return 2*right < moves || 2*right == moves && o.Theme == CaptureChoice
}

// showsTheme also asks, near the limit, that the count changes which moves are right.
func (o MakeOptions) showsTheme(ctx context.Context, oracle *solver.Oracle, problem *Problem) bool {
	if o.Theme != QuietLimit {
		return problem.has(o.Theme)
	}
	early := problem.Position.WithQuiet(0)
	value := oracle.Value(ctx, early)
	return value == solver.Loss || value != solver.Unknown && !slices.Equal(oracle.RightMoves(ctx, early, value), problem.Right)
}

// problemAt returns nil unless p is proved critical.
func (o MakeOptions) problemAt(ctx context.Context, oracle *solver.Oracle, p game.Position) *Problem {
	value := oracle.Value(ctx, p)
	if value < solver.Draw {
		return nil
	}
	problem, moves := &Problem{Position: p, Value: value}, p.Moves()
	for _, m := range moves {
		keeps, settled := oracle.Keeps(ctx, p, value, m)
		if keeps {
			problem.Right = append(problem.Right, m)
		}
		if !settled || !o.isCritical(len(problem.Right), len(moves)) {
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
	return !problem.isRight(bestMove(ctx, newMaterialSearch(), problem.Position, wrongFirst, o.Subtle))
}
