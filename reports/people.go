package reports

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"alquerque/internal/chart"
	"alquerque/internal/people"
	"alquerque/internal/view"
	"alquerque/stats"
)

//go:embed people.tmpl
var peopleProseFile embed.FS

var peopleProse = view.MustParseProse(peopleProseFile, "people.tmpl")

const (
	peopleTitle = "Which level suits which players"
	// Of more than mostPeopleListed people, only the mostActive are listed in the open.
	mostPeopleListed, mostActive = 15, 10
)

// People shows which level suits which players. Of many people, its text lists the most active.
func People(r *people.Result) view.View {
	return view.View{Data: r, Kind: view.PeoplePage, Title: "People and levels", Subtitle: peopleProse.Fill("subtitle", r),
		Warnings: r.Warnings, Sections: []view.Section{peopleSection(r)}}
}

func peopleSection(r *people.Result) view.Section {
	section := view.Section{Title: peopleTitle}
	if r == nil || len(r.Players) == 0 {
		return section
	}
	opening := struct {
		*people.Result
		Offered string
	}{r, offeredLevels(r)}
	section.Add(peopleProse.Text("opening", opening), bandsTable(r), peopleProse.Note("bands", nil))
	section.Add(view.Heading("Score by band and level"), resultsTable(r, allResults), peopleProse.Note("results", nil))
	if r.AsBlack > 0 && r.AsWhite > 0 {
		section.Add(view.Only(view.OnPage, view.Details{Summary: "The same, by the person's colour", Blocks: []view.Block{
			view.Heading("As Black"), resultsTable(r, func(r people.Results) stats.Games { return r.AsBlack }),
			view.Heading("As White"), resultsTable(r, func(r people.Results) stats.Games { return r.AsWhite }),
		}}))
	}
	if r.BlackAdvantage != nil {
		section.Add(peopleProse.Text("colour", r))
	}
	if len(r.Players) > 1 {
		section.Add(append(bandsFigure(r), peopleFigure(r)))
	}
	listed, heading := listedPeople(r)
	section.Add(view.Heading(heading), peopleTable(r, listed))
	if len(listed) < len(r.Players) {
		const mostFolded = 500
		all, summary := r.Players, fmt.Sprintf("All %d people", len(r.Players))
		if len(all) > mostFolded {
			all, summary = all[:mostFolded], fmt.Sprintf("The %d highest rated; report.json has all %d", mostFolded, len(all))
		}
		section.Add(view.Only(view.OnPage, view.Details{Summary: summary, Blocks: []view.Block{peopleTable(r, all)}}))
	}
	section.Add(peopleProse.Note("method", nil))
	return section
}

// peopleFindings gives the advice for the band with the most people.
func peopleFindings(r *people.Result) []string {
	const fewestGames = 30
	if r == nil || r.Games < fewestGames {
		return nil
	}
	band := slices.MaxFunc(r.Bands, func(a, b people.Band) int { return cmp.Compare(a.People, b.People) })
	heads, choices := suitsColumns(band.Suits)
	if len(choices) == 0 {
		return nil
	}
	data := struct {
		people.Band
		All           int
		Level, Colour string
	}{band, len(r.Players), levelName(r, "Level ", choices[0].Level), heads[0]}
	return []string{fmt.Sprintf("%s They would score about %.0f%% against it.", peopleProse.Fill("claim", data), 100*choices[0].Score)}
}

// bandsFigure is empty if no band met a level often enough.
func bandsFigure(r *people.Result) view.Row {
	const fewestGames = 10
	var layers []chart.Layer
	for _, b := range r.Bands {
		var points []chart.Point
		for _, results := range b.Results {
			if results.Games.Total() >= fewestGames {
				points = append(points, chart.Point{X: float64(results.Level), Y: results.Games.Score()})
			}
		}
		if points != nil {
			layers = append(layers, chart.Line{Name: b.Name, Points: points}, chart.Dots{Name: b.Name, Points: points})
		}
	}
	if layers == nil {
		return nil
	}
	return view.Row{view.Figure{Name: "bands", Caption: fmt.Sprintf("The table's cells of %d games or more.", fewestGames), Chart: chart.Chart{
		Title: "Each band's score against each level", X: chart.Axis{Label: "Level on the ladder", Scale: chart.Whole, Min: 0.5, Max: float64(len(r.LevelElos)) + 0.5},
		Y:      chart.Axis{Label: "Score", Scale: chart.Percent, Min: 0, Max: 1},
		Layers: append([]chart.Layer{chart.Rule{At: 0.5, Colour: chart.Grey}}, layers...),
	}}}
}

func peopleFigure(r *people.Result) view.Figure {
	const mostPlotted = 80
	dots, stride := chart.Dots{Colour: chart.Blue}, (len(r.Players)+mostPlotted-1)/mostPlotted
	for i := 0; i < len(r.Players); i += stride {
		p := r.Players[i]
		dots.Points = append(dots.Points, chart.Point{X: float64(i + 1), Y: p.Elo, Low: p.EloLow, High: p.EloHigh})
	}
	caption := "Bars are 95% intervals."
	if stride > 1 {
		caption += fmt.Sprintf(" One person in %d is drawn.", stride)
	}
	offered := slices.DeleteFunc(slices.Clone(r.Levels), func(l people.Level) bool { return !l.Offered })
	var layers []chart.Layer
	for i, l := range slices.Compact([]people.Level{offered[0], offered[len(offered)-1]}) {
		rule := chart.Rule{Name: levelName(r, "level ", l.Level), At: r.LevelElos[l.Level-1], Colour: chart.Green}
		if i > 0 {
			rule.Colour = chart.Vermilion
		}
		layers = append(layers, rule)
	}
	return view.Figure{Name: "people", Caption: caption, Chart: chart.Chart{
		Title: "People's ratings", X: chart.Axis{Label: "Rank", Scale: chart.Whole}, Y: chart.Axis{Label: "Elo"},
		Layers: append(layers, dots),
	}}
}
