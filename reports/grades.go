package reports

import (
	"cmp"
	"embed"
	"fmt"
	"math"
	"slices"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/grade"
)

//go:embed grades.tmpl
var gradeProseFiles embed.FS

var gradeProse = view.MustParseProse(gradeProseFiles, "grades.tmpl")

// phasesTable has a row for each phase with decisions, and one for all.
func phasesTable(b grade.Bot) view.Table {
	table := view.Table{Head: []string{"phase", "decisions", "mistakes per 100 (95%)", "win to draw", "win to loss", "draw to loss", "unknown"}}
	add := func(label string, r grade.Rate) {
		table.Add(
			label, format.Count(r.Decisions), rateText(r), format.Count(r.WinToDraw.Mistakes), format.Count(r.WinToLoss.Mistakes),
			format.Count(r.DrawToLoss.Mistakes), format.Percent(r.UnknownShare),
		)
	}
	for _, phase := range b.Phases {
		if phase.Decisions+phase.Unknown > 0 {
			add(phase.Phase.String(), phase.Rate)
		}
	}
	add("all", b.Rate)
	return table
}

// manyUnknown is the share of decisions from which a single figure would mislead.
const manyUnknown = 0.05

// hasEstimate reports whether enough of the proofs that were tried succeeded.
func hasEstimate(r grade.Rate) bool {
	failed := r.Unknown - r.Skipped
	return r.Decisions > 0 && float64(failed) < manyUnknown*float64(r.Decisions+failed)
}

func rateText(r grade.Rate) string {
	switch {
	case r.Decisions == 0:
		return "-"
	case !hasEstimate(r):
		return fmt.Sprintf("between %.2f and %.2f", r.Per100.Low, r.Per100.High)
	}
	return fmt.Sprintf("%.2f (%.2f to %.2f)", r.Per100.Value, r.Per100.Low, r.Per100.High)
}

// Text shows up to mostDetailed players in full, and otherwise a line for up to mostListed.
const mostDetailed, mostListed = 6, 100

// Grades shows each player's rates and worst mistakes. Its text gives the named
// players in full, or all if they are few, and a line for each of the others.
func Grades(r *grade.Result, players ...string) view.View {
	subtitle := prose.Fill("graded games", r)
	overview := view.Section{Title: "Mistakes"}
	overview.Add(
		view.Only(view.OffPage, view.Text(subtitle+".")),
		view.Figure{Name: "mistakes", Chart: mistakesChart(r), Caption: "Moves that lost value, with 95% intervals. Perfect play scores zero. A player with too few proofs has no dot."},
		gradeProse.Note("method", nil),
	)
	if r.MaxPieces > 0 {
		overview.Add(gradeProse.Text("skipped", r.MaxPieces))
	}
	if len(r.Bots) > mostDetailed {
		overview.Add(view.Only(view.OnPage, playersTable(r.Bots)))
	}
	sections := []view.Section{overview}
	var others []grade.Bot
	for _, b := range r.Bots {
		section := gradeSection(b)
		if detailed := len(players) == 0 && len(r.Bots) <= mostDetailed || slices.Contains(players, b.Name); !detailed {
			section, others = section.PageOnly(), append(others, b)
		}
		sections = append(sections, section)
	}
	v := view.View{Data: r, Versioned: true, Kind: view.GradesPage, Title: "Play against the truth", Subtitle: subtitle, Sections: sections}
	if len(others) > 0 {
		slices.SortStableFunc(others, func(a, b grade.Bot) int { return cmp.Compare(b.Decisions, a.Decisions) })
		listed := min(len(others), mostListed)
		v.Postscript(playersTable(others[:listed]), gradeProse.Text("many players", len(others)-listed))
	}
	return v
}

// WriteGrades writes the page of [Grades] to the folder dir.
func WriteGrades(dir string, r *grade.Result) error { return Grades(r).WriteFolder(dir) }

func mistakesChart(r *grade.Result) chart.Chart {
	var names []string
	var dots chart.Dots
	for i, b := range r.Bots {
		names = append(names, b.Name)
		if hasEstimate(b.Rate) {
			dots.Points = append(dots.Points, chart.Point{X: float64(i), Y: b.Per100.Value, Low: b.Per100.Low, High: b.Per100.High})
		}
	}
	return chart.Chart{
		Title: "Mistakes by bot", Sideways: true, Layers: []chart.Layer{dots, chart.Rule{}},
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Mistakes per 100 decisions"},
	}
}

// playersTable has a row for each player, the lowest rate first.
func playersTable(bots []grade.Bot) view.Table {
	rate := func(b grade.Bot) float64 {
		if hasEstimate(b.Rate) {
			return b.Per100.Value
		}
		return math.Inf(1)
	}
	table := view.Table{Head: []string{"player", "games", "decisions", "mistakes per 100 (95%)", "won positions won", "unknown"}}
	for _, b := range slices.SortedStableFunc(slices.Values(bots), func(a, b grade.Bot) int { return cmp.Compare(rate(a), rate(b)) }) {
		table.Add(b.Name, format.Count(b.Games), format.Count(b.Decisions), rateText(b.Rate),
			fmt.Sprintf("%d of %d", b.Converted, b.Won), format.Percent(b.UnknownShare))
	}
	return table
}

func gradeSection(b grade.Bot) view.Section {
	s := view.Section{Title: b.Name}
	s.Add(view.Only(view.OffPage, view.Heading(b.Name+", "+format.Plural(b.Games, "game"))), phasesTable(b))
	if b.UnknownShare >= manyUnknown {
		s.Add(gradeProse.Text("bounds", b))
	}
	s.Add(prose.Text("conversion", b))
	var boards view.Row
	var list view.Table
	for _, m := range b.Worst {
		mistake := prose.Fill("mistake", m)
		diagram := view.Diagram{Position: m.Position, Move: m.Played, Caption: fmt.Sprintf("Game %d: %s.", m.Game, mistake)}
		boards = append(boards, view.Group{diagram, view.Note(m.Position.String())})
		list.Add(m.Position.String(), fmt.Sprint("game ", m.Game), mistake)
	}
	if len(b.Worst) > 0 {
		s.Add(view.Heading("Worst mistakes"), view.Only(view.OnPage, boards), view.Only(view.OffPage, list))
	}
	return s
}
