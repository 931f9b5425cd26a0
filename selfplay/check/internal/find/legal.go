package main

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
)

func smallestFirst(a, b questions.Question) int {
	return cmp.Or(cmp.Compare(a.Start.PieceCount(), b.Start.PieceCount()), cmp.Compare(len(a.Moves), len(b.Moves)))
}

func findLegalSets() map[string][]questions.Question {
	sets := findForcedMoves()
	sets["position-fen"], sets["score-side"] = findOpen(), findLopsided()
	for b := model.MovesIgnored; b < model.FailsOnFullBoard; b++ {
		sets[model.Breaks[b]] = slices.Concat(sets[model.Breaks[b]], findTempting(b), findTold(b))
	}
	// Every game begins with one of these, and the other checks need no such full board.
	start := questions.Question{Turn: bot.At(game.Start())}
	sets["start-position"] = []questions.Question{start}
	for _, m := range game.Start().Moves() {
		sets["start-position"] = append(sets["start-position"], start.After(m))
	}
	for name, set := range sets {
		seen := map[string]bool{}
		set = slices.DeleteFunc(set, func(q questions.Question) bool {
			repeated := seen[q.Command()]
			seen[q.Command()] = true
			return repeated
		})
		slices.SortStableFunc(set, smallestFirst)
		sets[name] = set
	}
	return sets
}

// findForcedMoves makes each step and each hop the only legal move, for each side,
// so that one missing line is noticed.
func findForcedMoves() map[string][]questions.Question {
	type key struct {
		game.Side
		game.Move
	}
	random, best, hits := newRandom(1), map[key]questions.Question{}, map[key]int{}
	for i := range 1_500_000 {
		p := scatter(random, 1, 1+i%game.MaxPieces, 0)
		moves := p.Moves()
		if len(moves) != 1 || moves[0].Taken().Count() > 1 {
			continue
		}
		k := key{p.Side(), moves[0]}
		if hits[k]++; hits[k] > 20 {
			continue
		}
		q := shrink(questions.Question{Turn: bot.At(p)}, func(q questions.Question) bool { return slices.Equal(q.Position.Moves(), moves) })
		if old, ok := best[k]; !ok || smallestFirst(q, old) < 0 {
			best[k] = q
		}
	}
	sets := map[string][]questions.Question{}
	for _, q := range slices.SortedFunc(maps.Values(best), func(a, b questions.Question) int { return cmp.Compare(a.Start.Key(), b.Start.Key()) }) {
		m := q.Position.Moves()[0]
		name := questions.RuleOf(q.Position.Side(), m.From(), m.To())
		sets[name] = append(sets[name], q)
	}
	return sets
}

// findOpen returns positions of every size with steps of all three kinds. A bot that has read one finds a move in it, whatever else it lacks.
func findOpen() (found []questions.Question) {
	for random := newRandom(2); len(found) < 20; {
		size := max(1, len(found)/2-1)
		p := scatter(random, size, size, 0)
		if p.Side() == game.Side(len(found)%2) && questions.HasEveryStep(p) {
			found = append(found, questions.Question{Turn: bot.At(p)})
		}
	}
	return found
}

// findLopsided returns boards on which Black is far ahead and wins soon, whoever is to move. Each side has a choice of steps.
func findLopsided() (found []questions.Question) {
	for random := newRandom(3); len(found) < 16; {
		p := scatter(random, 5, 1, 0)
		other := questions.OtherToMove(p)
		if p.Side() == game.Black && p.Jumpers()|other.Jumpers() == 0 && min(len(p.Moves()), len(other.Moves())) > 1 &&
			endsWithin(p, 3, true) && endsWithin(other, 4, false) {
			found = append(found, questions.Question{Turn: bot.At(p)})
		}
	}
	return found
}

// sample returns a random question of the kind that a bug needs, at least so many moves into its game.
func sample(random *rand.Rand, b model.Bug, plies int) (questions.Question, bool) {
	own, enemy, quiet := 1+random.IntN(3), 1+random.IntN(3), 0
	if random.IntN(2) == 0 {
		enemy += random.IntN(8)
	}
	switch b {
	case model.MovesIgnored, model.VictimsStay:
		plies = 1 + random.IntN(2)
	case model.Promotes:
		plies = 2
	case model.NoStepBack:
		plies += 2
	case model.Limit39:
		quiet = 39
	case model.NoReset:
		quiet, plies = 39, 2
	case model.ThirdTimeEnds, model.RepeatIllegal:
		plies = 4
	}
	if plies == 1 {
		own, enemy = own+random.IntN(2), enemy+1
	}
	q := questions.Question{Turn: bot.At(scatter(random, own, enemy, quiet))}
	for moves := q.Position.Moves(); len(moves) > 0 && len(q.Moves) < plies; moves = q.Position.Moves() {
		q = q.After(moves[random.IntN(len(moves))])
	}
	if model.Breaks[b] == "repetition" {
		q.Moves = slices.Repeat(q.Moves, 2+random.IntN(7))
	}
	return replay(q.Start, q.Moves)
}

// choose returns the best few of the small questions that have a property.
func choose(b model.Bug, plies, count int, has func(questions.Question) bool, worth func(questions.Question) float64) []questions.Question {
	const candidates = 60
	tries := 4000
	if slices.Contains([]model.Bug{model.HopsTwice, model.MergesPaths, model.WritesOnlyEnds, model.OriginOccupied, model.Promotes, model.NoStepBack, model.RepeatIllegal, model.NoReset}, b) {
		tries = 100_000 // these seldom show
	}
	random, worths := newRandom(uint64(b)), map[string]float64{}
	var found []questions.Question
	for i := 0; i < tries && len(found) < candidates; i++ {
		q, ok := sample(random, b, plies)
		if !ok || !has(q) {
			continue
		}
		if q.Start.PieceCount() > 4 || i%2 == 0 {
			q = shrink(q, has)
		}
		if _, seen := worths[q.Command()]; !seen {
			// A position in which no other bug shows names the rule best.
			worths[q.Command()] = worth(q) - 0.15*float64(q.Start.PieceCount()) - 0.1*float64(model.OthersShown(q, model.Breaks[b]))
			found = append(found, q)
		}
	}
	slices.SortStableFunc(found, func(a, b questions.Question) int { return cmp.Compare(worths[b.Command()], worths[a.Command()]) })
	var chosen []questions.Question
	for _, side := range []game.Side{game.Black, game.White} {
		mine := slices.DeleteFunc(slices.Clone(found), func(q questions.Question) bool { return q.Position.Side() != side })
		chosen = append(chosen, mine[:min(count/2, len(mine))]...)
	}
	return chosen
}

// findTempting returns questions in which searches with the bug most often give an illegal move, or none.
func findTempting(b model.Bug) []questions.Question {
	styles := []model.Style{model.Material(1), model.Material(2), model.Material(3), model.Material(4)}
	return choose(b, 0, 12, func(q questions.Question) bool { return model.Shows(q, b, false) }, func(q questions.Question) float64 {
		return 2 * meanMissRate(styles, q, b)
	})
}

// findTold returns questions whose last move a bot with the bug does not know.
func findTold(b model.Bug) []questions.Question {
	if b <= model.WhiteFirst {
		return nil
	}
	told := choose(b, 1, 4, func(q questions.Question) bool { return model.Shows(q, b, true) && !model.Shows(q, b, false) }, func(questions.Question) float64 { return 0 })
	if b == model.MergesPaths { // a bot may keep either path
		for _, q := range told {
			for _, m := range q.Start.Moves() {
				if other, ok := replay(q.Start, []game.Move{m}); ok && other.Position == q.Position {
					told = append(told, other)
				}
			}
		}
	}
	return told
}

func meanMissRate(styles []model.Style, q questions.Question, with model.Bug) (mean float64) {
	for _, s := range styles {
		mean += s.MissRate(q, with) / float64(len(styles))
	}
	return mean
}
