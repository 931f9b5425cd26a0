package strategy

import (
	"fmt"
	"math"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
)

// Findings returns the claims that the games support. drawSection is the title of
// the section that holds the DrawBlocks.
func (s *Strategy) Findings(drawSection string) (findings []page.Finding) {
	add := func(f page.Finding, supported bool) {
		if supported {
			findings = append(findings, f)
		}
	}
	add(s.Leads.finding())
	for i, m := range maxims {
		add(s.Advice[i].rule(m, s.Solving).finding())
	}
	add(s.Captures.finding(s.Solving))
	add(s.Sacrifices.finding())
	add(s.Openings.finding())
	add(s.drawFinding(drawSection))
	return findings
}

// Sections returns the sections on how to play.
func (s *Strategy) Sections() []page.Section {
	if s.Games == 0 {
		return nil
	}
	return []page.Section{
		s.Openings.section(s.Games), s.Points.section(), s.adviceSection(), s.Leads.section(),
		lessonSection(s.Lessons), puzzleSection(s.Puzzles),
	}
}

// Methods says how the figures came about, and what the solving covered.
func (s *Strategy) Methods() []page.Block {
	v := s.Solving
	table := page.Table{Caption: "What the solving covered", Head: []string{"Cases", "Arose", "Tried", "Solved", "Share solved"}}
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
	tables := "There were no endgame tables."
	if v.TablePieces > 0 {
		tables = fmt.Sprintf("Endgame tables gave the true value of positions with up to %d pieces.", v.TablePieces)
	}
	return append([]page.Block{
		page.Text(fmt.Sprintf("The strategy figures come from %s. A finding needs at least %d pairs of games, and a comparison must clear half as much again as its 95%% margin, because many are tried. They describe these players from these openings: others may do differently.",
			format.Plural(s.Games, "game"), tally.FewestPairs)),
		page.Text(fmt.Sprintf("%s Proofs for larger ones had %g seconds, and took a random sample; a choice that came up again counts once. Cases that proved too hard are left out, and are probably closer than the rest, so no finding rests on a sample of which over a fifth was too hard.", tables, v.Seconds)),
	}, unlessEmpty(table)...)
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

// answer shows a finding under its question.
func answer(f page.Finding, supported bool) page.Block {
	if !supported {
		f = page.Finding{Claim: "These games do not settle it."}
	}
	f.Section = ""
	return page.Findings{f}
}

func unlessEmpty(t page.Table) []page.Block {
	if len(t.Rows) == 0 {
		return nil
	}
	return []page.Block{t}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// signedCell writes a difference of scores in percentage points, above its interval.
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
