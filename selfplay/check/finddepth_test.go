package check

import (
	"slices"
	"testing"
)

// depthPlan is a family of depth controls: positions of a kind that mislead a certain search.
type depthPlan struct {
	plies  int
	kind   kind
	misled style
}

// bestOfDepth sees all that a search of so many plies can.
func bestOfDepth(plies int) style {
	return material(plies).with(func(s *style) { s.Quiescence, s.SeesLeafEndings, s.Extends = true, true, true })
}

var depthPlans = []depthPlan{
	// These are won by material, so a bot that misjudges endings can solve them.
	{2, kind{}, bestOfDepth(1)},
	{3, kind{plies: 3, blocks: true}, bestOfDepth(2)},
	// An evaluation that counts moves likes a block without knowing that it ends the game. It does not like these sacrifices.
	{3, kind{plies: 3}, material(3)},
	{3, kind{plies: 3}, material(3).with(func(s *style) { s.Extends = true })},
	{3, kind{plies: 3}, style{Depth: 3, Extends: true, Trained: true, NoNetwork: true}},
}

func (plan depthPlan) misleads(q question) bool { return plan.misled.missRate(q, none) >= 0.5 }

// findDepthControls picks positions that the ordinary searches solve, and that mislead
// shallower ones whatever their evaluation.
func (f trialFinder) findDepthControls(t *testing.T, plies int) []question {
	var pool []question
	for _, plan := range depthPlans {
		if plan.plies != plies {
			continue
		}
		pool = append(pool, f.collect(plan.kind, 100, func(q question) bool {
			return plan.misleads(q) && !slices.ContainsFunc(bugsJudgedAt(plies), func(b bug) bool { return anyMisses(ordinary, q, b) }) &&
				!slices.ContainsFunc(pool, func(o question) bool { return o.Position.Canonical() == q.Position.Canonical() })
		})...)
		t.Logf("%d plies: %d controls to choose from", plies, len(pool))
	}
	if len(pool) < controlCount {
		t.Errorf("found only %d controls of %d plies", len(pool), plies)
		return pool
	}
	var rates [][]float64
	for seed := range uint64(1500) {
		if s := randomStyle(seed); s.Depth < plies || s.Depth == plies && !s.SeesLeafEndings {
			row := make([]float64, len(pool))
			for i, q := range pool {
				row[i] = s.missRate(q, none)
			}
			rates = append(rates, row)
		}
	}
	return mostMissed(pool, rates)
}

// bugsJudgedAt returns the bugs of the trials that use the depth controls of so many plies.
func bugsJudgedAt(plies int) (bugs []bug) {
	for _, plan := range trialPlans {
		if slices.ContainsFunc(rules, func(r rule) bool { return r.plies() == plies && slices.Contains(r.trials, plan.name) }) {
			bugs = append(bugs, plan.bugs...)
		}
	}
	return bugs
}
