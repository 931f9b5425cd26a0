package reports

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/strategy"
	"alquerque/reports/internal/summary"
	"alquerque/selfplay"
	"alquerque/selfplay/openings"
)

func (n *reportNumbers) view(title string) view.View {
	sections := slices.Concat([]view.Section{n.overview()}, n.siteSections(), []view.Section{n.comparison()})
	if s := n.Summary; s != nil {
		sections = slices.Concat(sections, []view.Section{n.findings(), n.Strategy.HowToPlay(), s.Results(), s.Course(), s.QuietRule()}, n.Strategy.Sections())
	}
	sections = append(sections, scalingSection(n.Scaling), fitSection(n.Fit), checkingMatchSection(n.Match), n.sources())
	return view.View{Data: n, Versioned: true, Kind: view.ReportPage,
		Title: cmp.Or(title, "Alquerque strategy report"), Subtitle: prose.Fill("subtitle", n), Sections: sections}
}

func (n *reportNumbers) findings() view.Section {
	section := view.Section{Title: "Advice from the games"}
	if len(n.Findings) == 0 {
		section.Add(view.Text("These games are too few, or too alike, to support any finding."))
	} else {
		section.Add(prose.Text("findings", nil), view.Findings(n.Findings))
	}
	return section
}

func (n *reportNumbers) comparison() view.Section {
	section := view.Section{Title: "Side by side"}
	if len(n.Datasets) < 2 {
		return section
	}
	var all []*summary.Summary
	var names []string
	var advice [][]strategy.Advice
	for _, d := range n.Datasets {
		all = append(all, d.Summary)
		names, advice = append(names, d.Name), append(advice, d.Advice)
	}
	section.Add(summary.Compare(names, all)...)
	section.Add(strategy.CompareAdvice(names, advice)...)
	if n.Summary != nil {
		section.Add(view.Note("The other sections pool these datasets."))
	}
	return section
}

func (n *reportNumbers) sources() view.Section {
	table := view.Table{Head: []string{"Dataset", "Bots", "Openings", "Games", "Quiet limit"}, TextColumns: 3}
	for i, d := range slices.Concat(n.Datasets, n.OpeningDatasets) {
		var bots []string
		for _, b := range d.Settings.Bots {
			if b.Name == b.Spec {
				bots = append(bots, b.Spec)
			} else {
				bots = append(bots, b.Name+" = "+b.Spec)
			}
		}
		origin := d.Name + "\n" + d.Settings.Kind
		if len(bots) > 0 {
			origin += fmt.Sprintf(", seed %d", d.Settings.Seed)
		}
		if i >= len(n.Datasets) {
			origin += "\nonly for the openings in play"
		}
		book := cmp.Or(d.Settings.Openings, "–")
		if openings.IsGenerated(book) {
			book = "random moves\n" + book
		}
		table.Add(origin, cmp.Or(strings.Join(bots, "; "), "–"), book, format.Count(d.Games), fmt.Sprint(d.Settings.Rules.Limit()))
	}
	methods := view.Details{Summary: "How the figures came about", Blocks: []view.Block{prose.Text("methods", nil)}}
	if n.Strategy != nil {
		methods.Blocks = append(methods.Blocks, n.Strategy.Methods()...)
	}
	return view.Section{Title: "Sources and methods", Blocks: []view.Block{table, methods}}
}

//go:embed prose.tmpl
var proseFiles embed.FS

var prose = view.MustParseProse(proseFiles, "prose.tmpl")

func checkingMatchSection(r *selfplay.MatchResult) view.Section {
	section := view.Section{Title: "The checking match"}
	if r == nil {
		return section
	}
	section.Add(prose.Text("checking match", r))
	section.Warn(r.Warnings)
	section.Add(view.Method{matchFacts(r), pairCountsFigure(r.Pairs)})
	return section
}
