package blame

import (
	"slices"

	"alquerque/game"
	"alquerque/selfplay/check/internal/questions"
)

// Hop is a single hop of one side. A step is kept in the same way.
type Hop struct {
	side     game.Side
	from, to game.Point
}

// Forced returns a position in which every move starts with this hop, and no step could be made in its place.
func (h Hop) Forced() game.Position {
	victim, _ := between(h.from, h.to)
	enemies := victim.Set()
	for next := range (h.from.Neighbours() &^ enemies).All() {
		if isBackward(h.side, h.from, next) || questions.OnFarRank(h.side, h.from) {
			continue
		}
		enemies |= next.Set()
		for behind := range next.Neighbours().All() {
			if over, ok := between(h.from, behind); ok && over == next {
				enemies |= behind.Set()
			}
		}
	}
	var pieces [2]game.Points
	pieces[h.side], pieces[h.side.Opponent()] = h.from.Set(), enemies
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], h.side, 0)
}

// Habits holds what a bot has shown that it can and cannot do. The zero value is ready.
type Habits struct {
	// plays tells of a step or a first hop whether the bot has played it, or found no move where it had to.
	plays map[Hop]bool
	// turns and returns say that it has played a chain that turns, and one that comes back to its origin.
	turns, returns bool
	// badSteps names the rules of steps that it has broken with no list of moves to mislead it.
	badSteps []string
}

// Played notes a move of the bot.
func (h *Habits) Played(p game.Position, m game.Move) {
	path := m.Path()
	// The referee takes two ends for a chain, so the bot may have meant a chain for a hop, or a long step for a chain.
	if _, inLine := between(m.From(), m.To()); endsOfChain(p, path) || inLine && len(path) > 2 {
		return
	}
	h.set(Hop{p.Side(), path[0], path[1]}, true)
	h.turns, h.returns = h.turns || Turns(m), h.returns || slices.Contains(path[1:], path[0])
}

// Tried notes an illegal move. Its first hop may still be a good one.
func (h *Habits) Tried(f Fault) {
	if len(f.Moves) == 0 && f.HasMove() && f.isStep() && f.brokenStepRule() != "" {
		h.badSteps = append(h.badSteps, f.brokenStepRule())
	}
	if path := f.path(); f.HasMove() && !f.mayBeOnlyEnds() && slices.Contains(firstHops(f.Position), Hop{f.Position.Side(), path[0], path[1]}) {
		h.set(Hop{f.Position.Side(), path[0], path[1]}, true)
	}
}

// Lacked notes that the bot found no move where it was forced to hop.
func (h *Habits) Lacked(hop Hop) { h.set(hop, false) }

// Knows reports whether the bot has played a hop.
func (h *Habits) Knows(hop Hop) bool { return h.plays[hop] }

// Lacks reports whether the bot has failed to play a hop where it had nothing else.
func (h *Habits) Lacks(hop Hop) bool {
	plays, asked := h.plays[hop]
	return asked && !plays
}

func (h *Habits) set(hop Hop, plays bool) {
	if h.plays == nil {
		h.plays = map[Hop]bool{}
	}
	h.plays[hop] = plays
}

// needs returns the rules that allow a path, leaving out what the bot has been seen to do.
// Its first points, up to the one at index start, are taken as known.
func (h *Habits) needs(side game.Side, path []game.Point, start int) (rules []string) {
	for i := start + 1; i < len(path); i++ {
		if !h.Knows(Hop{side, path[i-1], path[i]}) {
			rules = append(rules, questions.RuleOf(side, path[i-1], path[i]))
		}
		if i > 1 {
			rules = append(rules, "chain-continues")
		}
		if i > 1 && !h.turns && turnsAt(path, i-1) {
			rules = append(rules, "chain-turns")
		}
		if path[i] == path[0] && !h.returns {
			rules = append(rules, "chain-origin")
		}
	}
	// No capture from the far rank goes forward.
	if slices.Contains(rules, "capture-far-rank") {
		rules = append(rules, "capture-directions")
	}
	return rules
}

// Turns reports whether a move is a chain that changes its direction.
func Turns(m game.Move) bool {
	path := m.Path()
	for i := 1; i < len(path)-1; i++ {
		if turnsAt(path, i) {
			return true
		}
	}
	return false
}

func turnsAt(path []game.Point, i int) bool { return path[i-1]+path[i+1] != 2*path[i] }

func isBackward(side game.Side, from, to game.Point) bool {
	return side == game.Black && to.Rank() < from.Rank() || side == game.White && to.Rank() > from.Rank()
}

// between returns the point that a hop passes over, if a line allows the hop.
func between(from, to game.Point) (game.Point, bool) {
	var m game.Move
	if m.UnmarshalText([]byte(from.String()+"x"+to.String())) != nil || !m.IsCapture() {
		return 0, false
	}
	return m.Taken().First(), true
}

func firstHops(p game.Position) (hops []Hop) {
	for _, m := range p.AppendCaptures(nil) {
		if hop := (Hop{p.Side(), m.From(), m.Path()[1]}); !slices.Contains(hops, hop) {
			hops = append(hops, hop)
		}
	}
	return hops
}
