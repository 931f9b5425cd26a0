package reports

import (
	"fmt"
	"io"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/selfplay"
	"alquerque/stats"
)

// PrintMatch writes a match's figures as plain text.
func PrintMatch(w io.Writer, r *selfplay.MatchResult) error {
	return printText(w, fmt.Sprintf("%v\n%s\n", matchTable(r), matchConclusion(r)))
}

// PrintCounts writes, as plain text, the strength that counts show and, if there
// is a test, its verdict on them.
func PrintCounts(w io.Writer, counts stats.Counts, test *stats.SPRT) error {
	var table format.Table
	addCounts(&table, counts)
	addEstimate(&table, counts.Estimate())
	if test != nil {
		verdict, llr := test.Judge(counts)
		addTest(&table, *test, verdict, llr)
	}
	return printText(w, table.String())
}

// PrintMatchMarkdown writes a match as a comment for a pull request.
func PrintMatchMarkdown(w io.Writer, r *selfplay.MatchResult) error {
	return printText(w, matchMarkdown(r))
}

func printText(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

func matchMarkdown(r *selfplay.MatchResult) string {
	heading := "Match"
	if r.SPRT != nil {
		heading = "SPRT " + string(r.Verdict)
	}
	table := matchTable(r)
	table.Head = []string{"Figure", "Value"}
	for _, botRow := range table.Rows[:2] {
		botRow[1] = format.CodeSpan(botRow[1])
	}
	table.Add("openings", r.Settings.Openings)
	if r.Settings.Clock != "" {
		table.Add("clock", r.Settings.Clock)
	}
	if r.Settings.Refereeing != "" {
		table.Add("refereeing", r.Settings.Refereeing)
	}
	if r.Games > 0 && r.StoredGames == r.Games {
		table.Add("source", "read from the stored games; none was played")
	}
	headline := r.Estimate.String()
	if r.Caveat != "" {
		headline = fmt.Sprintf("%d won, %d drawn, %d lost (%s)", r.Outcomes[2], r.Outcomes[1], r.Outcomes[0], r.Caveat)
	}
	text := fmt.Sprintf("### %s: %s\n\n%s\n\n%s", heading, headline, matchConclusion(r), table.Markdown())
	for _, warning := range r.Warnings {
		text += fmt.Sprintf("\n> %s\n", format.CodeSpan(warning))
	}
	return text
}

// matchTable lists a match's two bots, and then its figures.
func matchTable(r *selfplay.MatchResult) format.Table {
	table := format.Table{Rows: [][]string{{"new", botText(r.New)}, {"old", botText(r.Old)}}, TextColumns: 2}
	addCounts(&table, r.Outcomes)
	addCounts(&table, r.Pairs)
	if len(r.Failures) > 0 {
		forfeits := map[string]int64{}
		for _, failure := range r.Failures {
			forfeits[failure.Bot] += failure.Games
		}
		table.Add("forfeits", fmt.Sprintf("%d by new, %d by old (counted as losses)", forfeits[r.New.Name], forfeits[r.Old.Name]))
	}
	if len(r.Efforts) == 2 {
		newer, older := r.Efforts[0], r.Efforts[1]
		if newer.Restarts+older.Restarts > 0 {
			table.Add("restarts", fmt.Sprintf("%d of new, %d of old (stalled or died between games)", newer.Restarts, older.Restarts))
		}
		table.Add("a move of new", effortText(newer))
		table.Add("a move of old", effortText(older))
	}
	addEstimate(&table, r.Estimate)
	if r.SPRT != nil {
		addTest(&table, *r.SPRT, r.Verdict, *r.LLR)
	}
	return table
}

func addCounts(table *format.Table, counts stats.Counts) {
	switch c := counts.(type) {
	case stats.Pairs:
		table.Add("pairs", fmt.Sprintf("%d,%d,%d,%d,%d (with 0, 0.5, 1, 1.5 and 2 points)", c[0], c[1], c[2], c[3], c[4]))
	case stats.Games:
		table.Add("games", fmt.Sprintf("%d (%d won, %d drawn, %d lost)", c.Total(), c[2], c[1], c[0]))
	}
}

// effortText gives a bot's mean time and nodes for a move.
func effortText(e selfplay.Effort) string {
	if e.Moves == 0 {
		return "no moves"
	}
	text := fmt.Sprintf("%.2f ms (at most %.1f ms)", 1000*e.MeanSeconds, 1000*e.MostSeconds)
	if nodes := int64(e.MeanNodes + 0.5); nodes > 0 {
		text += ", " + format.Plural(nodes, "node")
	}
	return text
}

const oneSided = "too one-sided to measure"

// addEstimate leaves out what thin data cannot support.
func addEstimate(table *format.Table, e stats.Estimate) {
	table.Add("score", fmt.Sprintf("%.2f%%", 100*e.Score))
	if e.OneSided() {
		table.Add("Elo", oneSided)
		return
	}
	if e.Caveat != "" {
		table.Add("Elo", fmt.Sprintf("%+.1f (%s)", e.Elo, e.Caveat))
		return
	}
	table.Add("Elo", fmt.Sprintf("%+.1f (95%% interval %+.1f to %+.1f)", e.Elo, e.EloLow, e.EloHigh))
	table.Add("normalized Elo", fmt.Sprintf("%+.1f ± %.1f", e.NormalizedElo, e.NormalizedEloError))
	table.Add("LOS", losText(e))
}

func addTest(table *format.Table, test stats.SPRT, verdict stats.Verdict, llr float64) {
	lower, upper := test.Limits()
	table.Add("SPRT", fmt.Sprintf("%v, alpha %g, beta %g", test, test.Alpha, test.Beta))
	table.Add("LLR", fmt.Sprintf("%.2f (fails at %.2f, passes at %.2f)", llr, lower, upper))
	table.Add("verdict", string(verdict))
}

// losText writes the likelihood of superiority without rounding it to a certainty.
func losText(e stats.Estimate) string {
	switch {
	case e.LOS > 0.999:
		return "over 99.9%"
	case e.LOS < 0.001:
		return "under 0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*e.LOS)
}

// botText gives a bot's name, and its spec if the name hides that.
func botText(b datasets.Bot) string {
	if b.Spec == "" || strings.HasPrefix(b.Name, b.Spec) {
		return b.Name
	}
	return fmt.Sprintf("%s (%s)", b.Name, b.Spec)
}
