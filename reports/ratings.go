package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay"
	"alquerque/stats"
)

// Ratings shows the standings of any datasets' players. Its page also plots the history of a series of versions.
func Ratings(r *selfplay.RateResult) view.View {
	sources := view.Section{Title: "Datasets", Blocks: []view.Block{view.Code(strings.Join(r.Datasets, "\n"))}}
	return view.View{
		Data: r, Kind: view.RatingsPage, Title: "Ratings", Warnings: r.Warnings,
		Subtitle: fmt.Sprintf("%s, from %s in %s", format.Plural(len(r.Players), "player"), format.Plural(r.Games, "game"),
			format.Plural(len(r.Datasets), "dataset")),
		Sections: []view.Section{ratingsSection(r.Ratings), historySection(r), failuresSection(r.Failures), sources.PageOnly()},
	}
}

func ratingsSection(r stats.Ratings) view.Section {
	section := view.Section{Title: "Ratings"}
	section.Add(ratingsFigure(r), standingsTable(r))
	for _, note := range ratingNotes(r) {
		section.Add(view.Text(note))
	}
	return section
}

// ratingPoint places a player at x, with its interval if it has one.
func ratingPoint(x int, p stats.Rating) chart.Point {
	if p.Caveat != "" {
		return chart.Point{X: float64(x), Y: p.Elo}
	}
	return chart.Point{X: float64(x), Y: p.Elo, Low: p.Elo - p.EloError, High: p.Elo + p.EloError}
}

// origin names what a player's rating is measured from.
func origin(r stats.Ratings, p stats.Rating) string {
	if p.Group > 1 {
		return "the mean"
	}
	return cmp.Or(r.Anchor, "the mean")
}

// ratingsFigure plots the best players of the first group; other groups have other scales.
func ratingsFigure(r stats.Ratings) view.Figure {
	const mostPlotted = 40
	var names []string
	var dots chart.Dots
	for i, p := range r.Players {
		if p.Group <= 1 && i < mostPlotted {
			names, dots.Points = append(names, p.Name), append(dots.Points, ratingPoint(i, p))
		}
	}
	caption := fmt.Sprintf("Maximum-likelihood ratings, measured from %s. Bars are 95%% intervals, where the games support one.",
		cmp.Or(r.Anchor, "the mean"))
	if len(names) < len(r.Players) {
		caption += fmt.Sprintf(" Only the first %d players are drawn.", len(names))
	}
	return view.Figure{Name: "ratings", Caption: caption, Chart: chart.Chart{
		Title: "Ratings", Sideways: true, X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Elo"},
		Layers: []chart.Layer{chart.Rule{Colour: chart.Grey}, dots},
	}}
}

func historySection(r *selfplay.RateResult) view.Section {
	section := view.Section{Title: "History"}
	dots, line, from := chart.Dots{Colour: chart.Blue}, chart.Line{Colour: chart.Blue}, ""
	for i, name := range r.History {
		if at := slices.IndexFunc(r.Players, func(p stats.Rating) bool { return p.Name == name }); at >= 0 {
			p := r.Players[at]
			dots.Points, line.Points = append(dots.Points, ratingPoint(i, p)), append(line.Points, chart.Point{X: float64(i), Y: p.Elo})
			from = origin(r.Ratings, p)
		}
	}
	if len(dots.Points) == 0 {
		return section
	}
	const widestLabels = 50 // characters that fit along the bottom
	section.Add(view.Figure{
		Name:    "history",
		Caption: fmt.Sprintf("The versions in order, measured from %s. Bars are 95%% intervals, where the games support one.", from),
		Chart: chart.Chart{
			Title: "Rating of each version", Sideways: len(strings.Join(r.History, "  ")) > widestLabels,
			X: chart.Axis{Categories: r.History}, Y: chart.Axis{Label: "Elo"}, Layers: []chart.Layer{chart.Rule{Colour: chart.Grey}, line, dots},
		},
	})
	return section
}

// standingsTable lists the players, the best first.
func standingsTable(r stats.Ratings) view.Table {
	table := view.Table{TextColumns: 2, Head: []string{"#", "player", "Elo", "95%", "games", "score", "won", "drawn", "lost", "above next"}}
	groupStart := 0
	for i, p := range r.Players {
		if p.Group != r.Players[groupStart].Group {
			groupStart = i
		}
		interval, superiority := fmt.Sprintf("± %.0f", p.EloError), "-"
		if p.Name == r.Anchor {
			interval = "anchor"
		} else if p.Caveat != "" {
			interval = "-"
		}
		if p.LOSNext != nil {
			superiority = losText(stats.Estimate{LOS: *p.LOSNext})
		}
		row := []string{
			strconv.Itoa(i + 1), format.Printable(p.Name), wholeElo(p.Elo), interval, fmt.Sprint(p.Games.Total()),
			fmt.Sprintf("%.1f%%", 100*p.Games.Score()), fmt.Sprint(p.Games[2]), fmt.Sprint(p.Games[1]), fmt.Sprint(p.Games[0]), superiority,
		}
		if p.Group > 0 {
			row[0] = fmt.Sprintf("%d (group %d)", i+1-groupStart, p.Group)
		}
		table.Add(row...)
	}
	return table
}

func wholeElo(elo float64) string {
	if math.Abs(elo) < 0.5 {
		return "0"
	}
	return fmt.Sprintf("%+.0f", elo)
}

// ratingNotes explains the standings, and gives the colour advantage and the remarks on players, as sentences.
func ratingNotes(r stats.Ratings) (notes []string) {
	if slices.ContainsFunc(r.Players, func(p stats.Rating) bool { return p.LOSNext != nil }) {
		notes = append(notes, `"Above next" is the chance that a player is stronger than the one on the next line.`)
	}
	colour := fmt.Sprintf("Playing Black is worth %s ± %.0f Elo on openings like these.", wholeElo(r.BlackAdvantage), r.BlackAdvantageError)
	if !slices.ContainsFunc(r.Players, func(p stats.Rating) bool { return p.LOSNext != nil || p.Caveat == "" && p.Name != r.Anchor }) {
		colour = fmt.Sprintf("Playing Black is worth %s Elo in these games, which support no interval for it.", wholeElo(r.BlackAdvantage))
	}
	notes = append(notes, colour)
	var remarks []string
	names := map[string][]string{}
	for _, p := range r.Players {
		for _, remark := range []string{p.Remark, p.Caveat} {
			remark = format.Printable(remark)
			if remark != "" && names[remark] == nil {
				remarks = append(remarks, remark)
			}
			names[remark] = append(names[remark], format.Printable(p.Name))
		}
	}
	for _, remark := range remarks {
		notes = append(notes, fmt.Sprintf("%s: %s.", someNames(names[remark]), remark))
	}
	return notes
}

func someNames(names []string) string {
	const mostNamed = 8
	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], "; "), len(names)-mostNamed)
	}
	return strings.Join(names, "; ")
}
