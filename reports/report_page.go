package reports

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/strategy"
	"alquerque/reports/internal/summary"
	"alquerque/selfplay"
)

func (n *reportNumbers) page(title string) page.Page {
	sections := []page.Section{n.opening(), n.comparison()}
	if s := n.Summary; s != nil {
		sections = slices.Concat(sections, []page.Section{s.Results(), s.Course(), s.QuietRule()}, n.Strategy.Sections())
	}
	sections = append(sections, fitSection(n.Fit), checkingMatchSection(n.Match), n.sources())
	return page.Page{Kind: reportKind, Title: cmp.Or(title, "Alquerque strategy report"), Subtitle: prose.Fill("subtitle", n), Sections: sections}
}

func (n *reportNumbers) opening() (section page.Section) {
	section.Warn(n.Warnings)
	if n.Summary == nil {
		return section
	}
	section.Title = "Findings"
	if len(n.Findings) == 0 {
		section.Add(page.Text("These games are too few, or too alike, to support any finding."))
	} else {
		section.Add(page.Findings(n.Findings), prose.Note("findings", nil))
	}
	section.Add(n.Summary.Facts())
	return section
}

func (n *reportNumbers) comparison() page.Section {
	section := page.Section{Title: "Side by side"}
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
		section.Add(page.Note("The other sections pool these datasets."))
	}
	return section
}

func (n *reportNumbers) sources() page.Section {
	table := page.Table{Head: []string{"Dataset", "Bots", "Openings", "Games", "Quiet limit"}, TextColumns: 3}
	for _, d := range n.Datasets {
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
		table.Add(origin, cmp.Or(strings.Join(bots, "; "), "–"), cmp.Or(d.Settings.Openings, "–"),
			format.Count(d.Games), fmt.Sprint(d.Settings.Rules.Limit()))
	}
	section := page.Section{Title: "Sources and methods"}
	section.Add(table, prose.Text("methods", nil))
	if n.Strategy != nil {
		section.Add(n.Strategy.Methods()...)
	}
	return section
}

//go:embed prose.tmpl
var proseFiles embed.FS

var prose = page.MustParseProse(proseFiles, "prose.tmpl")

func checkingMatchSection(r *selfplay.MatchResult) page.Section {
	section := page.Section{Title: "The checking match"}
	if r == nil {
		return section
	}
	section.Add(prose.Text("checking match", r))
	section.Warn(r.Warnings)
	section.Add(matchFacts(r), pairCountsFigure(r.Pairs))
	return section
}
