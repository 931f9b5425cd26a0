package strategy

import (
	"context"
	"fmt"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/summary"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

// DrawKinds divides the draws by the quiet limit by what was true after their last capture.
type DrawKinds struct {
	// Dead: nobody had a win, nor would have with a fresh count.
	Dead tally.Estimate `json:"dead"`
	// ThrownAway: a side had a win, and made a move that no fresh count would mend.
	ThrownAway tally.Estimate `json:"thrown_away"`
	// CutOff: there was a win, but too few steps left for it.
	CutOff tally.Estimate `json:"cut_off"`
}

type drawKind int

const (
	dead drawKind = iota
	thrownAway
	cutOff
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

func judgeDraw(ctx context.Context, oracle *solver.Oracle, g *datasets.Game) (drawVerdict, bool) {
	var positions []game.Position
	for _, p := range g.Positions() {
		positions = append(positions, p)
	}
	positions = append(positions, g.Final())
	end := len(g.Moves)
	first := min(end, max(g.OpeningPlies, end-positions[end].Quiet()))
	// Players who see the limit coming may hang pieces in the last quarter, so a
	// win that shows only there says nothing.
	found, tested := drawVerdict{kind: dead}, positions[max(first, end-g.Start.Rules().Limit()/4)]
	for ply := end - 1; ply >= first && found.kind == dead; ply-- {
		switch oracle.Value(ctx, positions[ply]) {
		case solver.Unknown:
			return found, false
		case solver.Win:
			found, tested = drawVerdict{thrownAway, ply}, positions[ply+1]
		}
	}
	// After the last winner's move, only a loss for the other side is the same win.
	fresh := oracle.Value(ctx, tested.WithQuiet(0))
	if fresh == solver.Loss || fresh == solver.Win && found.kind == dead {
		found.kind = cutOff
	}
	return found, fresh != solver.Unknown
}

func summariseDraws(verdicts []verdict[*datasets.Game, drawVerdict]) (draws Strata[DrawKinds]) {
	for _, which := range strata {
		var shares [cutOff + 1]tally.Mean
		for _, v := range verdicts {
			for kind := range shares {
				if v.stratum == which && v.solved {
					shares[kind].Count(v.unit, v.answer.kind == drawKind(kind))
				}
			}
		}
		*draws.of(which) = DrawKinds{shares[dead].Share(), shares[thrownAway].Share(), shares[cutOff].Share()}
	}
	return draws
}

func drawFinding(draws Strata[DrawKinds], solving Solving, section string) (page.Finding, bool) {
	which, ok := solving.trusted(solving.Draws, draws.Tables.Dead, draws.Beyond.Dead)
	kinds := draws.of(which)
	var claim string
	switch {
	case kinds.Dead.ClearSign(0.5) > 0:
		claim = "Most draws are dead draws."
	case kinds.ThrownAway.Low > 0.2:
		claim = "Many draws are wins thrown away."
	case kinds.CutOff.Low > 0.2:
		claim = "Many draws are wins cut off by the limit."
	}
	return page.Finding{Claim: claim, Section: section, Evidence: fmt.Sprintf(
		"Of %s with %s left, %s were dead (%s), %s were wins thrown away (%s) and %s were cut off by the limit.",
		format.Plural(kinds.Dead.N, "solved draw"), solving.span(which, 0), kinds.Dead.Percent(), kinds.Dead.Range(),
		kinds.ThrownAway.Percent(), kinds.ThrownAway.Range(), kinds.CutOff.Percent())}, ok && claim != ""
}

// concludeDraws continues the summary's section on the quiet limit.
func concludeDraws(_ stage, e *evidence) part {
	draws, title := summariseDraws(e.draws), summary.QuietTitle(e.rules.Limit())
	return part{draws, page.Section{Title: title, Blocks: drawBlocks(draws, e.solving)}, ifSupported(drawFinding(draws, e.solving, title))}
}

func drawBlocks(draws Strata[DrawKinds], solving Solving) []page.Block {
	table := page.Table{Head: []string{"Pieces left", "Draws", "Solved", "Dead", "Thrown away", "Cut off"}}
	for _, which := range strata {
		if kinds, coverage := draws.of(which), solving.Draws.of(which); coverage.Arose > 0 {
			table.Add(solving.spanCell(which, 0), format.Count(coverage.Arose), solvedCell(coverage.Solved, coverage.Tried),
				kinds.Dead.Cell(), kinds.ThrownAway.Cell(), kinds.CutOff.Cell())
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []page.Block{page.Heading("Were the draws dead?"), prose.Text("draws", nil), table}
}
