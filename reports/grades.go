package reports

import (
	"fmt"
	"io"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/grade"
)

// phasesTable has a row for each phase with decisions, and one for all.
func phasesTable(b grade.Bot) format.Table {
	table := format.Table{Head: []string{"phase", "decisions", "mistakes per 100 (95%)", "win to draw", "win to loss", "draw to loss", "unknown"}}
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

func rateText(r grade.Rate) string {
	if r.Decisions == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f (%.2f to %.2f)", r.Per100.Value, r.Per100.Low, r.Per100.High)
}

// WriteGrades writes the grades to dir as a page, with plots and the numbers as JSON.
func WriteGrades(dir string, r *grade.Result) error {
	overview := page.Section{Title: "Mistakes"}
	overview.Add(
		page.Figure{Name: "mistakes", Chart: mistakesChart(r), Caption: "Moves that lost value, with 95% intervals. Perfect play scores zero."},
		prose.Note("grades", nil),
	)
	sections := []page.Section{overview}
	for _, b := range r.Bots {
		sections = append(sections, gradeSection(b))
	}
	return page.Write(dir, page.Page{Kind: gradesKind, Title: "Play against the truth", Subtitle: prose.Fill("graded games", r), Sections: sections}, r)
}

func mistakesChart(r *grade.Result) chart.Chart {
	var names []string
	var dots chart.Dots
	for i, b := range r.Bots {
		names = append(names, b.Name)
		if b.Decisions > 0 {
			dots.Points = append(dots.Points, chart.Point{X: float64(i), Y: b.Per100.Value, Low: b.Per100.Low, High: b.Per100.High})
		}
	}
	return chart.Chart{
		Title: "Mistakes by bot", Sideways: true, Layers: []chart.Layer{dots, chart.Rule{}},
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Mistakes per 100 decisions"},
	}
}

func gradeSection(b grade.Bot) page.Section {
	s := page.Section{Title: b.Name}
	s.Add(page.Table(phasesTable(b)), prose.Text("conversion", b))
	var boards page.Row
	for _, m := range b.Worst {
		caption := fmt.Sprintf("Game %d: %s.", m.Game, prose.Fill("mistake", m))
		boards = append(boards, page.Group{page.Diagram{Position: m.Position, Move: m.Played, Caption: caption}, page.Note(m.Position.String())})
	}
	if len(boards) > 0 {
		s.Add(page.Heading("Worst mistakes"), boards)
	}
	return s
}

const gradesKind = "grade"

// CheckGradesFolder returns the error with which [WriteGrades] would refuse dir.
// Call it before long work, to fail early.
func CheckGradesFolder(dir string) error { return page.CheckFolder(dir, gradesKind) }

// PrintGrades writes each bot's rates and worst mistakes as plain text.
func PrintGrades(w io.Writer, r *grade.Result) error {
	text := prose.Fill("graded games", r) + ".\n"
	for _, b := range r.Bots {
		text += fmt.Sprintf("\n%s, %s\n%s  %s\n", b.Name, format.Plural(b.Games, "game"), phasesTable(b).Indented("  "), prose.Fill("conversion", b))
		var worst format.Table
		for _, m := range b.Worst {
			worst.Add(m.Position.String(), fmt.Sprint("game ", m.Game), prose.Fill("mistake", m))
		}
		if len(b.Worst) > 0 {
			text += "  Worst mistakes:\n" + worst.Indented("    ")
		}
	}
	return printText(w, text)
}
