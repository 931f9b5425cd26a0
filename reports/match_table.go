package reports

import (
	"fmt"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay"
	"alquerque/stats"
)

func matchHeadline(r *selfplay.MatchResult) string {
	heading := "Match"
	if r.SPRT != nil {
		heading = "SPRT " + string(r.Verdict)
	}
	if r.Caveat != "" {
		return fmt.Sprintf("%s: %d won, %d drawn, %d lost (%s)", heading, r.Outcomes[2], r.Outcomes[1], r.Outcomes[0], r.Caveat)
	}
	return fmt.Sprintf("%s: %v", heading, r.Estimate)
}

// matchConditions tells a reader who did not run the match how it was played.
func matchConditions(r *selfplay.MatchResult) (list view.List) {
	for _, row := range [][2]string{{"Openings", r.Settings.Openings}, {"Clock", r.Settings.Clock}, {"Refereeing", r.Settings.Refereeing}} {
		if row[1] != "" {
			list = append(list, row[0]+": "+row[1])
		}
	}
	if r.Games > 0 && r.StoredGames == r.Games {
		list = append(list, "Source: read from the stored games; none was played")
	}
	return list
}

// matchTable lists a match's two bots, and then its figures.
func matchTable(r *selfplay.MatchResult) view.Table {
	table := view.Table{Rows: [][]string{{"new", botText(r.New)}, {"old", botText(r.Old)}}, TextColumns: 2}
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

func addCounts(table *view.Table, counts stats.Counts) {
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
func addEstimate(table *view.Table, e stats.Estimate) {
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

func addTest(table *view.Table, test stats.SPRT, verdict stats.Verdict, llr float64) {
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
