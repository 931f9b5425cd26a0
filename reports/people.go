package reports

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/people"
	"alquerque/stats"
)

//go:embed people.tmpl
var peopleProseFile embed.FS

var peopleProse = page.MustParseProse(peopleProseFile, "people.tmpl")

const (
	peopleKind  = "people"
	peopleTitle = "Which level suits which players"
	// Of more than mostPeopleListed people, only the mostActive are listed in the open.
	mostPeopleListed, mostActive = 15, 10
)

// CheckPeopleFolder returns the error with which [WritePeople] would refuse dir.
func CheckPeopleFolder(dir string) error { return page.CheckFolder(dir, peopleKind) }

// WritePeople makes dir hold a page on which level suits which players (index.html),
// its numbers (report.json) and its plots.
func WritePeople(dir string, r *people.Result) error {
	p := page.Page{Kind: peopleKind, Title: "People and levels", Subtitle: peopleProse.Fill("subtitle", r), Sections: []page.Section{peopleSection(r)}}
	return page.Write(dir, p, struct {
		page.Header
		*people.Result
	}{page.HeaderOf(p.Kind), r})
}

// PrintPeople writes the bands, their results and the people as plain text. Of many people it lists the most active.
func PrintPeople(w io.Writer, r *people.Result) error {
	if len(r.Players) == 0 {
		return printText(w, peopleProse.Fill("subtitle", r)+".\n")
	}
	listed, heading := listedPeople(r)
	text := fmt.Sprintf("%s.\n\n%v\n%s\n%v\n%s:\n%v", peopleProse.Fill("subtitle", r), oneLine(bandsTable(r)),
		"Score (and games) against each level, by the band that the person's other games give:", oneLine(resultsTable(r, allResults, "%.0f%%\n%d")),
		heading, oneLine(peopleTable(listed)))
	if r.BlackAdvantage != nil {
		text += "\n" + peopleProse.Fill("colour", r) + "\n"
	}
	return printText(w, text)
}

// oneLine puts the small print of a page's table in brackets.
func oneLine(t page.Table) format.Table {
	for _, row := range t.Rows {
		for i, cell := range row {
			if first, rest, found := strings.Cut(cell, "\n"); found {
				row[i] = first + " (" + rest + ")"
			}
		}
	}
	return format.Table(t)
}

func peopleSection(r *people.Result) page.Section {
	section := page.Section{Title: peopleTitle}
	if r == nil {
		return section
	}
	if len(r.Players) == 0 {
		section.Warn(r.Warnings)
		return section
	}
	section.Add(peopleProse.Text("opening", r), bandsTable(r), peopleProse.Note("bands", nil))
	section.Warn(r.Warnings)
	const cell = "%.0f%%\nof %d"
	section.Add(page.Heading("Results by band and level"), resultsTable(r, allResults, cell), peopleProse.Note("results", nil))
	if r.AsBlack > 0 && r.AsWhite > 0 {
		section.Add(page.Details{Summary: "The same, by the person's colour", Blocks: []page.Block{
			page.Heading("As Black"), resultsTable(r, func(r people.Results) stats.Games { return r.AsBlack }, cell),
			page.Heading("As White"), resultsTable(r, func(r people.Results) stats.Games { return r.AsWhite }, cell),
		}})
	}
	if r.BlackAdvantage != nil {
		section.Add(peopleProse.Text("colour", r))
	}
	if len(r.Players) > 1 {
		section.Add(append(bandsFigure(r), peopleFigure(r)))
	}
	listed, heading := listedPeople(r)
	section.Add(page.Heading(heading), peopleTable(listed))
	if len(listed) < len(r.Players) {
		const mostFolded = 500
		all, summary := r.Players, fmt.Sprintf("All %d people", len(r.Players))
		if len(all) > mostFolded {
			all, summary = all[:mostFolded], fmt.Sprintf("The %d highest rated; report.json has all %d", mostFolded, len(all))
		}
		section.Add(page.Details{Summary: summary, Blocks: []page.Block{peopleTable(all)}})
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
		people.Choice
		All    int
		Colour string
	}{band, *choices[0], len(r.Players), heads[0]}
	return []string{fmt.Sprintf("%s They would score about %.0f%% against it.", peopleProse.Fill("claim", data), 100*choices[0].Score)}
}

// bandsFigure is empty if no band met a level often enough.
func bandsFigure(r *people.Result) page.Row {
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
	return page.Row{page.Figure{Name: "bands", Caption: fmt.Sprintf("The table's cells of %d games or more.", fewestGames), Chart: chart.Chart{
		Title: "Each band's score against each level", X: chart.Axis{Label: "Level", Scale: chart.Whole, Min: 0.5, Max: float64(len(r.LevelElos)) + 0.5},
		Y:      chart.Axis{Label: "Score", Scale: chart.Percent, Min: 0, Max: 1},
		Layers: append([]chart.Layer{chart.Rule{At: 0.5, Colour: chart.Grey}}, layers...),
	}}}
}

func peopleFigure(r *people.Result) page.Figure {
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
	top := len(r.LevelElos)
	return page.Figure{Name: "people", Caption: caption, Chart: chart.Chart{
		Title: "People's ratings", X: chart.Axis{Label: "Rank", Scale: chart.Whole}, Y: chart.Axis{Label: "Elo"},
		Layers: []chart.Layer{
			chart.Rule{Name: "level 1", At: r.LevelElos[0], Colour: chart.Green},
			chart.Rule{Name: fmt.Sprint("level ", top), At: r.LevelElos[top-1], Colour: chart.Vermilion}, dots,
		},
	}}
}
