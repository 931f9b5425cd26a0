package check

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"alquerque/game"
	"alquerque/internal/testtables"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

const fewestTests, mostTests, controlCount = 24, 40, 60

// kind is a family of positions in which some moves reach a goal and others do not.
type kind struct {
	quiet int
	// captures says that the moves are captures, and equal that they all take as many pieces.
	captures, equal bool
	// saves makes the goal to avoid a loss, and not to win.
	saves bool
	// plies bounds the way to the end of the game: after a right move if the goal is to
	// win, else after every wrong one. If it is zero, material shows the right moves.
	plies int
	// played gives the quiet steps as a list of moves, and not in the FEN.
	played bool
	// blocks makes the game end with an opponent who has pieces, but no move.
	blocks bool
}

type trialPlan struct {
	name     string
	bugs     []bug
	tests    kind
	controls []kind
}

var (
	endingBySteps   = []kind{{plies: 3}}
	endingByCapture = []kind{{plies: 3, captures: true, equal: true}}
)

var trialPlans = []trialPlan{
	{"shorter", []bug{longestOnly, longestOfEachPiece}, kind{captures: true, plies: 3}, endingByCapture},
	{"last-piece", []bug{noPiecesDraws, noMovesDraws}, kind{captures: true, plies: 1}, []kind{{captures: true}}},
	{"block", []bug{blockedDraws, noMovesDraws, blockedEvaluated}, kind{plies: 1, blocks: true}, []kind{{}}},
	{"limit-late", []bug{limit80, limit41}, kind{quiet: 38, plies: 3}, endingBySteps},
	{"limit-lure", []bug{limit80, limit41}, kind{quiet: 38}, []kind{{quiet: 38}, {plies: 3}}},
	{"count-moves", []bug{movesUncounted, onlyBlackCounted}, kind{quiet: 38, played: true}, []kind{{quiet: 38, played: true}, {plies: 3}}},
	{"reset", []bug{noReset}, kind{quiet: 39, captures: true, equal: true, plies: 3}, endingByCapture},
	{"draw-not-loss", []bug{limitLoses}, kind{quiet: 38, saves: true, plies: 2}, endingBySteps},
	{"draw-not-win", []bug{limitWins}, kind{quiet: 38, plies: 3}, endingBySteps},
	{"draw-ahead", []bug{drawEvaluated}, kind{quiet: 38}, []kind{{}, {plies: 3}}},
	{"draw-behind", []bug{drawEvaluated}, kind{quiet: 38, saves: true}, []kind{{}, {plies: 3}}},
	{"last-step", []bug{limitBeforeBlock}, kind{quiet: 39, plies: 1, blocks: true}, endingBySteps},
}

// ordinary are the searches that must get every question of a trial right, and
// that its tests must catch if they have the bug.
var ordinary = []style{
	material(4),
	material(3).with(func(s *style) { s.SeesLeafEndings = true }),
	material(5).with(func(s *style) { s.Advance = 8 }),
	material(4).with(func(s *style) { s.Deepens, s.Quiescence, s.SeesLeafEndings = true, true, true }),
	material(6).with(func(s *style) { s.AnyWin = true }),
}

var trained = style{Depth: 4, Trained: true, Quiescence: true, SeesLeafEndings: true}

// endsWithin reports whether the mover wins, or else loses, within so many plies.
func endsWithin(p game.Position, plies int, wins bool) bool {
	if result, _ := p.Outcome(); result != game.Unfinished || plies == 0 {
		return !wins && result == p.Side().Opponent().Wins()
	}
	var scratch [32]game.Move
	for _, m := range p.AppendMoves(scratch[:0]) {
		if endsWithin(p.Play(m), plies-1, !wins) == wins {
			return wins
		}
	}
	return !wins
}

// rightMoves returns the moves that reach the goal, given a way to value positions.
func rightMoves(p game.Position, wins bool, value func(game.Position) solver.Value) []game.Move {
	return slices.DeleteFunc(p.Moves(), func(m game.Move) bool {
		after := value(p.Play(m))
		return after == solver.Win || wins && after != solver.Loss
	})
}

// fits reports whether a question, whose right moves are known, is of this kind.
func (k kind) fits(q question) bool {
	p, moves := q.Position, q.Position.Moves()
	if len(q.right) == 0 || len(q.right) == len(moves) || p.Quiet() != k.quiet || moves[0].IsCapture() != k.captures || q.wins == k.saves {
		return false
	}
	for _, m := range moves {
		if k.equal && m.Taken().Count() != moves[0].Taken().Count() {
			return false
		}
		if k.saves && k.plies > 0 && !slices.Contains(q.right, m) && !endsWithin(p.Play(m), k.plies-1, true) {
			return false
		}
	}
	return k.saves || endsWithin(p, cmp.Or(k.plies, 3), true) == (k.plies > 0)
}

type trialFinder struct {
	tables func() *solver.Tables
	// Trials share their candidates for controls, and each style's miss rate in them.
	pools map[kind][]question
	rates map[game.Position][]float64
}

func newTrialFinder(t *testing.T) trialFinder {
	open := func() *solver.Tables {
		if *findTables != "" {
			return testtables.Open(t, *findTables, game.Rules{})
		}
		return testtables.Build(t, 7)
	}
	return trialFinder{sync.OnceValue(open), map[kind][]question{}, map[game.Position][]float64{}}
}

func (f trialFinder) value(p game.Position) solver.Value {
	value, _ := f.tables().Probe(p)
	return value
}

// collect returns questions of a kind that suit, some of each size from the smallest up.
func (f trialFinder) collect(k kind, perSize int, suits func(question) bool) (found []question) {
	const tries = 500_000
	random, seen := newRandom(uint64(k.quiet)), map[uint64]bool{}
	for size := 3; size <= 7; size++ {
		for i, wanted := 0, len(found)+perSize; i < tries && len(found) < wanted; i++ {
			own := 1 + random.IntN(size-1)
			p := scatter(random, own, size-own, k.quiet)
			if k.blocks && len(found) > 0 && i%20 == 0 {
				p = vary(random, found[random.IntN(len(found))].Position, size)
			} else if k.blocks {
				p = strand(random, p)
			}
			if (p.Jumpers() != 0) != k.captures || (k.plies == 1 || k.blocks) && !endsWithin(p, k.plies, true) {
				continue
			}
			if !k.saves && f.value(p) != solver.Win || seen[p.Canonical().Key()] {
				continue
			}
			seen[p.Canonical().Key()] = true
			q := question{Turn: bot.At(p), wins: !k.saves, right: rightMoves(p, !k.saves, f.value)}
			if !k.fits(q) || material(4).missRate(q, none) > 0 || k.played && !withHistory(random, &q) {
				continue
			}
			if suits(q) && !anyMisses(ordinary, q, none) && trained.missRate(q, none) == 0 {
				found = append(found, q)
			}
		}
	}
	return found
}

// strand moves all but one of the opponent's pieces to their far rank, where they make no steps.
func strand(random *rand.Rand, p game.Position) game.Position {
	pieces, enemy := [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}, p.Side().Opponent()
	for at := range (p.Other() &^ p.Other().First().Set()).All() {
		if to := game.PointAt(random.IntN(5), 4*int(p.Side())).Set(); (pieces[0]|pieces[1])&to == 0 {
			pieces[enemy] ^= at.Set() | to
		}
	}
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], p.Side(), p.Quiet())
}

// vary moves two pieces of a rare position, and adds one if it has fewer than size.
func vary(random *rand.Rand, p game.Position, size int) game.Position {
	pick := func(set game.Points) game.Points { return slices.Collect(set.All())[random.IntN(set.Count())].Set() }
	pieces := [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}
	for range 2 {
		side := random.IntN(2)
		pieces[side] ^= pick(pieces[side]) | pick(game.Board&^(pieces[0]|pieces[1]))
	}
	if p.PieceCount() < size {
		pieces[random.IntN(2)] |= pick(game.Board &^ (pieces[0] | pieces[1]))
	}
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], p.Side(), p.Quiet())
}

func anyMisses(styles []style, q question, with bug) bool {
	return slices.ContainsFunc(styles, func(s style) bool { return s.missRate(q, with) > 0 })
}

// withHistory gives a question the quiet steps that led to it, without a repetition.
func withHistory(random *rand.Rand, q *question) bool {
	budget, seen := 300, map[uint64]bool{}
	var back func(p game.Position, later []game.Move) bool
	back = func(p game.Position, later []game.Move) bool {
		if budget--; p.Quiet() == 0 {
			q.Start, q.Moves = p, later
			return true
		}
		seen[p.Key()] = true
		mover, landed := p.Side().Opponent(), slices.Collect(p.Other().All())
		random.Shuffle(len(landed), func(i, j int) { landed[i], landed[j] = landed[j], landed[i] })
		// Sideways steps come first, since a piece has few ranks to go back.
		for _, sideways := range []bool{true, false} {
			for _, to := range landed {
				for from := range (to.Neighbours() & p.Empty()).All() {
					pieces := [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}
					pieces[mover] ^= from.Set() | to.Set()
					before := game.Rules{}.Position(pieces[game.Black], pieces[game.White], mover, p.Quiet()-1)
					var m game.Move
					if (from.Rank() == to.Rank()) != sideways || budget < 0 || seen[before.Key()] ||
						m.UnmarshalText([]byte(from.String()+"-"+to.String())) != nil || !before.Legal(m) {
						continue
					}
					if back(before, append([]game.Move{m}, later...)) {
						return true
					}
				}
			}
		}
		return false
	}
	for _, m := range q.Position.Moves() {
		seen[q.Position.Play(m).Key()] = true
	}
	return back(q.Position, nil)
}

func (f trialFinder) find(t *testing.T, plan trialPlan) (tests, controls []question) {
	worth := map[game.Position]float64{}
	tests = f.collect(plan.tests, 30, func(q question) bool {
		if slices.ContainsFunc(plan.bugs, func(b bug) bool { return material(4).missRate(q, b) < 0.5 }) {
			return false
		}
		// A bot that scores the draw by material must not be told that its limit is wrong.
		if plan.tests.plies == 0 && plan.bugs[0] != drawEvaluated && anyMisses(ordinary[:2], q, drawEvaluated) {
			return false
		}
		for _, b := range plan.bugs {
			worth[q.Position] += meanMissRate(ordinary, q, b)/float64(len(plan.bugs)) - 0.03*float64(q.Position.PieceCount())/float64(len(plan.bugs))
		}
		return true
	})
	var pool []question
	for _, k := range plan.controls {
		if f.pools[k] == nil {
			// Near the limit, a control has the same right moves as far from it.
			f.pools[k] = f.collect(k, 75, func(q question) bool {
				return slices.Equal(q.right, rightMoves(q.Position.WithQuiet(0), q.wins, f.value))
			})
		}
		pool = append(pool, f.pools[k]...)
	}
	pool = slices.DeleteFunc(pool, func(q question) bool {
		// A bug of the limit cannot show in a short search from a count of zero.
		return (q.Position.Quiet() > 0 || plan.bugs[0] < limit80) && slices.ContainsFunc(plan.bugs, func(b bug) bool { return anyMisses(ordinary, q, b) })
	})
	if len(tests) < fewestTests || len(pool) < controlCount {
		t.Errorf("%s: found only %d tests and %d controls", plan.name, len(tests), len(pool))
		return tests, pool
	}
	slices.SortStableFunc(tests, func(a, b question) int { return cmp.Compare(worth[b.Position], worth[a.Position]) })
	t.Logf("%s: choosing from %d tests and %d controls", plan.name, len(tests), len(pool))
	tests = tests[:min(mostTests, len(tests))]
	slices.SortStableFunc(tests, smallestFirst)
	return tests, f.chooseControls(plan, tests, pool)
}

// chooseControls picks controls that are missed by the bots which the tests would
// misjudge: correct ones that miss tests, and ones with the bug that do not.
func (f trialFinder) chooseControls(plan trialPlan, tests, pool []question) []question {
	const styles, often = 120, 0.1
	for _, q := range pool {
		for seed := len(f.rates[q.Position]); seed < styles; seed++ {
			f.rates[q.Position] = append(f.rates[q.Position], randomStyle(uint64(seed)).missRate(q, none))
		}
	}
	var rates [][]float64 // by bot and control
	for seed := range uint64(styles) {
		s := randomStyle(seed)
		for _, b := range []bug{none, plan.bugs[0]} {
			missed := 0.0
			for _, q := range tests[:firstLook] {
				missed += s.missRate(q, b) / firstLook
			}
			if (missed > often) != (b == none) {
				continue
			}
			row := make([]float64, len(pool))
			for i, q := range pool {
				row[i] = f.rates[q.Position][seed]
			}
			rates = append(rates, row)
		}
	}
	return mostMissed(pool, rates)
}

// mostMissed picks controls so that every bot misses several. Rates holds a row for each bot.
func mostMissed(pool []question, rates [][]float64) (controls []question) {
	missed, taken := make([]float64, len(rates)), make([]bool, len(pool))
	for range controlCount {
		gains := make([]float64, len(pool))
		for j, row := range rates {
			need := math.Pow(0.7, missed[j])
			for i, rate := range row {
				if gains[i] += rate * need; taken[i] {
					gains[i] = -1
				}
			}
		}
		best := slices.Index(gains, slices.Max(gains))
		taken[best], controls = true, append(controls, pool[best])
		for j, row := range rates {
			missed[j] += row[best]
		}
	}
	return controls
}
