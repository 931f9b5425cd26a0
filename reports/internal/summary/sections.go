package summary

import (
	"fmt"
	"slices"

	"alquerque/datasets"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

// QuietTitle returns the title of the section on the quiet limit.
func QuietTitle(limit int) string { return fmt.Sprintf("The %d-step rule", limit) }

// Facts returns the headline figures.
func (s Summary) Facts() view.Facts {
	share := func(label string, e tally.Estimate) view.Fact {
		return view.Fact{Label: label, Value: e.Percent(), Detail: e.Range()}
	}
	return view.Facts{
		share("Won by Black", s.Black.Win), share("Drawn", s.Black.Draw), share("Won by White", s.Black.Loss),
		{Label: "Games", Value: format.Count(s.Games), Detail: format.Count(s.Distinct) + " distinct"},
		{Label: "Median length", Value: fmt.Sprintf("%d plies", s.Lengths.Median), Detail: "a ply is one side’s move"},
	}
}

// Warnings returns what a reader must know about the games.
func (s Summary) Warnings() (warnings []string) {
	if s.Distinct < s.Games*4/5 {
		warnings = append(warnings, prose.Fill("repeats", s))
	}
	if s.Given.Openings > 0 && 4*s.Given.Openings <= s.Given.Games {
		warnings = append(warnings, prose.Fill("reused openings", s.Given))
	}
	if s.Unfinished > 0 {
		warnings = append(warnings, fmt.Sprintf("Shares and lengths leave out %s.", format.Plural(s.Unfinished, "unfinished game")))
	}
	if s.Forfeits > 0 {
		warnings = append(warnings, fmt.Sprintf("The results include %s lost by forfeit, which the strategy figures leave out.",
			format.Plural(s.Forfeits, "game")))
	}
	if at := slices.IndexFunc(s.Endings, func(e Ending) bool { return e.Ending == datasets.Adjudication }); at >= 0 {
		warnings = append(warnings, fmt.Sprintf("Adjudication cut %s short. Lengths, endings and the figures on quiet steps describe only the moves that were played.",
			format.Plural(s.Endings[at].Share.Hits(), "game")))
	}
	return warnings
}

// row is a record with its label.
type row struct {
	name string
	tally.Record
}

func recordTable(heading string, rows []row) view.Table {
	table := view.Table{Head: []string{heading, "Games", "Won", "Drawn", "Lost", "Score"}}
	for _, r := range rows {
		table.Add(r.name, format.Count(r.Score.N), r.Win.Cell(), r.Draw.Cell(), r.Loss.Cell(), r.Score.Cell())
	}
	return table
}

// recordChart draws wins, draws and losses as stacked bars. The wins' interval
// stands at their right end, and the losses' at their left.
func recordChart(title string, rows []row) chart.Chart {
	series := []chart.Series{{Name: "Won", Colour: chart.Sky}, {Name: "Drawn", Colour: chart.Grey}, {Name: "Lost", Colour: chart.Orange}}
	intervals := chart.Dots{Colour: chart.Ink}
	var names []string
	for i, r := range rows {
		names = append(names, r.name)
		for j, share := range []tally.Estimate{r.Win, r.Draw, r.Loss} {
			series[j].Values = append(series[j].Values, share.Value)
		}
		intervals.Points = append(intervals.Points, r.Win.At(float64(i)-0.16), r.Loss.Opposite().At(float64(i)+0.16))
	}
	return chart.Chart{
		Title: title, Sideways: true,
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Share of games", Scale: chart.Percent, Max: 1},
		Layers: []chart.Layer{chart.Bars{Series: series}, intervals},
	}
}

// Course returns the section on lengths and endings.
func (s Summary) Course() view.Section {
	games := s.Lengths.Games
	lengths := view.Table{Caption: "Length in plies", Head: []string{"Result", "Games", "Shortest", "Median", "Longest"}}
	for _, r := range games.byResult() {
		if n := sum(r.counts); n > 0 {
			lengths.Add(r.name, format.Count(n), fmt.Sprint(quantile(0.5/float64(n), r.counts)),
				fmt.Sprint(quantile(0.5, r.counts)), fmt.Sprint(quantile(1, r.counts)))
		}
	}
	endings := view.Table{Head: []string{"Ending", "Games", "Share"}}
	var names []string
	var shares []float64
	intervals := chart.Dots{Colour: chart.Ink}
	for i, e := range s.Endings {
		endings.Add(e.text, format.Count(e.Share.Hits()), e.Share.Cell())
		names, shares = append(names, e.text), append(shares, e.Share.Value)
		intervals.Points = append(intervals.Points, e.Share.At(float64(i)))
	}
	endingsChart := chart.Chart{
		Title: "How games end", Sideways: true,
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Share of games", Scale: chart.Percent},
		Layers: []chart.Layer{chart.Bars{Series: []chart.Series{{Colour: chart.Sky, Values: shares}}}, intervals},
	}
	caption := fmt.Sprintf("A ply is one side's move. The mean is %.1f plies, any given opening included.", s.Lengths.Mean.Value)
	return view.Section{Title: "Lengths and endings", Blocks: []view.Block{view.Row{
		view.Group{view.Figure{Name: "lengths", Chart: games.chart("Game length by result", "Length (plies)"), Caption: caption}, lengths},
		view.Group{view.Figure{Name: "endings", Chart: endingsChart}, endings},
	}}}
}

type resultCounts struct {
	name   string
	colour chart.Colour
	counts []int
}

func (h Histogram) byResult() []resultCounts {
	return []resultCounts{{"Black wins", chart.Blue, h.Black}, {"White wins", chart.Orange, h.White}, {"Draw", chart.Grey, h.Draw}}
}

// chart draws h in about 45 bins at most. Black wins after an odd number of plies
// and White after an even one, so a bin wider than one is even.
func (h Histogram) chart(title, unit string) chart.Chart {
	width := 1
	if len(h.Draw) > 45 {
		width = 2 * (len(h.Draw)/90 + 1)
	}
	bars := chart.Bars{Start: float64(width-1) / 2, Step: float64(width)}
	for _, r := range h.byResult() {
		bins := make([]float64, (len(r.counts)+width-1)/width)
		for at, n := range r.counts {
			bins[at/width] += float64(n)
		}
		bars.Series = append(bars.Series, chart.Series{Name: r.name, Colour: r.colour, Values: bins})
	}
	return chart.Chart{Title: title, X: chart.Axis{Label: unit, Scale: chart.Whole},
		Y: chart.Axis{Label: "Games", Scale: chart.Whole}, Layers: []chart.Layer{bars}}
}

// QuietRule returns the section on draws by the quiet limit.
func (s Summary) QuietRule() view.Section {
	q := s.Quiet
	section := view.Section{Title: QuietTitle(s.QuietLimit)}
	section.Add(view.Text(fmt.Sprintf("A game is drawn after %s in a row without a capture, both sides' counted together. That ended %s of %s: %s (%s).",
		format.Plural(s.QuietLimit, "step"), format.Count(q.Drawn.Hits()), format.Plural(q.Drawn.N, "game"), q.Drawn.Percent(), q.Drawn.Range())))
	reached, cut := chart.Line{Name: "Of all games"}, chart.Line{Name: "Of the games that were won", Dashed: true, Colour: chart.Vermilion}
	table := view.Table{Caption: "Under a shorter limit", Head: []string{"Limit (steps)", "Games it draws", "Wins cut off"}}
	for _, l := range q.Limits {
		reached.Points = append(reached.Points, l.Reached.At(float64(l.Steps)))
		cut.Points = append(cut.Points, l.WinsCut.At(float64(l.Steps)))
		if stride := 5 * ((s.QuietLimit + 24) / 25); l.Steps%stride == 0 || l.Steps == s.QuietLimit {
			table.Add(fmt.Sprint(l.Steps), l.Reached.Cell(), l.WinsCut.Cell())
		}
	}
	figures := view.Row{
		view.Figure{Name: "quiet-runs", Chart: q.LongestRun.chart("The longest quiet run in each game", "Quiet steps in a row")},
		view.Figure{Name: "shorter-limits", Caption: "The same moves under another limit. Players who knew of it would play differently.",
			Chart: chart.Chart{
				Title: "Games that would have reached a shorter limit",
				X:     chart.Axis{Label: "Limit (quiet steps)", Scale: chart.Whole}, Y: chart.Axis{Label: "Share", Scale: chart.Percent, Max: 1},
				Layers: []chart.Layer{reached, cut},
			}},
	}
	if len(q.Material) > 0 {
		figures = append(figures, view.Figure{Name: "draw-material", Chart: q.materialChart()})
	}
	section.Add(append(figures, table))
	return section
}

func (q Quiet) materialChart() chart.Chart {
	series := []chart.Series{{Name: "Level", Colour: chart.Grey}, {Name: "One piece ahead", Colour: chart.Sky},
		{Name: "Two or more ahead", Colour: chart.Blue}}
	most := 0
	for _, m := range q.Material {
		most = max(most, m.More+m.Fewer)
	}
	for i := range series {
		series[i].Values = make([]float64, most-1)
	}
	for _, m := range q.Material {
		series[min(m.More-m.Fewer, 2)].Values[m.More+m.Fewer-2] += float64(m.Games)
	}
	return chart.Chart{
		Title: "Material left when the limit ended a game",
		X:     chart.Axis{Label: "Pieces of both sides", Scale: chart.Whole}, Y: chart.Axis{Label: "Games", Scale: chart.Whole},
		Layers: []chart.Layer{chart.Bars{Series: series, Start: 2, Step: 1}},
	}
}

// Compare sets summaries side by side.
func Compare(names []string, all []*Summary) []view.Block {
	const mostPlayers = 4
	games := view.Table{Head: []string{"Dataset", "Quiet limit", "Games", "Black wins", "Draws", "White wins", "Mean plies"}}
	var black, scores []row
	var players []string
	var playerScores chart.Dots
	for i, s := range all {
		games.Add(names[i], fmt.Sprint(s.QuietLimit), format.Count(s.Games), s.Black.Win.Cell(),
			s.Black.Draw.Cell(), s.Black.Loss.Cell(), s.Lengths.Mean.NumberCell())
		black = append(black, row{names[i], s.Black})
		for _, p := range s.Players[:min(len(s.Players), mostPlayers)] {
			scores = append(scores, row{p.Name + "\n" + names[i], p.Overall})
			playerScores.Points = append(playerScores.Points, p.Overall.Score.At(float64(len(players))))
			players = append(players, names[i]+": "+p.Name)
		}
	}
	return []view.Block{
		view.Row{
			view.Figure{Name: "compare-results", Chart: recordChart("Black's results in each dataset", black)},
			view.Figure{Name: "compare-players", Chart: chart.Chart{
				Title: "Players' scores in each dataset", Sideways: true,
				X: chart.Axis{Categories: players}, Y: chart.Axis{Label: "Score", Scale: chart.Percent, Max: 1},
				Layers: []chart.Layer{chart.Rule{At: 0.5}, playerScores},
			}},
		},
		games, recordTable("Player", scores),
	}
}
