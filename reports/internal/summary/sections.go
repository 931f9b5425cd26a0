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
	var intervals chart.Intervals
	var names []string
	for i, r := range rows {
		names = append(names, r.name)
		for j, share := range []tally.Estimate{r.Win, r.Draw, r.Loss} {
			series[j].Values = append(series[j].Values, share.Value)
		}
		intervals = append(intervals, r.Win.At(float64(i)-0.16), r.Loss.Opposite().At(float64(i)+0.16))
	}
	return chart.Chart{
		Title: title, Sideways: true,
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Share of games", Scale: chart.Percent, Max: 1},
		Layers: []chart.Layer{chart.Bars{Series: series}, intervals},
	}
}

// Plots returns the three that open a report: win rate, length and draws.
func (s Summary) Plots() view.Row {
	players, _ := s.playerRows()
	results := recordChart("Win rate", append(players, s.colourRows()...))
	results.Tall = true
	all, won := chart.Line{Name: "Of all games"}, chart.Line{Name: "Of those that were won", Dashed: true, Colour: chart.Vermilion}
	for _, l := range s.Quiet.Limits {
		all.Points = append(all.Points, l.Reached.At(float64(l.Steps)))
		won.Points = append(won.Points, l.WinsCut.At(float64(l.Steps)))
	}
	return view.Row{
		view.Figure{Name: "results-by-player", Chart: results, Caption: prose.Fill("win rate", s)},
		view.Figure{Name: "lengths", Chart: s.Lengths.Games.chart("Game length by result", "Length (plies)"), Caption: prose.Fill("length", s)},
		view.Figure{Name: "shorter-limits", Caption: prose.Fill("draws", s), Chart: chart.Chart{
			Title: "Draw frequency, by the limit on quiet steps",
			X:     chart.Axis{Label: "Limit (steps without a capture)", Scale: chart.Whole}, Y: chart.Axis{Label: "Games it would draw", Scale: chart.Percent, Max: 1},
			Layers: []chart.Layer{all, won},
		}},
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
	var intervals chart.Intervals
	for i, e := range s.Endings {
		endings.Add(e.text, format.Count(e.Share.Hits()), e.Share.Cell())
		names, shares = append(names, e.text), append(shares, e.Share.Value)
		intervals = append(intervals, e.Share.At(float64(i)))
	}
	endingsChart := chart.Chart{
		Title: "How games end", Sideways: true,
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Share of games", Scale: chart.Percent},
		Layers: []chart.Layer{chart.Bars{Series: []chart.Series{{Colour: chart.Sky, Values: shares}}}, intervals},
	}
	mean := view.Note(fmt.Sprintf("A ply is one side’s move. The mean is %.1f plies, any given opening included.", s.Lengths.Mean.Value))
	return view.Section{Title: "Lengths and endings", Blocks: []view.Block{view.Row{
		view.Group{lengths, mean},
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
	table := view.Table{Caption: "The same moves under a shorter limit", Head: []string{"Limit (steps)", "Games it would draw", "Wins it would turn into draws"}}
	for _, l := range q.Limits {
		if stride := 5 * ((s.QuietLimit + 24) / 25); l.Steps%stride == 0 || l.Steps == s.QuietLimit {
			table.Add(fmt.Sprint(l.Steps), l.Reached.Cell(), l.WinsCut.Cell())
		}
	}
	figures := view.Row{view.Figure{Name: "quiet-runs", Chart: q.LongestRun.chart("The longest quiet run in each game", "Quiet steps in a row")}}
	if len(q.Material) > 0 {
		figures = append(figures, view.Figure{Name: "draw-material", Chart: q.materialChart()})
	}
	section.Add(figures, view.Details{Summary: "What a shorter limit would do", Blocks: []view.Block{
		table, view.Note("Players who knew of that limit would play differently.")}})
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
