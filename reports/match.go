package reports

import (
	"fmt"
	"os"
	"path/filepath"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/textfile"
	"alquerque/internal/view"
	"alquerque/selfplay"
	"alquerque/selfplay/analysis"
	"alquerque/stats"
)

// Match shows a match's figures and conclusion. Its page also replays the worst pairs.
func Match(r *selfplay.MatchResult) view.View {
	result := matchSection("Result", r)
	result.Add(view.Only(view.InMarkdown, matchConditions(r)))
	return view.View{
		Data: r, Kind: view.MatchPage, Title: "Match", Subtitle: r.New.Name + " against " + r.Old.Name, Headline: matchHeadline(r), Warnings: r.Warnings,
		Sections: []view.Section{result, worstPairsSection(r), failuresSection(r.Failures), contestSettingsSection(r.Settings)},
	}
}

func matchSection(title string, r *selfplay.MatchResult) view.Section {
	figures := view.Row{pairCountsFigure(r.Pairs)}
	if r.SPRT != nil {
		figures = append(view.Row{llrFigure(r)}, figures...)
	}
	// A terminal shows its last line best, so there the conclusion follows the table.
	table := matchTable(r)
	return view.Section{Title: title, Blocks: []view.Block{
		view.Only(view.OnPage, matchFacts(r)), view.Only(view.InText, table), view.Text(matchConclusion(r)), figures,
		view.Only(view.OnPage|view.InMarkdown, view.Details{Summary: "All figures", Blocks: []view.Block{table}}),
	}}
}

func matchFacts(r *selfplay.MatchResult) (facts view.Facts) {
	if r.SPRT != nil {
		facts = append(facts, view.Fact{Label: "Verdict", Value: string(r.Verdict), Detail: r.SPRT.String()})
	}
	elo := view.Fact{Label: "Elo", Value: format.Signed(r.Elo, 1), Detail: r.Caveat}
	if r.OneSided() {
		elo.Value, elo.Detail = "–", oneSided
	} else if r.Caveat == "" {
		elo.Detail = fmt.Sprintf("95%%: %s to %s", format.Signed(r.EloLow, 1), format.Signed(r.EloHigh, 1))
	}
	outcomes := fmt.Sprintf("%s won, %s drawn, %s lost", format.Count(r.Outcomes[2]), format.Count(r.Outcomes[1]), format.Count(r.Outcomes[0]))
	facts = append(facts, elo, view.Fact{Label: "Score", Value: format.Percent(r.Score), Detail: outcomes},
		view.Fact{Label: "Games", Value: format.Count(r.Games), Detail: "from " + format.Plural(r.Openings, "opening")})
	if r.Caveat == "" {
		facts = append(facts, view.Fact{Label: "Normalized Elo", Value: format.Signed(r.NormalizedElo, 1),
			Detail: fmt.Sprintf("± %.1f; LOS %s", r.NormalizedEloError, losText(r.Estimate))})
	}
	return facts
}

func pairCountsFigure(pairs stats.Pairs) view.Figure {
	var counts chart.Series
	for _, n := range pairs {
		counts.Values = append(counts.Values, float64(n))
	}
	return view.Figure{Name: "pairs", Caption: "Each opening is played with both colours. A score of 1 is an even result.", Chart: chart.Chart{
		Title:  "Pairs by the new bot's score",
		X:      chart.Axis{Label: "Score in a pair", Categories: []string{"0", "0.5", "1", "1.5", "2"}},
		Y:      chart.Axis{Label: "Pairs", Scale: chart.Whole},
		Layers: []chart.Layer{chart.Bars{Series: []chart.Series{counts}}},
	}}
}

// evenlySpaced returns up to 500 of the indexes below n, the last among them.
func evenlySpaced(n int) []int {
	indexes := make([]int, min(n, 500))
	for i := range indexes {
		indexes[i] = i * (n - 1) / max(1, len(indexes)-1)
	}
	return indexes
}

func llrFigure(r *selfplay.MatchResult) view.Figure {
	path := chart.Line{Colour: chart.Blue, Points: []chart.Point{{}}}
	for _, i := range evenlySpaced(len(r.LLRPath)) {
		path.Points = append(path.Points, chart.Point{X: float64(2 * (i + 1)), Y: r.LLRPath[i]})
	}
	lower, upper := r.SPRT.Limits()
	return view.Figure{Name: "llr", Caption: "The test ends when the log-likelihood ratio reaches either line.", Chart: chart.Chart{
		Title: "SPRT of " + r.SPRT.String(), X: chart.Axis{Label: "Games", Scale: chart.Whole}, Y: chart.Axis{Label: "LLR"},
		Layers: []chart.Layer{chart.Rule{Name: "pass", Colour: chart.Green, At: upper}, chart.Rule{Name: "fail", Colour: chart.Vermilion, At: lower}, path},
	}}
}

func worstPairsSection(r *selfplay.MatchResult) view.Section {
	section := view.Section{Title: "Worst pairs"}
	if len(r.Worst) == 0 {
		section.Add(view.Text("The new bot lost no pair."))
		return section.PageOnly()
	}
	section.Add(prose.Text("worst pairs", nil))
	lines := ""
	for _, pair := range r.Worst {
		lines += pair.Opening().String() + "\n"
	}
	section.Add(view.Code(lines))
	for _, pair := range r.Worst {
		section.Add(view.Heading(fmt.Sprintf("Pair %d: %g of 2 points", pair[0].Pair, pair.Points())),
			pairReplay(pair[0], game.Black), pairReplay(pair[1], game.White))
	}
	return section.PageOnly()
}

// pairReplay shows a game in which the new bot had this side.
func pairReplay(g *datasets.Game, side game.Side) view.Replay {
	outcome := [...]string{"loses", "draws", "wins"}[int(2*g.Result.Score(side))]
	replay := view.Replay{
		Title: fmt.Sprintf("Game %d: the new bot %s as %v", g.ID, outcome, side), Ending: view.Ending(g),
		Start: g.Start, Moves: g.Moves, Shown: g.OpeningPlies, Given: g.OpeningPlies, Remarks: map[int]view.Remark{},
	}
	for ply, search := range g.Searches {
		if search.Scored {
			replay.Remarks[ply] = view.Remark{Text: analysis.ScoreText(eval.Score(search.Score))}
		}
	}
	return replay
}

func failuresSection(failures []selfplay.Failure) view.Section {
	section := view.Section{Title: "Forfeits"}
	for _, f := range failures {
		section.Add(view.Text(fmt.Sprintf("%s forfeited %s (%s). The first was game %d:", f.Bot,
			format.Plural(f.Games, "game"), f.Ending, f.FirstGame)), view.Code(f.Note))
	}
	return section.PageOnly()
}

func contestSettingsSection(s datasets.Settings) view.Section {
	table := view.Table{Head: []string{"Setting", "Value"}, TextColumns: 2}
	for _, b := range s.Bots {
		text := b.Spec
		for _, hash := range [][2]string{{"weights", b.Weights}, {"program", b.Files}, {"named files", b.NamedFiles}, {"identity", b.Identity}} {
			if hash[1] != "" {
				text += fmt.Sprintf("\n%s %.12s", hash[0], hash[1])
			}
		}
		label := "Bot"
		if b.Name != b.Spec {
			label += " " + b.Name
		}
		table.Add(label, text)
	}
	for _, row := range [][2]string{
		{"Plan", s.Plan}, {"Openings", s.Openings}, {"Clock", s.Clock}, {"Refereeing", s.Refereeing}, {"Seed", fmt.Sprint(s.Seed)},
		{"Quiet limit", fmt.Sprint(s.Rules.Limit())}, {"Bench signature", s.Signature},
	} {
		if row[1] != "" {
			table.Add(row[:]...)
		}
	}
	return view.Section{Title: "Settings", Blocks: []view.Block{table}}.PageOnly()
}

// LoadMatch reads the numbers that the folder of a [Match] holds. The path is that of their
// file, of its folder, or of a match's folder with that one as "report" inside.
func LoadMatch(path string) (*selfplay.MatchResult, error) {
	for _, inner := range []string{"report", view.NumbersFile} {
		if _, err := os.Stat(filepath.Join(path, inner)); err == nil {
			path = filepath.Join(path, inner)
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s holds no report of a match", path)
	}
	text, err := textfile.Read(path, 16<<20)
	if err != nil {
		return nil, err
	}
	var numbers struct {
		view.Header
		selfplay.MatchResult
	}
	header := view.HeaderOf(view.MatchPage)
	if err := textfile.DecodeJSON(path, text, header.Format, header.Version, &numbers); err != nil {
		return nil, err
	}
	r := &numbers.MatchResult
	if r.RepeatedPairs > 0 && r.Efforts == nil { // only the first release wrote no efforts
		r.Caveat = "no interval: repeated pairs were left out"
		r.Warnings = append(r.Warnings, "The repeated pairs were left out of this match, which can bias its figures and its verdict. "+
			"Play it again in a new folder.")
	}
	return r, nil
}
