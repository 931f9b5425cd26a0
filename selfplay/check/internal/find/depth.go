package main

import (
	"fmt"
	"log"
	"slices"

	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
)

// depthPlan is a family of depth controls: positions of a kind that mislead a certain search.
type depthPlan struct {
	plies  int
	kind   kind
	misled model.Style
}

// bestOfDepth sees all that a search of so many plies can.
func bestOfDepth(plies int) model.Style {
	return model.Material(plies).With(func(s *model.Style) { s.Quiescence, s.SeesLeafEndings, s.Extends = true, true, true })
}

var depthPlans = []depthPlan{
	// These are won by material, so a bot that misjudges endings can solve them.
	{2, kind{}, bestOfDepth(1)},
	{3, kind{plies: 3, blocks: true}, bestOfDepth(2)},
	// An evaluation that counts moves likes a block without knowing that it ends the game. It does not like these sacrifices.
	{3, kind{plies: 3}, model.Material(3)},
	{3, kind{plies: 3}, model.Material(3).With(func(s *model.Style) { s.Extends = true })},
	{3, kind{plies: 3}, model.Style{Depth: 3, Extends: true, Trained: true, NoNetwork: true}},
}

func (plan depthPlan) misleads(q questions.Question) bool {
	return plan.misled.MissRate(q, model.None) >= 0.5
}

// findDepthControls picks positions that the ordinary searches solve, and that mislead
// shallower ones whatever their evaluation.
func (f trialFinder) findDepthControls(plies int) ([]questions.Question, error) {
	var pool []questions.Question
	for _, plan := range depthPlans {
		if plan.plies != plies {
			continue
		}
		pool = append(pool, f.collect(plan.kind, 100, func(q questions.Question) bool {
			return plan.misleads(q) && !slices.ContainsFunc(bugsJudgedAt(plies), func(b model.Bug) bool { return anyMisses(model.Ordinary, q, b) }) &&
				!slices.ContainsFunc(pool, func(o questions.Question) bool { return o.Position.Canonical() == q.Position.Canonical() })
		})...)
		log.Printf("%d plies: %d controls to choose from", plies, len(pool))
	}
	if len(pool) < controlCount {
		return nil, fmt.Errorf("found only %d controls of %d plies", len(pool), plies)
	}
	var rates [][]float64
	for seed := range uint64(1500) {
		if s := model.RandomStyle(seed); s.Depth < plies || s.Depth == plies && !s.SeesLeafEndings {
			row := make([]float64, len(pool))
			for i, q := range pool {
				row[i] = s.MissRate(q, model.None)
			}
			rates = append(rates, row)
		}
	}
	return mostMissed(pool, rates), nil
}

// bugsJudgedAt returns the bugs of the trials that use the depth controls of so many plies.
func bugsJudgedAt(plies int) (bugs []model.Bug) {
	for _, plan := range trialPlans {
		if questions.PliesOf(model.Breaks[plan.bugs[0]]) == plies {
			bugs = append(bugs, plan.bugs...)
		}
	}
	return bugs
}
