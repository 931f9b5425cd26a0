package grade

import (
	"fmt"
	"strings"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/page"
	"alquerque/stats"
)

// PageKind marks the folders that WritePage may write to.
const PageKind = "grade"

// Table returns a header, a row for each phase with decisions, and one for all.
func (b Bot) Table() [][]string {
	rows := [][]string{{"phase", "decisions", "mistakes per 100 (95%)", "win to draw", "win to loss", "draw to loss", "unknown"}}
	add := func(label string, r Rate) {
		rows = append(rows, []string{
			label, format.Count(r.Decisions), r.text(), format.Count(r.WinToDraw.Mistakes), format.Count(r.WinToLoss.Mistakes),
			format.Count(r.DrawToLoss.Mistakes), format.Percent(r.UnknownShare),
		})
	}
	for _, phase := range b.Phases {
		if phase.Decisions+phase.Unknown > 0 {
			add(phase.Phase.String(), phase.Rate)
		}
	}
	add("all", b.Rate)
	return rows
}

func (p Phase) String() string {
	if p.MinPieces == 1 {
		return fmt.Sprintf("%s (up to %d pieces)", p.Name, p.MaxPieces)
	}
	return fmt.Sprintf("%s (%d-%d pieces)", p.Name, p.MinPieces, p.MaxPieces)
}

func (r Rate) text() string {
	if r.Decisions == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f (%.2f to %.2f)", r.Per100.Value, r.Per100.Low, r.Per100.High)
}

// ShareText writes a share and its interval in percent.
func ShareText(s stats.Share) string {
	return fmt.Sprintf("%s (%s to %s)", format.Percent(s.Value), format.Percent(s.Low), format.Percent(s.High))
}

// ConversionText says how the bot did from won positions.
func (b Bot) ConversionText() string {
	if b.Won == 0 {
		return "No position of a finished game was proved won for it."
	}
	return fmt.Sprintf("It won %s of the %s in which it had a won position: %s.", format.Count(b.Converted), format.Plural(b.Won, "game"), ShareText(b.Conversion))
}

// Text says what a mistake did and what was right.
func (m Mistake) Text() string {
	text := fmt.Sprintf("%v turned a %v into a %v", m.Played, m.Before, m.After)
	if m.Times > 1 {
		text += fmt.Sprintf(", %d times", m.Times)
	}
	if len(m.Right) > 0 {
		text += "; right: " + strings.Trim(fmt.Sprint(m.Right), "[]")
	}
	return text
}

// Scope says which games were graded.
func (r *Result) Scope() string {
	games := format.Plural(r.Games, "game")
	if r.Games < r.AllGames {
		games = fmt.Sprintf("A sample of %s of the %s games", format.Count(r.Games), format.Count(r.AllGames))
	}
	return fmt.Sprintf("%s, valued with %d-piece tables", games, r.TablePieces)
}

// WritePage writes the grades to dir as a page, with plots and the numbers as JSON.
func (r *Result) WritePage(dir string) error {
	overview := page.Section{Title: "Mistakes"}
	overview.Add(
		page.Figure{Name: "mistakes", Chart: r.chart(), Caption: "Moves that lost value, with 95% intervals. Perfect play scores zero."},
		page.Note("A decision is a move with a choice, in a position that is not already lost. The intervals take games, not moves, as independent. "+
			"Decisions that could not be valued are left out."),
	)
	sections := []page.Section{overview}
	for _, b := range r.Bots {
		sections = append(sections, b.section())
	}
	return page.Write(dir, page.Page{Kind: PageKind, Title: "Play against the truth", Subtitle: r.Scope(), Sections: sections}, r)
}

func (r *Result) chart() chart.Chart {
	var names []string
	var dots chart.Dots
	for i, b := range r.Bots {
		if names = append(names, b.Name); b.Decisions > 0 {
			dots.Points = append(dots.Points, chart.Point{X: float64(i), Y: b.Per100.Value, Low: b.Per100.Low, High: b.Per100.High})
		}
	}
	return chart.Chart{
		Title: "Mistakes by bot", Sideways: true, Layers: []chart.Layer{dots, chart.Rule{}},
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Mistakes per 100 decisions"},
	}
}

func (b Bot) section() page.Section {
	s, rows := page.Section{Title: b.Name}, b.Table()
	s.Add(page.Table{Head: rows[0], Rows: rows[1:]}, page.Text(b.ConversionText()))
	var boards page.Row
	for _, m := range b.Worst {
		caption := fmt.Sprintf("Game %d: %s.", m.Game, m.Text())
		boards = append(boards, page.Group{page.Diagram{Position: m.Position, Move: m.Played, Caption: caption}, page.Note(m.Position.String())})
	}
	if len(boards) > 0 {
		s.Add(page.Heading("Worst mistakes"), boards)
	}
	return s
}
