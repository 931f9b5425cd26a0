package strategy

import (
	"cmp"
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/summary"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

// Draws is about the games that the quiet limit ended.
type Draws struct {
	Strata[DrawKinds]
	// WonEarlier is the share of a sample in which a side is proved to have had a win before the
	// last capture, and after the first ten plies and the given opening. It is a lower bound.
	WonEarlier tally.Estimate `json:"won_earlier_at_least"`
}

// DrawKinds divides the draws by the quiet limit by what was true after their last capture.
type DrawKinds struct {
	// Dead: nobody could force a win at any time.
	Dead tally.Estimate `json:"dead"`
	// ThrownAway: a side had a win, and made a move that no fresh count would mend.
	ThrownAway tally.Estimate `json:"thrown_away"`
	// TooSlow: a side had a win, and made a move that left too few steps for it.
	TooSlow tally.Estimate `json:"too_slow"`
}

type drawKind int

const (
	dead drawKind = iota
	thrownAway
	tooSlow
)

// drawVerdict gives, for a win thrown away, the last ply at which a side had it.
type drawVerdict struct {
	kind drawKind
	ply  int
}

func (c *Collector) addDraw(r *record) {
	if r.Ending != game.QuietLimit {
		return
	}
	if into := &c.draws[c.reach.stratum(r.positions[len(r.Moves)])]; into.wants(r.hash) {
		into.add(r.hash, r.unit, detach(r.Game))
	}
}

// judgeDraw goes back to the last position, since the last capture, that was won for the side to move.
func judgeDraw(ctx context.Context, oracle *solver.Oracle, g *datasets.Game) (drawVerdict, bool) {
	var positions []game.Position
	for _, p := range g.Positions() {
		positions = append(positions, p)
	}
	end := len(g.Moves)
	for ply, first := end-1, max(g.OpeningPlies, end-g.Final().Quiet()); ply >= first; ply-- {
		switch oracle.Value(ctx, positions[ply]) {
		case solver.Unknown:
			return drawVerdict{}, false
		case solver.Win:
			fresh := oracle.Value(ctx, g.After(ply+1).WithQuiet(0))
			if fresh == solver.Loss {
				return drawVerdict{tooSlow, ply}, true
			}
			return drawVerdict{thrownAway, ply}, fresh != solver.Unknown
		}
	}
	return drawVerdict{kind: dead}, true
}

func summariseDraws(verdicts []verdict[*datasets.Game, drawVerdict]) (draws Strata[DrawKinds]) {
	for _, which := range strata {
		var shares [tooSlow + 1]tally.Mean
		for _, v := range verdicts {
			for kind := range shares {
				if v.stratum == which && v.solved {
					shares[kind].Count(v.unit, v.answer.kind == drawKind(kind))
				}
			}
		}
		*draws.of(which) = DrawKinds{shares[dead].Share(), shares[thrownAway].Share(), shares[tooSlow].Share()}
	}
	return draws
}

func drawFinding(draws Draws, solving Solving, section string) (view.Finding, bool) {
	which, ok := solving.trusted(solving.Draws, draws.Tables.Dead, draws.Beyond.Dead)
	facts := struct {
		*DrawKinds
		Span    string
		Earlier tally.Estimate
		Sampled bool
	}{draws.of(which), solving.span(which, 0), draws.WonEarlier, solving.Draws.of(which).isSample()}
	var claim string
	switch {
	case facts.Dead.ClearSign(0.5) > 0:
		claim = prose.Fill("dead draws", facts)
	case facts.ThrownAway.Low > 0.2:
		claim = prose.Fill("spoilt draws", facts)
	case facts.TooSlow.Low > 0.2:
		claim = prose.Fill("slow draws", facts)
	}
	return newFinding(claim, "draws", facts, section), ok && claim != ""
}

// drawCollector samples draws of any material, to look at their earlier play.
type drawCollector struct{ games sample[*datasets.Game] }

func (c *drawCollector) add(r *record, _ reach) {
	if r.Ending == game.QuietLimit && c.games.wants(r.hash) {
		c.games.add(r.hash, r.unit, detach(r.Game))
	}
}

func (c *drawCollector) wonEarlier(s stage) tally.Estimate {
	c.games.trim()
	verdicts := make([]verdict[*datasets.Game, bool], len(c.games.entries))
	s.each(len(verdicts), false, func(proving context.Context, oracle *solver.Oracle, i int) {
		verdicts[i].entry = c.games.entries[i]
		verdicts[i].answer = wasWonEarlier(proving, oracle, verdicts[i].item)
	})
	slices.SortStableFunc(verdicts, func(a, b verdict[*datasets.Game, bool]) int { return cmp.Compare(a.unit.Serial, b.unit.Serial) })
	var won tally.Mean
	for _, v := range verdicts {
		won.Count(v.unit, v.answer)
	}
	return won.Share()
}

// wasWonEarlier goes back from the last capture. After a position that is too hard it only
// looks values up, since earlier ones are harder.
func wasWonEarlier(ctx context.Context, oracle *solver.Oracle, g *datasets.Game) bool {
	// Every game from the start begins as a win, so the first plies say nothing.
	const nodes, firstPlies = 20_000, 10
	ctx, stopProving := context.WithCancel(ctx)
	defer stopProving()
	for ply := len(g.Moves) - g.Final().Quiet() - 1; ply >= max(g.OpeningPlies, firstPlies); ply-- {
		switch oracle.Within(solver.Limits{Nodes: nodes}).Value(ctx, g.After(ply)) {
		case solver.Win, solver.Loss:
			return true
		case solver.Unknown:
			stopProving()
		}
	}
	return false
}

// conclude continues the summary's section on the quiet limit.
func (c *drawCollector) conclude(s stage, e *evidence) part {
	draws, title := Draws{summariseDraws(e.draws), c.wonEarlier(s)}, summary.QuietTitle(e.rules.Limit())
	return part{draws, view.Section{Title: title, Blocks: drawBlocks(draws, e.solving)}, ifSupported(drawFinding(draws, e.solving, title))}
}

func drawBlocks(draws Draws, solving Solving) []view.Block {
	table := view.Table{Caption: "After the last capture", Head: []string{"Pieces left", "Draws", "Solved", "No win", "Win thrown away", "Win too slow"}}
	for _, which := range strata {
		if kinds, coverage := draws.of(which), solving.Draws.of(which); coverage.Arose > 0 {
			if !coverage.representative() {
				kinds = &DrawKinds{}
			}
			table.Add(solving.spanCell(which, 0), format.Count(coverage.Arose), solvedCell(coverage.Solved, coverage.Tried),
				kinds.Dead.Cell(), kinds.ThrownAway.Cell(), kinds.TooSlow.Cell())
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []view.Block{view.Heading("Could the draws have been won?"), prose.Text("draws", nil), table,
		prose.Text("earlier wins", draws.WonEarlier), view.Method{prose.Text("draws method", nil)}}
}
