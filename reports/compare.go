package reports

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/compare"
	"alquerque/internal/view"
	"alquerque/selfplay/check"
	"alquerque/stats"
)

// Compare shows the findings on a new version of a bot, and how to repeat each failure. Its page adds the match.
func Compare(r *compare.Result) view.View {
	table := view.Table{Head: []string{"Finding", "Status", "Evidence"}, TextColumns: 3}
	var remarks view.List
	var failures []view.Section
	for _, f := range r.Findings {
		status := string(f.Status)
		if f.Status == check.Fail {
			status, failures = "FAIL", append(failures, findingSection(f))
		} else if f.Example != nil {
			failures = append(failures, findingSection(f).PageOnly())
		}
		table.Add(string(f.Kind), status, f.Summary)
		remarks = append(remarks, f.Remarks...)
	}
	bots, verdict := view.List{"New: " + botText(r.New), "Old: " + botText(r.Old)}, compareVerdict(r)
	summary := view.Section{Title: "Findings", Blocks: []view.Block{view.Only(view.OnPage|view.InMarkdown, view.Lead(verdict)), bots, table}}
	if len(remarks) > 0 {
		summary.Add(view.Heading("Remarks, which fail nothing:"), remarks)
	}
	v := view.View{Data: r, Kind: view.ComparePage, Title: "Comparison", Subtitle: r.New.Name + " against " + r.Old.Name}
	v.Headline = fmt.Sprintf("%s against %s: %s", r.New.Name, r.Old.Name, r.Verdict)
	v.Sections = slices.Concat([]view.Section{summary}, failures, []view.Section{changeSection(r.Change)})
	if m := r.Match; m != nil {
		v.Sections = append(v.Sections, matchSection("The match", m).PageOnly(), worstPairsSection(m), failuresSection(m.Failures), contestSettingsSection(m.Settings))
		v.Warnings = m.Warnings
	}
	// A terminal shows its last line best.
	v.Sections = append(v.Sections, view.Section{Blocks: []view.Block{view.Only(view.InText, view.Text(verdict))}})
	return v
}

func compareVerdict(r *compare.Result) string {
	m := r.Match
	switch {
	case r.Verdict == stats.Fail:
		kinds := strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Failed()), "[]"), " ", ", ")
		return "FAIL: the new bot falls short of the old one in " + kinds + "."
	case r.Verdict == stats.Undecided:
		return "UNDECIDED: no bug was found, but the games do not show whether the new bot is strong enough. " + matchConclusion(m)
	case m.SameGames:
		return "PASS: no bug was found, and the new bot plays just as the old one does."
	case m.SPRT.Elo0 >= 0 || m.Caveat == "" && m.EloLow > 0 || m.OneSided():
		return "PASS: no bug was found, and the new bot beat the old one by more than luck explains."
	}
	return "PASS: no bug was found, and the bots played until it was clear that the new one is not much weaker. A small loss is still possible."
}

func findingSection(f compare.Finding) view.Section {
	section := view.Section{Title: "A doubt about " + string(f.Kind), Blocks: []view.Block{view.Only(view.OnPage, view.Text(f.Summary))}}
	if f.Status == check.Fail {
		section.Title = "Failure: " + string(f.Kind)
		section.Add(view.Only(view.OffPage, view.Heading("FAIL "+string(f.Kind))), view.Text("Likely cause: "+f.Cause))
	}
	if f.Example != nil {
		section.Add(caseBlocks(f.Example, "")...)
	}
	return section
}

func changeSection(c compare.Change) view.Section {
	section := view.Section{Title: "What changed"}
	if c.Summary != "" {
		section.Add(view.Text(c.Summary))
	}
	if f := c.First; f != nil {
		section.Add(view.Textf("They first part at %v. Old: %s. New: %s.", f.Position, f.Expected, f.Got),
			view.Only(view.OnPage, view.Diagram{Position: f.Position}, view.Code(strings.Join(f.Commands, "\n"))))
	}
	return section
}
