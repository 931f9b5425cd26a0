package strategy

import (
	"fmt"

	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/rng"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

// mostLead is the largest lead that is looked at.
const mostLead = 3

// Leads says what became of material leads, for the side ahead. A game counts the
// first time, after its given opening, that it has the material and neither side has a capture.
type Leads struct {
	// ByLead is for leads of one, two and three pieces.
	ByLead     [mostLead]tally.Record `json:"by_lead"`
	ByMaterial []Material             `json:"by_material"`
}

// Material is what became of one balance of pieces.
type Material struct {
	More   int          `json:"more"`
	Fewer  int          `json:"fewer"`
	InPlay tally.Record `json:"in_play"`
	// Proved is the true values of a sample of the same positions, of which Tried were tried.
	Proved tally.Record `json:"proved"`
	Tried  int          `json:"tried"`
}

// byMaterial is indexed by the lead less one, and the pieces of the side behind.
type byMaterial[T any] [mostLead][game.MaxPieces]T

func (b *byMaterial[T]) at(more, fewer int) *T { return &b[more-fewer-1][fewer] }

func material(p game.Position) (more, fewer int) {
	return max(p.Mover().Count(), p.Other().Count()), min(p.Mover().Count(), p.Other().Count())
}

type leadCollector struct {
	byLead     [mostLead]tally.Outcomes
	byMaterial byMaterial[tally.Outcomes]
	positions  study[game.Position]
}

func (c *leadCollector) add(r *record, tables reach) {
	var hadLead [mostLead]bool
	var hadMaterial byMaterial[bool]
	for _, p := range r.positions[r.OpeningPlies:len(r.Moves)] {
		more, fewer := material(p)
		if more == fewer || more-fewer > mostLead || *hadMaterial.at(more, fewer) || p.Jumpers() != 0 || threatened(p) {
			continue
		}
		points := r.Result.Score(p.Side())
		if p.Lead() < 0 {
			points = 1 - points
		}
		if !hadLead[more-fewer-1] {
			c.byLead[more-fewer-1].Add(r.unit, points)
		}
		hadLead[more-fewer-1], *hadMaterial.at(more, fewer) = true, true
		c.byMaterial.at(more, fewer).Add(r.unit, points)
		if into, hash := &c.positions[tables.stratum(p)], rng.Mix(r.hash^p.Key()); into.wants(hash) {
			into.add(hash, r.unit, p)
		}
	}
}

func (c *leadCollector) conclude(s stage, e *evidence) part {
	leads := Leads{ByMaterial: []Material{}}
	for i := range mostLead {
		leads.ByLead[i] = c.byLead[i].Record()
		for fewer := range game.MaxPieces {
			if record := c.byMaterial[i][fewer].Record(); record.Score.N > 0 {
				leads.ByMaterial = append(leads.ByMaterial, Material{More: fewer + i + 1, Fewer: fewer, InPlay: record})
			}
		}
	}
	leads.addProved(judgeStudy(s, &c.positions, &e.solving.Leads, valuePosition))
	return part{leads, leads.section(), ifSupported(leads.finding())}
}

func (l *Leads) addProved(positions []verdict[game.Position, solver.Value]) {
	var proved byMaterial[tally.Outcomes]
	var tried byMaterial[int]
	for _, v := range positions {
		more, fewer := material(v.item)
		value := v.answer
		if v.item.Lead() < 0 {
			value = value.Opposite()
		}
		*tried.at(more, fewer)++
		if v.solved {
			proved.at(more, fewer).Add(v.unit, float64(value-solver.Loss)/2)
		}
	}
	for i, m := range l.ByMaterial {
		l.ByMaterial[i].Proved, l.ByMaterial[i].Tried = proved.at(m.More, m.Fewer).Record(), *tried.at(m.More, m.Fewer)
	}
}

const leadsTitle = "Material leads"

var leadNames = [mostLead]string{"One piece ahead", "Two ahead", "Three ahead"}

func (l Leads) finding() (view.Finding, bool) {
	one := l.ByLead[0]
	claim := "One extra piece is worth playing for: it wins about half the time."
	switch one.Win.ClearSign(0.5) {
	case 1:
		claim = "One extra piece is worth playing for: it usually wins."
	case -1:
		claim = "One extra piece is no reason to relax: it wins less than half the time."
	default:
		if one.Win.Low < 0.35 || one.Win.High > 0.65 {
			return view.Finding{}, false
		}
	}
	return newFinding(claim, "leads", struct {
		One, Two tally.Record
		Fewest   int
	}{one, l.ByLead[1], tally.FewestPairs}, leadsTitle), one.Win.Pairs >= tally.FewestPairs
}

func (l Leads) section() view.Section {
	section := view.Section{Title: leadsTitle}
	if len(l.ByMaterial) == 0 {
		return section
	}
	section.Add(prose.Text("leads", nil))
	var inPlay, inTheory [mostLead][]chart.Point
	var tables [mostLead]view.Table
	for _, m := range l.ByMaterial {
		i := m.More - m.Fewer - 1
		if m.InPlay.Win.Pairs >= fewestShown {
			inPlay[i] = append(inPlay[i], m.InPlay.Win.At(float64(m.Fewer)))
		}
		var proved tally.Record
		if m.Proved.Win.Pairs >= fewestShown && (Coverage{Tried: m.Tried, Solved: m.Proved.Win.N}).representative() {
			proved = m.Proved
			inTheory[i] = append(inTheory[i], proved.Win.At(float64(m.Fewer)))
		}
		tables[i].Add(fmt.Sprintf("%d\u00a0v\u00a0%d", m.More, m.Fewer), format.Count(m.InPlay.Win.N),
			m.InPlay.Win.Cell(), m.InPlay.Draw.Cell(), solvedCell(m.Proved.Win.N, m.Tried), proved.Win.Cell(), proved.Draw.Cell())
	}
	section.Add(append(leadFigure("in play", inPlay), leadFigure("in theory", inTheory)...))
	figures := view.Details{Summary: "The figures for each balance of pieces"}
	for i, table := range tables {
		table.Caption = leadNames[i]
		table.Head = []string{"Pieces", "Games", "Won in play", "Drawn in play", "Solved", "Won in theory", "Drawn in theory"}
		figures.Blocks = append(figures.Blocks, unlessEmpty(table)...)
	}
	section.Add(figures, view.Method{prose.Text("leads sample", nil)})
	return section
}

func leadFigure(where string, points [mostLead][]chart.Point) view.Row {
	c := chart.Chart{
		Title: "How often a lead wins, " + where,
		X:     chart.Axis{Label: "Pieces of the side behind", Scale: chart.Whole, Min: 0.5, Max: game.MaxPieces - 0.5},
		Y:     chart.Axis{Label: "Won by the side ahead", Scale: chart.Percent, Max: 1},
	}
	for i, own := range points {
		if colour := chart.Blue + chart.Colour(i); len(own) > 0 {
			c.Layers = append(c.Layers, chart.Line{Name: leadNames[i], Colour: colour, Points: own})
		}
	}
	if len(c.Layers) == 0 {
		return nil
	}
	return view.Row{view.Figure{Name: "leads " + where, Chart: c}}
}
