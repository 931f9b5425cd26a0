package strategy

import (
	"fmt"
	"math"
	"strings"

	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

// Methods says how the figures came about, and what the solving covered.
func (s *Strategy) Methods() []view.Block {
	v := s.solving
	table := view.Table{Caption: "What the solving covered", Head: []string{"Cases", "Arose", "Tried", "Solved", "Share solved"}}
	row := func(name string, c Coverage) {
		if c.Arose > 0 {
			table.Add(name, format.Count(c.Arose), format.Count(c.Tried), format.Count(c.Solved), format.Percent(float64(c.Solved)/float64(c.Arose)))
		}
	}
	row("Opening lines", v.Openings)
	for _, which := range strata {
		row("Choices of step\n"+v.span(which, v.MostPieces), *v.Steps.of(which))
		row("Choices of capture\n"+v.span(which, v.MostPieces), *v.Captures.of(which))
		row("Material leads\n"+v.span(which, 0), *v.Leads.of(which))
		row("Draws\n"+v.span(which, 0), *v.Draws.of(which))
	}
	counts := struct{ Games, FewestPairs int }{s.games, tally.FewestPairs}
	return append([]view.Block{prose.Text("evidence", counts), prose.Text("solving", v)}, unlessEmpty(table)...)
}

// span names the numbers of pieces in a stratum that ends at most, or nowhere if that is zero.
func (v Solving) span(which stratum, most int) string {
	switch {
	case which == inTables:
		return fmt.Sprintf("up to %d pieces", v.TablePieces)
	case most > 0:
		return fmt.Sprintf("%d to %d pieces", max(2, v.TablePieces+1), most)
	}
	return fmt.Sprintf("%d or more pieces", max(2, v.TablePieces+1))
}

// spanCell is span for a column that is headed "Pieces".
func (v Solving) spanCell(which stratum, most int) string {
	return strings.ReplaceAll(strings.TrimSuffix(v.span(which, most), " pieces"), " ", "\u00a0")
}

// trusted chooses the stratum to quote, by the amount of evidence alone, and says
// whether there is enough. More pieces say more about the game as a whole.
func (v Solving) trusted(coverage Strata[Coverage], tables, beyond tally.Estimate) (stratum, bool) {
	if coverage.Beyond.representative() && beyond.Pairs >= max(tally.FewestPairs, min(tables.Pairs, 10*tally.FewestPairs)) {
		return beyondTables, true
	}
	return inTables, tables.Pairs >= tally.FewestPairs
}

// answer shows a claim under its question. Its evidence stands among the findings.
func answer(f view.Finding, supported bool) view.Block {
	if !supported {
		f.Claim = "These games do not settle it."
	}
	return view.Findings{{Claim: f.Claim}}
}

func unlessEmpty(t view.Table) []view.Block {
	if len(t.Rows) == 0 {
		return nil
	}
	return []view.Block{t}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// signedCell writes a difference of scores per 100 games, above its interval.
func signedCell(e tally.Estimate) string {
	if e.N == 0 {
		return tally.Nothing
	}
	return fmt.Sprintf("%s\n%s to %s", format.Signed(100*e.Value, 1), format.Signed(100*e.Low, 1), format.Signed(100*e.High, 1))
}

// unsignedRange writes the size of a difference whose interval excludes zero.
func unsignedRange(e tally.Estimate) string {
	a, b := 100*math.Abs(e.Low), 100*math.Abs(e.High)
	return fmt.Sprintf("%.1f–%.1f", min(a, b), max(a, b))
}

func solvedCell(solved, tried int) string {
	if tried == 0 {
		return tally.Nothing
	}
	return fmt.Sprintf("%s\nof %s tried", format.Count(solved), format.Count(tried))
}
