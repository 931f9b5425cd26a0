package strategy

import (
	"cmp"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

const openingsTitle = "Openings in play"

// traps returns those whose good score is surest first.
func (o *Openings) traps() []*Line {
	traps := slices.DeleteFunc(o.all(), func(l *Line) bool { return !l.Trap })
	slices.SortStableFunc(traps, func(a, b *Line) int { return cmp.Compare(b.Score.Low, a.Score.Low) })
	return traps
}

// lineFacts is what the prose says about a line.
type lineFacts struct {
	Score        tally.Estimate
	Side         game.Side
	Before, Move string
	Apart        bool
}

func (o *Openings) facts(l *Line) lineFacts {
	return lineFacts{l.Score, l.before.Side(), format.Notation(o.Start, 0, l.path), format.Notation(o.Start, l.Ply, l.Moves[:1]), o.apart}
}

func (o *Openings) finding() (view.Finding, bool) {
	for _, trap := range o.traps() {
		if trap.Score.Pairs >= tally.FewestPairs && trap.Score.Low >= 0.45 {
			return newFinding(prose.Fill("played trap", o.facts(trap)), "played trap", o.facts(trap), openingsTitle), true
		}
	}
	return view.Finding{}, false
}

func (o *Openings) section(games int) view.Section {
	section := view.Section{Title: openingsTitle}
	if !o.chosen() {
		section.Add(prose.Text("no chosen lines", nil))
		return section
	}
	section.Add(prose.Text("openings", struct {
		*Openings
		Apart, HasTraps bool
	}{o, o.apart, len(o.traps()) > 0}))
	if slices.ContainsFunc(o.all(), func(l *Line) bool { return l.Given }) {
		section.Add(prose.Note("given moves", nil))
	}
	if o.Games < games || o.Start != o.Start.Rules().Start() {
		section.Add(view.Diagram{Position: o.Start, Caption: fmt.Sprintf("The commonest start position, in %s of %s. %s moves.",
			format.Count(o.Games), format.Plural(games, "game"), format.Side(o.Start.Side()))})
	}
	section.Add(view.Tree{Head: []string{"Line", "Chosen", "Score", "True value"}, Branches: o.branches(o.Lines)})
	if slices.ContainsFunc(o.all(), func(l *Line) bool { return l.Value == solver.Unknown }) {
		section.Add(prose.Note("unsolved lines", nil))
	}
	section.Add(o.trapDiagrams()...)
	return section
}

func (o *Openings) branches(lines []*Line) (branches []view.Branch) {
	for _, l := range lines {
		b := view.Branch{
			Label: format.Notation(o.Start, l.Ply, l.Moves), Given: l.Given,
			Cells: []string{tally.Nothing, tally.Nothing, tally.Nothing}, Branches: o.branches(l.Lines),
		}
		if !l.Given {
			b.Cells[0], b.Cells[1] = format.Count(l.Score.N)+"\n"+format.Percent(l.Share), l.Score.Cell()
		}
		if l.Value != solver.Unknown {
			b.Cells[2] = l.Value.String()
		}
		if l.Trap {
			b.Badge = "trap"
		}
		branches = append(branches, b)
	}
	// The main line is open as far as the first choice that has a score.
	if len(lines) > 0 && (lines[0].Ply == 0 || lines[0].Given) {
		branches[0].Open = true
	}
	return branches
}

func (o *Openings) trapDiagrams() []view.Block {
	const most = 3
	var row view.Row
	for _, l := range o.traps()[:min(len(o.traps()), most)] {
		row = append(row, view.Diagram{Position: l.before, Move: l.Moves[0], Caption: prose.Fill("played trap caption", o.facts(l))})
	}
	if row == nil {
		return nil
	}
	return []view.Block{view.Heading("Moves that scored well, and lose"), row}
}
