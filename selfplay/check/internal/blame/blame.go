// Package blame lists the rules that could be behind a wrong answer. It goes by the
// answer itself and by what the bot has played elsewhere, and not by who asked.
package blame

import (
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// Fault is an answer that is no legal move. If its turn has a list of moves, the
// bot is taken to get the same position right without them.
type Fault struct {
	bot.Turn
	// Text is what the bot wrote for a move, if anything.
	Text    string
	Crashed bool
}

// Suspects holds the names of rules, of which the bot breaks at least one.
type Suspects struct {
	// Likely holds those that this answer may be blamed on, and Possible those that only other answers can convict.
	Likely, Possible []string
}

// Has reports whether a rule could explain the answer.
func (s Suspects) Has(rule string) bool {
	return slices.Contains(s.Likely, rule) || slices.Contains(s.Possible, rule)
}

var falseCaptures = []string{"capture-enemy", "capture-landing"}

func only(rules ...string) Suspects { return Suspects{Likely: rules} }

// Path returns the points of a text that is written as a move, legal or not, and else nil.
func Path(text string) (path []game.Point) {
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-xX:", r) }) {
		at, err := game.ParsePoint(name)
		if err != nil {
			return nil
		}
		path = append(path, at)
	}
	if len(path) < 2 {
		return nil
	}
	return path
}

func (f Fault) path() []game.Point { return Path(f.Text) }

// HasMove reports whether the bot moved a piece of its own. Where it finds no move, it may write a blank one or an old one.
func (f Fault) HasMove() bool {
	path := f.path()
	return path != nil && f.Position.Mover().Has(path[0]) && (path[0] != path[1] || !strings.Contains(f.Text, "-"))
}

// Declined returns the hops that the bot should have chosen from, if it made a step instead.
func (f Fault) Declined() []Hop {
	if !f.HasMove() || !f.isStep() || f.brokenStepRule() != "" {
		return nil
	}
	return firstHops(f.Position)
}

// Suspects returns the rules that could explain a fault, in the light of all that the bot has played.
func (h *Habits) Suspects(f Fault) Suspects {
	s := h.ofAnswer(f)
	if slices.ContainsFunc(h.badSteps, func(rule string) bool { return slices.Contains(s.Likely, rule) }) && f.HasMove() {
		return s
	} else if len(f.Moves) > 0 {
		// A bot that sees a capture where there is none refuses the true move.
		all := Suspects{h.ofHistory(f), slices.Concat(s.Likely, s.Possible, falseCaptures)}
		if all.Has("no-promotion") && (s.Has("far-rank") || s.Has("step-backward")) {
			return Suspects{[]string{"no-promotion"}, slices.Concat(all.Likely, all.Possible)}
		}
		return all
	} else if f.Position == game.Start() {
		return Suspects{[]string{"start-position"}, slices.Concat(s.Likely, s.Possible)}
	}
	return s
}

func (h *Habits) ofAnswer(f Fault) Suspects {
	switch {
	case !f.HasMove():
		return only(h.ofMissingMove(f.Position)...)
	case !f.isStep():
		s := h.ofCapture(f)
		if len(f.path()) == 2 && strings.Contains(f.Text, "-") {
			s.Possible = append(s.Possible, "step-lines") // it may be a long step
		} else if len(f.path()) == 2 && f.Position.PieceCount() > 3 {
			s.Possible = append(s.Possible, "capture-path") // or the ends of a chain that is itself illegal
		}
		return s
	case f.brokenStepRule() != "":
		return only(f.brokenStepRule())
	}
	declined := f.Declined()
	if slices.ContainsFunc(declined, h.Knows) {
		return only("capture-compulsory")
	}
	var rules []string
	for _, hop := range declined {
		rules = append(rules, h.needs(hop.side, []game.Point{hop.from, hop.to}, 0)...)
	}
	if slices.ContainsFunc(declined, func(hop Hop) bool { return !h.Lacks(hop) }) {
		return Suspects{Possible: append(rules, "capture-compulsory")}
	}
	return only(rules...)
}

// manySteps is the least count of quiet steps at which a bot might think that the game is drawn.
const manySteps = 10

// ofMissingMove explains why a bot finds none of the moves of a position.
func (h *Habits) ofMissingMove(p game.Position) (rules []string) {
	for _, m := range p.Moves() {
		needs := h.needs(p.Side(), m.Path(), 0)
		if needs == nil {
			rules = nil
			break
		}
		rules = append(rules, needs...)
	}
	if p.Quiet() >= manySteps {
		rules = append(rules, "quiet-limit")
	}
	return rules
}

// isStep reports whether the bot meant a step. Some write their captures with a dash too.
func (f Fault) isStep() bool {
	path := f.path()
	victim, isHop := between(path[0], path[1])
	return len(path) == 2 && strings.Contains(f.Text, "-") && (!isHop || !f.Position.Other().Has(victim))
}

// brokenStepRule names what is wrong with a step in itself, whatever else could be played.
func (f Fault) brokenStepRule() string {
	switch p, path := f.Position, f.path(); {
	case !path[0].Neighbours().Has(path[1]):
		return "step-lines"
	case !p.Empty().Has(path[1]):
		return "step-empty"
	case questions.OnFarRank(p.Side(), path[0]):
		return "far-rank"
	case isBackward(p.Side(), path[0], path[1]):
		return "step-backward"
	}
	return ""
}

func (h *Habits) ofCapture(f Fault) Suspects {
	p, path := f.Position, f.path()
	if len(path) == 2 && slices.ContainsFunc(p.Moves(), func(m game.Move) bool { return m.From() == path[0] && m.To() == path[1] }) {
		return only("capture-path")
	} else if f.mayBeOnlyEnds() {
		return Suspects{Possible: append([]string{"capture-path", "capture-removes", "chain-continues"}, falseCaptures...)}
	}
	var taken game.Points
	for i, to := range path[1:] {
		switch victim, isHop := between(path[i], to); {
		case !isHop:
			return only("capture-landing")
		case taken.Has(victim):
			return only("capture-removes")
		case !p.Other().Has(victim):
			return only("capture-enemy")
		case !p.Empty().Has(to) && to != path[0]:
			return only("capture-landing")
		default:
			taken |= victim.Set()
		}
	}
	// The chain stops too soon. It is enough that the bot knows one way to go on.
	var rules []string
	for _, m := range p.Moves() {
		if whole := m.Path(); len(whole) > len(path) && slices.Equal(whole[:len(path)], path) {
			needs := h.needs(p.Side(), whole[:len(path)+1], len(path)-1)
			if len(needs) == 1 {
				return only(needs...)
			}
			rules = append(rules, needs...)
		}
	}
	return only(rules...)
}

// mayBeOnlyEnds reports whether a capture could be the two ends of a chain, which then hide what is wrong with it.
func (f Fault) mayBeOnlyEnds() bool {
	path := f.path()
	from, to, occupied := path[0], path[1], game.Board&^f.Position.Empty()
	victim, isHop := between(from, to)
	reachable := (from.File()+to.File())%2 == 0 && (from.Rank()+to.Rank())%2 == 0
	return endsOfChain(f.Position, path) || len(path) == 2 && reachable && !(isHop && occupied.Has(victim)) && (occupied&^from.Set()).Count() > 1
}

// endsOfChain reports whether a path is two points between which the mover can hop twice or more.
func endsOfChain(p game.Position, path []game.Point) bool {
	return len(path) == 2 && slices.ContainsFunc(p.AppendCaptures(nil), func(m game.Move) bool {
		return m.From() == path[0] && slices.Contains(m.Path()[2:], path[1])
	})
}
