package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/ladder"
	"alquerque/stats"
)

// suitsColumns returns the choices that the log supports, and what each is for.
func suitsColumns(s ladder.Suits) (heads []string, choices []*ladder.Choice) {
	for i, choice := range []*ladder.Choice{s.Either, s.AsBlack, s.AsWhite} {
		if choice != nil {
			heads, choices = append(heads, []string{"over both colours", "as Black", "as White"}[i]), append(choices, choice)
		}
	}
	return heads, choices
}

func suitsHead(s ladder.Suits) []string {
	heads, _ := suitsColumns(s)
	for i, head := range heads {
		heads[i] = "Level " + head
	}
	return heads
}

func suitsCells(b ladder.Band) (cells []string) {
	_, choices := suitsColumns(b.Suits)
	for _, c := range choices {
		cell := fmt.Sprintf("%d\n%.0f%%", c.Level, 100*c.Score)
		if c.Level == 1 && c.Score < 0.35 {
			cell += ", too strong"
		} else if c.Level == len(b.Results) && c.Score > 0.65 {
			cell += ", too weak"
		} else if b.Results[c.Level-1].Games.Total() == 0 {
			cell += ", untried"
		}
		cells = append(cells, cell)
	}
	return cells
}

func plainElo(elo float64) string { return strings.TrimPrefix(wholeElo(elo), "+") }

func ratingCell(r ladder.Rating) string {
	return fmt.Sprintf("%s\n%s to %s", plainElo(r.Elo), plainElo(r.EloLow), plainElo(r.EloHigh))
}

func bandsTable(r *ladder.People) page.Table {
	table := page.Table{Head: slices.Concat([]string{"Band", "People", "Mean rating"}, suitsHead(r.Players[0].Suits))}
	for _, b := range r.Bands {
		if b.People > 0 {
			table.Add(slices.Concat([]string{b.Name, format.Count(b.People), ratingCell(*b.Mean)}, suitsCells(b))...)
		}
	}
	return table
}

func allResults(r ladder.Results) stats.Games { return r.Games }

// resultsTable has a row for each band and a column for each level, if they have games.
// The layout of a cell takes the score and the number of games.
func resultsTable(r *ladder.People, pick func(ladder.Results) stats.Games, layout string) page.Table {
	played := func(results ladder.Results) bool { return pick(results).Total() > 0 }
	bands := slices.Concat(r.Bands, []ladder.Band{{Name: "one game only", Results: r.OneGame}})
	bands = slices.DeleteFunc(bands, func(b ladder.Band) bool { return !slices.ContainsFunc(b.Results, played) })
	table := page.Table{Head: []string{"Band"}}
	for _, b := range bands {
		table.Add(b.Name)
	}
	for level := range r.LevelElos {
		if !slices.ContainsFunc(bands, func(b ladder.Band) bool { return played(b.Results[level]) }) {
			continue
		}
		table.Head = append(table.Head, fmt.Sprint("Level ", level+1))
		for i, b := range bands {
			cell := "–"
			if games := pick(b.Results[level]); games.Total() > 0 {
				cell = fmt.Sprintf(layout, 100*games.Score(), games.Total())
			}
			table.Rows[i] = append(table.Rows[i], cell)
		}
	}
	return table
}

func listedPeople(r *ladder.People) (listed []ladder.Person, heading string) {
	if len(r.Players) <= mostPeopleListed {
		return r.Players, "People"
	}
	listed = slices.Clone(r.Players)
	slices.SortStableFunc(listed, func(a, b ladder.Person) int { return cmp.Compare(b.Games.Total(), a.Games.Total()) })
	listed = listed[:mostActive]
	slices.SortStableFunc(listed, func(a, b ladder.Person) int { return cmp.Compare(b.Elo, a.Elo) })
	return listed, fmt.Sprintf("The %d people with the most games, of %s", mostActive, format.Count(len(r.Players)))
}

func peopleTable(people []ladder.Person) page.Table {
	table := page.Table{Head: slices.Concat([]string{"Person", "Games", "Score", "Rating"}, suitsHead(people[0].Suits))}
	for _, p := range people {
		row := []string{format.Printable(p.Name), format.Count(p.Games.Total()), fmt.Sprintf("%.0f%%", 100*p.Games.Score()), ratingCell(p.Rating)}
		_, choices := suitsColumns(p.Suits)
		for _, c := range choices {
			row = append(row, fmt.Sprint(c.Level))
		}
		table.Add(row...)
	}
	return table
}
