package check

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

var findTables = flag.String("tables", "", "a folder with tables of 7 pieces or more, to save -find from building them")
var find = flag.String("find", "", `write positions.txt anew: "all", "legal", "depth", or the names of trials with commas`)

const fileHead = `# Written by: go test ./selfplay/check -run TestFindPositions -find all
# set;FEN;moves played from it;goal;moves that reach the goal;other checks whose bugs could show here
`

func TestFindPositions(t *testing.T) {
	if *find == "" {
		t.Skip("this takes minutes, and runs only with -find")
	}
	wanted := func(name string) bool { return *find == "all" || slices.Contains(strings.Split(*find, ","), name) }
	sets := maps.Clone(questions())
	defer writePositions(t, sets)
	if wanted("legal") {
		maps.DeleteFunc(sets, func(name string, _ []question) bool { return !strings.Contains(name, "/") })
		maps.Copy(sets, findLegalSets())
	}
	finder := newTrialFinder(t)
	for _, plies := range []int{2, 3} {
		if wanted("depth") {
			sets[depthSet(plies)] = finder.findDepthControls(t, plies)
		}
	}
	for _, plan := range trialPlans {
		if wanted(plan.name) {
			sets[plan.name+"/test"], sets[plan.name+"/control"] = finder.find(t, plan)
		}
	}
}

func writePositions(t *testing.T, sets map[string][]question) {
	text := []byte(fileHead)
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		for _, q := range sets[name] {
			goal := ""
			if q.wins {
				goal = "win"
			} else if q.right != nil {
				goal = "draw"
			}
			text = fmt.Appendf(text, "%s;%v;%s;%s;%s;%s\n", name, q.Start,
				strings.Join(spell(q.Moves), " "), goal, strings.Join(spell(q.right), " "), strings.Join(q.causes, " "))
		}
	}
	testkit.Check(t, atomicfile.Write("positions.txt", text))
}

func newRandom(seed uint64) *rand.Rand { return rand.New(new(rng.Source(seed))) }

// scatter returns a position with so many pieces of the mover and of the opponent.
func scatter(random *rand.Rand, own, enemy, quiet int) game.Position {
	var pieces [2]game.Points
	side := game.Side(random.IntN(2))
	for placed := 0; placed < own+enemy; {
		if at := game.PointAt(random.IntN(5), random.IntN(5)).Set(); (pieces[0]|pieces[1])&at == 0 {
			if placed++; placed <= own {
				pieces[side] |= at
			} else {
				pieces[side.Opponent()] |= at
			}
		}
	}
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], side, quiet)
}

// replay returns the question at the end of some moves, unless one is illegal or the game is over.
func replay(start game.Position, moves []game.Move) (question, bool) {
	q := question{Turn: bot.At(start)}
	for _, m := range moves {
		if !q.Position.Legal(m) {
			return q, false
		}
		q = q.after(m)
	}
	result, _ := q.Position.Outcome()
	return q, result == game.Unfinished && start.Other() != 0
}

// shrink takes pieces away for as long as the question keeps a property.
func shrink(q question, keeps func(question) bool) question {
	p := q.Start
	for at := range (game.Board &^ p.Empty()).All() {
		fewer := game.Rules{}.Position(p.Pieces(game.Black)&^at.Set(), p.Pieces(game.White)&^at.Set(), p.Side(), p.Quiet())
		if smaller, ok := replay(fewer, q.Moves); ok && keeps(smaller) {
			return shrink(smaller, keeps)
		}
	}
	return q
}

// shows reports whether a bot with the bug may answer with no legal move.
func shows(q question, with bug, strict bool) bool {
	b, choices := follow(q, with, strict)
	return len(choices) == 0 || slices.ContainsFunc(choices, func(m move) bool {
		_, ok := b.asLegal(m, q.Position)
		return !ok
	})
}

// causesIn lists the other checks whose bugs can show in a question.
func causesIn(q question, name string) (causes []string) {
	for b := startMirrored; b < bugCount; b++ {
		if breaks[b] != name && !slices.Contains(causes, breaks[b]) && shows(q, b, true) {
			causes = append(causes, breaks[b])
		}
	}
	return causes
}

func smallestFirst(a, b question) int {
	return cmp.Or(cmp.Compare(a.Start.PieceCount(), b.Start.PieceCount()), cmp.Compare(len(a.Moves), len(b.Moves)), cmp.Compare(len(a.causes), len(b.causes)))
}

func findLegalSets() map[string][]question {
	sets := findForcedMoves()
	for b := ranksReversed; b < failsOnFullBoard; b++ {
		sets[breaks[b]] = slices.Concat(sets[breaks[b]], findTempting(b), findTold(b))
	}
	// Every game begins with one of these, and the other checks need no such full board.
	start := question{Turn: bot.At(game.Start())}
	sets["start-position"] = []question{start}
	for _, m := range game.Start().Moves() {
		sets["start-position"] = append(sets["start-position"], start.after(m))
	}
	for name, set := range sets {
		seen := map[string]bool{}
		set = slices.DeleteFunc(set, func(q question) bool {
			repeated := seen[q.command()]
			seen[q.command()] = true
			return repeated
		})
		for i, q := range set {
			set[i].causes = causesIn(q, name)
		}
		if name == "position-fen" { // these would show another rule, and not the FEN
			set = slices.DeleteFunc(set, func(q question) bool { return slices.Contains(q.causes, "capture-far-rank") })
		}
		slices.SortStableFunc(set, smallestFirst)
		sets[name] = set
	}
	return sets
}

// findForcedMoves makes each step and each hop the only legal move, for each side,
// so that one missing line is noticed.
func findForcedMoves() map[string][]question {
	type key struct {
		game.Side
		game.Move
	}
	random, best, hits := newRandom(1), map[key]question{}, map[key]int{}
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
		q := shrink(question{Turn: bot.At(p)}, func(q question) bool { return slices.Equal(q.Position.Moves(), moves) })
		if old, ok := best[k]; !ok || smallestFirst(q, old) < 0 {
			best[k] = q
		}
	}
	sets := map[string][]question{}
	for _, q := range slices.SortedFunc(maps.Values(best), func(a, b question) int { return cmp.Compare(a.Start.Key(), b.Start.Key()) }) {
		name, m := "step-diagonal", q.Position.Moves()[0]
		switch {
		case m.IsCapture() && m.From().Rank() == 4*int(q.Position.Side().Opponent()):
			name = "capture-far-rank"
		case m.IsCapture():
			name = "capture-directions"
		case m.From().Rank() == m.To().Rank():
			name = "step-sideways"
		case m.From().File() == m.To().File():
			name = "step-forward"
		}
		sets[name] = append(sets[name], q)
	}
	return sets
}

// sample returns a random question of the kind that a bug needs, at least so many moves into its game.
func sample(random *rand.Rand, b bug, plies int) (question, bool) {
	own, enemy, quiet := 1+random.IntN(3), 1+random.IntN(3), 0
	if random.IntN(2) == 0 {
		enemy += random.IntN(8)
	}
	switch b {
	case movesIgnored, victimsStay:
		plies = 1 + random.IntN(2)
	case promotes:
		plies = 2
	case limit39:
		quiet = 39
	case noReset:
		quiet, plies = 39, 2
	case thirdTimeEnds, repeatIllegal:
		plies = 4
	}
	if plies == 1 {
		own, enemy = own+random.IntN(2), enemy+1
	}
	q := question{Turn: bot.At(scatter(random, own, enemy, quiet))}
	for moves := q.Position.Moves(); len(moves) > 0 && len(q.Moves) < plies; moves = q.Position.Moves() {
		q = q.after(moves[random.IntN(len(moves))])
	}
	if breaks[b] == "repetition" {
		q.Moves = slices.Repeat(q.Moves, 2+random.IntN(7))
	}
	return replay(q.Start, q.Moves)
}

// choose returns the best few of the small questions that have a property.
func choose(b bug, plies, count int, has func(question) bool, worth func(question) float64) []question {
	const candidates = 60
	tries := 4000
	if slices.Contains([]bug{hopsTwice, mergesPaths, writesOnlyEnds, originOccupied, promotes, repeatIllegal, noReset}, b) {
		tries = 100_000 // these seldom show
	}
	random, worths := newRandom(uint64(b)), map[string]float64{}
	var found []question
	for i := 0; i < tries && len(found) < candidates; i++ {
		q, ok := sample(random, b, plies)
		if !ok || !has(q) {
			continue
		}
		if q.Start.PieceCount() > 4 || i%2 == 0 {
			q = shrink(q, has)
		}
		if _, seen := worths[q.command()]; !seen {
			// A position in which no other bug shows names the rule best.
			worths[q.command()] = worth(q) - 0.15*float64(q.Start.PieceCount()) - 0.1*float64(len(causesIn(q, breaks[b])))
			found = append(found, q)
		}
	}
	slices.SortStableFunc(found, func(a, b question) int { return cmp.Compare(worths[b.command()], worths[a.command()]) })
	var chosen []question
	for _, side := range []game.Side{game.Black, game.White} {
		mine := slices.DeleteFunc(slices.Clone(found), func(q question) bool { return q.Position.Side() != side })
		chosen = append(chosen, mine[:min(count/2, len(mine))]...)
	}
	return chosen
}

// findTempting returns questions in which searches with the bug most often give an illegal move, or none.
func findTempting(b bug) []question {
	styles := []style{material(1), material(2), material(3), material(4)}
	return choose(b, 0, 12, func(q question) bool { return shows(q, b, false) }, func(q question) float64 {
		return 2 * meanMissRate(styles, q, b)
	})
}

// findTold returns questions whose last move a bot with the bug does not know.
func findTold(b bug) []question {
	if b <= whiteFirst {
		return nil
	}
	told := choose(b, 1, 4, func(q question) bool { return shows(q, b, true) && !shows(q, b, false) }, func(question) float64 { return 0 })
	if b == mergesPaths { // a bot may keep either path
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

func meanMissRate(styles []style, q question, with bug) (mean float64) {
	for _, s := range styles {
		mean += s.missRate(q, with) / float64(len(styles))
	}
	return mean
}
