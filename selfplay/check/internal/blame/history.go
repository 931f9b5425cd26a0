package blame

import (
	"slices"

	"alquerque/game"
	"alquerque/selfplay/check/internal/questions"
)

// ofHistory returns the rules that a bot must know to follow a list of moves, and to go on from it.
func (h *Habits) ofHistory(f Fault) []string {
	rules := []string{"position-moves"}
	add := func(rule string, needed bool) {
		if needed {
			rules = append(rules, rule)
		}
	}
	add("start-position", f.Start == game.Start())
	seen, cameFrom := map[uint64]bool{}, map[game.Point]game.Point{}
	noteReturn := func(p game.Position, m game.Move) {
		origin, moved := cameFrom[m.From()]
		add("step-return", moved && origin == m.To() && !m.IsCapture() && !f.HasMove())
		add("repetition", seen[p.Play(m).Key()] && !f.HasMove())
	}
	p, steps := f.Start, f.Start.Quiet()
	for _, m := range f.Moves {
		rules = append(rules, h.needs(p.Side(), m.Path(), 0)...)
		add("no-promotion", questions.OnFarRank(p.Side(), m.To()))
		if seen[p.Key()] = true; m.IsCapture() {
			add("capture-removes", true)
			for _, other := range p.Moves() {
				add("capture-path", other != m && p.Play(other) == p.Play(m))
				add("capture-choice", other.From() != m.From() || other.Taken().Count() > m.Taken().Count())
			}
		} else {
			steps++
		}
		noteReturn(p, m)
		cameFrom[m.To()], p = m.From(), p.Play(m)
	}
	for _, m := range p.Moves() {
		noteReturn(p, m)
	}
	if !f.HasMove() {
		add("quiet-limit", steps >= manySteps)
		add("quiet-count", p.Quiet() >= manySteps)
		add("quiet-reset", steps >= manySteps && steps > p.Quiet())
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// NearEndings names the ways to lose that a short search meets from a position.
func NearEndings(p game.Position) (rules []string) {
	var search func(p game.Position, plies int)
	search = func(p game.Position, plies int) {
		if _, ending := p.Outcome(); ending != "" && !slices.Contains(rules, string(ending)) {
			rules = append(rules, string(ending))
		}
		if plies > 0 {
			for _, m := range p.Moves() {
				search(p.Play(m), plies-1)
			}
		}
	}
	search(p, 4)
	return rules
}
