package selfplay

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/selfplay/bot"
)

// Effort is what one bot spent on its moves.
type Effort struct {
	Bot   string `json:"bot"`
	Moves int64  `json:"moves"`
	// MeanSeconds and MostSeconds are for a move, as the referee timed them.
	MeanSeconds float64 `json:"seconds_per_move"`
	MostSeconds float64 `json:"most_seconds"`
	// MeanNodes is what the bot itself reported for a move.
	MeanNodes float64 `json:"nodes_per_move"`
	// TimeOverruns and NodeOverruns count the moves far past its movetime and its nodes.
	TimeOverruns int64 `json:"time_overruns"`
	NodeOverruns int64 `json:"node_overruns"`
	// Restarts counts the times that its engine hung or died between two games, which costs no game.
	Restarts int64 `json:"restarts"`
}

// A move overruns if it takes a quarter more than its limit, and this much besides:
// engines look at their limits only now and then, and a pipe takes time.
const (
	timeAllowance = 5 * time.Millisecond
	nodeAllowance = 4096
	// overrunShare of the moves may overrun without a warning, as on any busy machine.
	overrunShare = 0.02
)

// meter sums a bot's searches, and compares them with its limits, which may be zero.
type meter struct {
	Effort
	moveTime, time   time.Duration
	nodeLimit, nodes int64
	firstRestart     string
	// timeExcess and nodeExcess are how far its moves went past those limits.
	timeExcess, nodeExcess excess
}

// excess sums what moves spent beyond a limit, in units of that limit.
type excess struct{ limit, moves, sum, squares float64 }

func (e *excess) add(spent, limit float64) {
	if limit > 0 {
		over := max(0, spent/limit-1)
		e.limit, e.moves, e.sum, e.squares = limit, e.moves+1, e.sum+over, e.squares+over*over
	}
}

// beyond reports whether e's moves took a larger multiple of their limit than other's, by more
// than slack in the limit's unit, and whether that is too clear to come from a few hitches.
// If other has no such limit, the sides are unequal by design. Then wideSlack counts, and
// so does a lead in Elo that the overruns cannot explain.
func (e excess) beyond(other excess, slack, wideSlack, lead float64) (more, clearly bool) {
	// Twice the search is worth far less than eloPerDoubling to any bot that we have measured.
	const tolerance, wideTolerance, eloPerDoubling, standardErrors = 1.05, 1.25, 300, 4
	if e.moves == 0 {
		return false, false
	}
	allowed, variance := max(wideTolerance, math.Exp2(lead/eloPerDoubling))+wideSlack/e.limit, e.squares/(e.moves*e.moves)
	if other.moves > 0 {
		allowed = tolerance*(1+other.sum/other.moves) + slack/e.limit
		variance += other.squares / (other.moves * other.moves)
	}
	more = 1+e.sum/e.moves > allowed
	return more, more && e.sum/e.moves-other.sum/max(1, other.moves) > standardErrors*math.Sqrt(variance)
}

// overrunsMore names the limit that m overruns more than other does, if there is one.
func (m *meter) overrunsMore(other *meter, lead float64) (limit string, clearly bool) {
	const timeSlack, nodeSlack = 250 * time.Microsecond, 16
	if more, clearly := m.nodeExcess.beyond(other.nodeExcess, nodeSlack, nodeAllowance, lead); more {
		return fmt.Sprintf("nodes=%d", m.nodeLimit), clearly
	}
	if more, clearly := m.timeExcess.beyond(other.timeExcess, timeSlack.Seconds(), timeAllowance.Seconds(), lead); more {
		return fmt.Sprintf("movetime=%v", m.moveTime), clearly
	}
	return "", false
}

type meters []*meter

func newMeters(setup Setup) (all meters) {
	for i, spec := range setup.Bots {
		m := &meter{Effort: Effort{Bot: spec.Name()}}
		for key, value := range spec.Settings() {
			switch key { // a spec holds only values that parse
			case "movetime":
				m.moveTime, _ = time.ParseDuration(value)
			case "nodes":
				m.nodeLimit, _ = strconv.ParseInt(value, 10, 64)
			}
		}
		if spec.External() && m.moveTime == 0 && m.nodeLimit == 0 && spec.Value("depth") == "" && setup.Refereeing.clockOf(i) == (bot.Clock{}) {
			m.moveTime = bot.DefaultEngineTime
		}
		all = append(all, m)
	}
	return all
}

func (all meters) add(g *datasets.Game) {
	for _, m := range all {
		for side := range game.Side(2) {
			if g.Player(side) == m.Bot {
				m.add(g, side)
			}
		}
	}
}

func (m *meter) add(g *datasets.Game, side game.Side) {
	for _, restart := range g.Restarts() {
		if restart.Side == side {
			cause, _, _ := strings.Cut(restart.Note, "\n")
			m.Restarts++
			m.firstRestart = cmp.Or(m.firstRestart, fmt.Sprintf("game %d (%s): %s", g.ID, restart.Ending, cause))
		}
	}
	for ply := g.OpeningPlies; ply < len(g.Searches); ply++ {
		if (ply%2 == 0) != (side == g.Start.Side()) {
			continue
		}
		search := g.Searches[ply]
		m.Moves, m.time, m.nodes = m.Moves+1, m.time+search.Time, m.nodes+search.Nodes
		m.MostSeconds = max(m.MostSeconds, search.Time.Seconds())
		m.timeExcess.add(search.Time.Seconds(), m.moveTime.Seconds())
		m.nodeExcess.add(float64(search.Nodes), float64(m.nodeLimit))
		if m.moveTime > 0 && search.Time > m.moveTime+m.moveTime/4+timeAllowance {
			m.TimeOverruns++
		}
		if m.nodeLimit > 0 && search.Nodes > m.nodeLimit+m.nodeLimit/4+nodeAllowance {
			m.NodeOverruns++
		}
	}
}

func (m *meter) effort() Effort {
	e, moves := m.Effort, float64(max(1, m.Moves))
	e.MeanSeconds, e.MeanNodes = m.time.Seconds()/moves, float64(m.nodes)/moves
	return e
}

func (all meters) efforts() (efforts []Effort) {
	for _, m := range all {
		efforts = append(efforts, m.effort())
	}
	return efforts
}

func (all meters) warnings() (lines []string) {
	for _, m := range all {
		e, tolerated := m.effort(), int64(overrunShare*float64(m.Moves))
		if e.Restarts > 0 {
			lines = append(lines, fmt.Sprintf("%s stalled or died between games, and was restarted %s; first before %s",
				e.Bot, format.Plural(e.Restarts, "time"), m.firstRestart))
		}
		if e.TimeOverruns > tolerated {
			lines = append(lines, fmt.Sprintf("%s overran movetime=%v in %s of its %s: it took %.1f ms on average, and up to %.1f ms. "+
				"Either it ignores the limit or the machine is busy.",
				e.Bot, m.moveTime, format.Count(e.TimeOverruns), format.Plural(e.Moves, "move"), 1000*e.MeanSeconds, 1000*e.MostSeconds))
		}
		if e.NodeOverruns > tolerated {
			lines = append(lines, fmt.Sprintf("%s overran nodes=%d in %s of its %s: it reported %s on average.",
				e.Bot, m.nodeLimit, format.Count(e.NodeOverruns), format.Plural(e.Moves, "move"), format.Plural(int64(e.MeanNodes), "node")))
		}
	}
	return lines
}
