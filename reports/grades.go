package reports

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/grade"
)

//go:embed grades.tmpl
var gradeProseFiles embed.FS

var gradeProse = page.MustParseProse(gradeProseFiles, "grades.tmpl")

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

// WriteGrades writes the grades to dir as a page, with plots and the numbers as JSON.
func WriteGrades(dir string, r *grade.Result) error {
	overview := page.Section{Title: "Mistakes"}
	overview.Add(
		page.Figure{Name: "mistakes", Chart: mistakesChart(r), Caption: "Moves that lost value, with 95% intervals. Perfect play scores zero. A player with too few proofs has no dot."},
		gradeProse.Note("method", nil),
	)
	if r.MaxPieces > 0 {
		overview.Add(gradeProse.Note("skipped", r.MaxPieces))
	}
	if len(r.Bots) > mostDetailed {
		overview.Add(page.Table(playersTable(r.Bots)))
	}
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
		if hasEstimate(b.Rate) {
			dots.Points = append(dots.Points, chart.Point{X: float64(i), Y: b.Per100.Value, Low: b.Per100.Low, High: b.Per100.High})
		}
	}
	return chart.Chart{
		Title: "Mistakes by bot", Sideways: true, Layers: []chart.Layer{dots, chart.Rule{}},
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Mistakes per 100 decisions"},
	}
}

// gradeSentences says what the table of phases does not.
func gradeSentences(b grade.Bot) (sentences []string) {
	if b.UnknownShare >= manyUnknown {
		sentences = append(sentences, gradeProse.Fill("bounds", b))
	}
	return append(sentences, prose.Fill("conversion", b))
}

// playersTable has a row for each player, the lowest rate first.
func playersTable(bots []grade.Bot) format.Table {
	rate := func(b grade.Bot) float64 {
		if hasEstimate(b.Rate) {
			return b.Per100.Value
		}
		return math.Inf(1)
	}
	table := format.Table{Head: []string{"player", "games", "decisions", "mistakes per 100 (95%)", "won positions won", "unknown"}}
	for _, b := range slices.SortedStableFunc(slices.Values(bots), func(a, b grade.Bot) int { return cmp.Compare(rate(a), rate(b)) }) {
		table.Add(b.Name, format.Count(b.Games), format.Count(b.Decisions), rateText(b.Rate),
			fmt.Sprintf("%d of %d", b.Converted, b.Won), format.Percent(b.UnknownShare))
	}
	return table
}

func gradeSection(b grade.Bot) page.Section {
	s := page.Section{Title: b.Name}
	s.Add(page.Table(phasesTable(b)), page.Text(strings.Join(gradeSentences(b), " ")))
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

// Text shows up to mostDetailed players in full, and otherwise a line for up to mostListed.
const mostDetailed, mostListed = 6, 100

// PrintGrades writes each bot's rates and worst mistakes as plain text. Of many
// players it gives only a line each.
func PrintGrades(w io.Writer, r *grade.Result) error { return PrintGradesOf(w, r, nil) }

// PrintGradesOf is [PrintGrades], but shows just the named players in full, if there are any.
func PrintGradesOf(w io.Writer, r *grade.Result, players []string) error {
	text := prose.Fill("graded games", r) + ".\n"
	if r.MaxPieces > 0 {
		text += gradeProse.Fill("skipped", r.MaxPieces) + "\n"
	}
	var others []grade.Bot
	for _, b := range r.Bots {
		if len(players) == 0 && len(r.Bots) <= mostDetailed || slices.Contains(players, b.Name) {
			text += gradeText(b)
		} else {
			others = append(others, b)
		}
	}
	if len(others) > 0 {
		slices.SortStableFunc(others, func(a, b grade.Bot) int { return cmp.Compare(b.Decisions, a.Decisions) })
		listed := min(len(others), mostListed)
		text += fmt.Sprintf("\n%v\n%s\n", playersTable(others[:listed]), gradeProse.Fill("many players", len(others)-listed))
	}
	return printText(w, text)
}

func gradeText(b grade.Bot) string {
	text := fmt.Sprintf("\n%s, %s\n%s  %s\n", format.Printable(b.Name), format.Plural(b.Games, "game"), phasesTable(b).Indented("  "),
		strings.Join(gradeSentences(b), "\n  "))
	var worst format.Table
	for _, m := range b.Worst {
		worst.Add(m.Position.String(), fmt.Sprint("game ", m.Game), prose.Fill("mistake", m))
	}
	if len(b.Worst) > 0 {
		text += "  Worst mistakes:\n" + worst.Indented("    ")
	}
	return text
}
