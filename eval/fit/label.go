package fit

import (
	"math"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/regression"
	"alquerque/internal/rng"
	"alquerque/solver"
)

// labeller turns games into samples.
type labeller struct {
	options Options
	survey  *survey
	kept    float64 // the share of positions to use

	random    rng.Source
	positions []game.Position
	moves     []game.Move
	samples   []sample
}

// label mends g's scores, and returns its samples in a slice that the next call overwrites. It walks
// back from the result. An exact value replaces what followed it, and a search
// score replaces a share of that, as in TD(λ) with λ = 1 - Scores (Sutton, 1988).
func (l *labeller) label(g *datasets.Game) []sample {
	l.survey.reversed.Mend(g)
	l.random = rng.Source(rng.Derive(l.options.Seed, uint64(g.ID)))
	l.positions, l.samples = l.positions[:0], l.samples[:0]
	for _, p := range g.Positions() {
		l.positions = append(l.positions, p)
	}
	expected, trusted := g.Result.Score(g.Final().Side()), true
	for ply := len(g.Moves) - 1; ply >= g.OpeningPlies; ply-- {
		p := l.positions[ply]
		expected = 1 - expected
		perScore := l.survey.logitPerScore[g.Player(p.Side())]
		switch value, _ := l.options.Tables.Probe(p); {
		case value != solver.Unknown:
			expected, trusted = worth(value), true
			l.addNearby(p)
		case perScore == 0 || len(g.Searches) == 0:
		case !g.Searches[ply].Scored:
			trusted = false // the bot explored, so what followed says nothing of p
		default:
			score, share := eval.Score(g.Searches[ply].Score), l.options.Scores
			if !trusted || score.Decisive() {
				share = 1
			}
			expected, trusted = expected+share*(regression.Logistic(perScore*float64(score))-expected), true
		}
		if trusted {
			l.add(p, expected)
		}
	}
	return l.samples
}

func (l *labeller) add(p game.Position, expected float64) {
	if isQuiet(p) && (l.kept >= 1 || l.random.Float64() < l.kept) {
		l.samples = append(l.samples, newSample(p, expected))
	}
}

// addNearby adds positions like those at the leaves of a search from p. Games
// seldom show them, because good players avoid most.
func (l *labeller) addNearby(from game.Position) {
	const longestWalk, otherCountOneIn = 8, 8
	if isEasy := from.PieceCount() < l.options.Tables.Pieces()-2; isEasy || !isQuiet(from) {
		return
	}
	for range l.options.Nearby {
		p := from.WithQuiet(l.random.IntN(from.Quiet()/4 + 1))
		for plies := 1 + l.random.IntN(longestWalk); plies > 0 || p.Jumpers() != 0; plies-- {
			if l.moves = p.AppendMoves(l.moves[:0]); len(l.moves) == 0 {
				break
			}
			p = p.Play(l.moves[l.random.IntN(len(l.moves))])
		}
		if l.random.IntN(otherCountOneIn) == 0 {
			p = p.WithQuiet(l.random.IntN(p.Rules().Limit()))
		}
		if value, _ := l.options.Tables.Probe(p); value != solver.Unknown {
			l.add(p, worth(value))
		}
	}
}

func worth(value solver.Value) float64 { return float64(value-solver.Loss) / 2 }

// sample is a quiet position, turned so that the mover heads up, and the result
// that the mover should expect.
type sample struct {
	own, other game.Points
	target     uint16 // out of certain
	stepsLeft  uint8
	// opensGroup marks the first sample of an opening's games. Samples of one group
	// are not independent evidence.
	opensGroup bool
}

// certain is even, so that a draw is exactly half of it.
const certain = math.MaxUint16 - 1

func newSample(p game.Position, expected float64) sample {
	if p.Side() == game.White {
		p = p.SwapColours()
	}
	return sample{own: p.Mover(), other: p.Other(), target: uint16(expected*certain + 0.5), stepsLeft: uint8(p.StepsLeft())}
}

func (s sample) expected() float64 { return float64(s.target) / certain }

func (s sample) position() game.Position {
	return game.Rules{QuietLimit: game.MaxQuietLimit}.Position(s.own, s.other, game.Black, game.MaxQuietLimit-int(s.stepsLeft))
}

// asPlayed returns the position under the usual quiet limit, if that can hold it.
func (s sample) asPlayed() game.Position {
	rules := game.Rules{QuietLimit: max(game.DefaultQuietLimit, int(s.stepsLeft))}
	return rules.Position(s.own, s.other, game.Black, rules.Limit()-int(s.stepsLeft))
}

// isQuiet reports whether the evaluation is meant for p.
func isQuiet(p game.Position) bool { return p.StepsLeft() > 0 && p.Jumpers() == 0 && p.CanMove() }
