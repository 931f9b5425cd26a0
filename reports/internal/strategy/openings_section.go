package strategy

import (
	"cmp"
	"fmt"
	"slices"

	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

const openingsTitle = "Openings"

// traps returns those whose good score is surest first.
func (o *Openings) traps() []*Line {
	traps := slices.DeleteFunc(o.all(), func(l *Line) bool { return !l.Trap })
	slices.SortStableFunc(traps, func(a, b *Line) int { return cmp.Compare(b.Score.Low, a.Score.Low) })
	return traps
}

func (o *Openings) describe(l *Line) string {
	return format.Notation(o.Start, 0, append(slices.Clip(l.path), l.Moves[0]))
}

func (o *Openings) finding() (page.Finding, bool) {
	traps := o.traps()
	if len(traps) == 0 {
		return page.Finding{}, false
	}
	trap := traps[0]
	return page.Finding{Claim: "An opening can score well and still lose.", Section: openingsTitle, Evidence: fmt.Sprintf(
		"After %s, %s scored %s in %s (%s), but is proved lost.",
		o.describe(trap), format.Side(trap.before.Side()), trap.Score.Percent(), format.Plural(trap.Score.N, "game"), trap.Score.Range()),
	}, trap.Score.Pairs >= tally.FewestPairs && trap.Score.Low >= 0.45
}

func (o *Openings) section(games int) page.Section {
	section := page.Section{Title: openingsTitle}
	section.Add(prose.Text("openings", o))
	if o.Given > 0.05 {
		section.Add(prose.Note("given moves", 100*o.Given))
	}
	if o.Games < games || o.Start != o.Start.Rules().Start() {
		section.Add(page.Diagram{Position: o.Start, Caption: fmt.Sprintf("The commonest start position, in %s of %s. %s moves.",
			format.Count(o.Games), format.Plural(games, "game"), format.Side(o.Start.Side()))})
	}
	section.Add(page.Tree{Head: []string{"Line", "Games", "Score", "True value"}, Branches: o.branches(o.Lines, 0)})
	if slices.ContainsFunc(o.all(), func(l *Line) bool { return l.Value == solver.Unknown }) {
		section.Add(prose.Note("unsolved lines", nil))
	}
	section.Add(o.diagrams()...)
	return section
}

func (o *Openings) branches(lines []*Line, depth int) (branches []page.Branch) {
	for _, l := range lines {
		value := tally.Nothing
		if l.Value != solver.Unknown {
			value = l.Value.String()
		}
		b := page.Branch{
			Label:    format.Notation(o.Start, l.Ply, l.Moves),
			Cells:    []string{format.Count(l.Score.N) + "\n" + format.Percent(float64(l.Score.N)/float64(o.Games)), l.Score.Cell(), value},
			Branches: o.branches(l.Lines, depth+1),
		}
		if l.Trap {
			b.Badge = "trap"
		}
		b.Open = depth == 0 || slices.ContainsFunc(b.Branches, func(child page.Branch) bool { return child.Open || child.Badge != "" })
		branches = append(branches, b)
	}
	return branches
}

// diagrams shows the best traps, or without any the first moves.
func (o *Openings) diagrams() []page.Block {
	const most = 3
	heading, lines := "Traps", o.traps()
	if len(lines) == 0 {
		heading, lines = "The most played first moves", o.Lines
	}
	var row page.Row
	for _, l := range lines[:min(len(lines), most)] {
		caption := fmt.Sprintf("%s scored %s for %s in %s",
			o.describe(l), l.Score.Percent(), format.Side(l.before.Side()), format.Plural(l.Score.N, "game"))
		if l.Value != solver.Unknown {
			caption += fmt.Sprintf(". It is a proved %v", l.Value)
		}
		row = append(row, page.Diagram{Position: l.before, Move: l.Moves[0], Caption: caption + "."})
	}
	return []page.Block{page.Heading(heading), row}
}
