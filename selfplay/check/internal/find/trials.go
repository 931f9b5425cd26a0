package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"slices"

	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
	"alquerque/solver"
)

var trained = model.Style{Depth: 4, Trained: true, Quiescence: true, SeesLeafEndings: true}

type trialFinder struct {
	tables *solver.Tables
	// Trials share their candidates for controls, and each style's miss rate in them.
	pools map[kind][]questions.Question
	rates map[game.Position][]float64
}

func newTrialFinder(tables *solver.Tables) trialFinder {
	return trialFinder{tables, map[kind][]questions.Question{}, map[game.Position][]float64{}}
}

func (f trialFinder) value(p game.Position) solver.Value {
	value, _ := f.tables.Probe(p)
	return value
}

// collect returns questions of a kind that suit, some of each size from the smallest up.
func (f trialFinder) collect(k kind, perSize int, suits func(questions.Question) bool) (found []questions.Question) {
	const tries = 500_000
	random, seen := newRandom(uint64(k.quiet)), map[uint64]bool{}
	for size := 3; size <= mostPieces; size++ {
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
			q := questions.Question{Turn: bot.At(p), Wins: !k.saves, Right: rightMoves(p, !k.saves, f.value)}
			if !k.fits(q) || model.Material(4).MissRate(q, model.None) > 0 || k.played && !withHistory(random, &q) {
				continue
			}
			if suits(q) && !anyMisses(model.Ordinary, q, model.None) && trained.MissRate(q, model.None) == 0 {
				found = append(found, q)
			}
		}
	}
	return found
}

func anyMisses(styles []model.Style, q questions.Question, with model.Bug) bool {
	return slices.ContainsFunc(styles, func(s model.Style) bool { return s.MissRate(q, with) > 0 })
}

func (f trialFinder) find(plan trialPlan) (tests, controls []questions.Question, err error) {
	worth := map[game.Position]float64{}
	tests = f.collect(plan.tests, 30, func(q questions.Question) bool {
		if slices.ContainsFunc(plan.bugs, func(b model.Bug) bool { return model.Material(4).MissRate(q, b) < 0.5 }) {
			return false
		}
		// A bot that scores the draw by material must not be told that its limit is wrong.
		if plan.tests.plies == 0 && plan.bugs[0] != model.DrawEvaluated && anyMisses(model.Ordinary[:2], q, model.DrawEvaluated) {
			return false
		}
		// Nor must one that overlooks a block at the last step be told that it misjudges the draw.
		if plan.tests.saves && anyMisses(model.Ordinary[:2], q, model.LimitBeforeBlock) {
			return false
		}
		for _, b := range plan.bugs {
			worth[q.Position] += meanMissRate(model.Ordinary, q, b)/float64(len(plan.bugs)) - 0.03*float64(q.Position.PieceCount())/float64(len(plan.bugs))
		}
		return true
	})
	var pool []questions.Question
	for _, k := range plan.controls {
		if f.pools[k] == nil {
			// Near the limit, a control has the same right moves as far from it.
			f.pools[k] = f.collect(k, 75, func(q questions.Question) bool {
				return slices.Equal(q.Right, rightMoves(q.Position.WithQuiet(0), q.Wins, f.value))
			})
		}
		pool = append(pool, f.pools[k]...)
	}
	pool = slices.DeleteFunc(pool, func(q questions.Question) bool {
		// A bug of the limit cannot show in a short search from a count of zero.
		return (q.Position.Quiet() > 0 || plan.bugs[0] < model.Limit80) && slices.ContainsFunc(plan.bugs, func(b model.Bug) bool { return anyMisses(model.Ordinary, q, b) })
	})
	if len(tests) < fewestTests || len(pool) < controlCount {
		return nil, nil, fmt.Errorf("%s: found only %d tests and %d controls", plan.name, len(tests), len(pool))
	}
	slices.SortStableFunc(tests, func(a, b questions.Question) int { return cmp.Compare(worth[b.Position], worth[a.Position]) })
	log.Printf("%s: choosing from %d tests and %d controls", plan.name, len(tests), len(pool))
	tests = tests[:min(mostTests, len(tests))]
	slices.SortStableFunc(tests, smallestFirst)
	return tests, f.chooseControls(plan, tests, pool), nil
}

// chooseControls picks controls that are missed by the bots which the tests would
// misjudge: correct ones that miss tests, and ones with the bug that do not.
func (f trialFinder) chooseControls(plan trialPlan, tests, pool []questions.Question) []questions.Question {
	const styles, often = 120, 0.1
	for _, q := range pool {
		for seed := len(f.rates[q.Position]); seed < styles; seed++ {
			f.rates[q.Position] = append(f.rates[q.Position], model.RandomStyle(uint64(seed)).MissRate(q, model.None))
		}
	}
	var rates [][]float64 // by bot and control
	for seed := range uint64(styles) {
		s := model.RandomStyle(seed)
		for _, b := range []model.Bug{model.None, plan.bugs[0]} {
			missed := 0.0
			for _, q := range tests[:questions.FirstLook] {
				missed += s.MissRate(q, b) / questions.FirstLook
			}
			if (missed > often) != (b == model.None) {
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
func mostMissed(pool []questions.Question, rates [][]float64) (controls []questions.Question) {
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
