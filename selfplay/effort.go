package selfplay

import (
	"cmp"
	"fmt"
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
}

type meters []*meter

func newMeters(bots []bot.Spec) (all meters) {
	for _, spec := range bots {
		m := &meter{Effort: Effort{Bot: spec.Name()}}
		for key, value := range spec.Settings() {
			switch key { // a spec holds only values that parse
			case "movetime":
				m.moveTime, _ = time.ParseDuration(value)
			case "nodes":
				m.nodeLimit, _ = strconv.ParseInt(value, 10, 64)
			}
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
