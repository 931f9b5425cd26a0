package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/internal/people"
	"alquerque/internal/view"
	"alquerque/stats"
)

// suitsColumns returns the choices that the log supports, and what each is for.
func suitsColumns(s people.Suits) (heads []string, choices []*people.Choice) {
	for i, choice := range []*people.Choice{s.Either, s.AsBlack, s.AsWhite} {
		if choice != nil {
			heads, choices = append(heads, []string{"over both colours", "as Black", "as White"}[i]), append(choices, choice)
		}
	}
	return heads, choices
}

func suitsHead(s people.Suits) []string {
	heads, _ := suitsColumns(s)
	for i, head := range heads {
		heads[i] = "Level " + head
	}
	return heads
}

// levelName returns the site's name for a level, or else the number after a prefix.
func levelName(r *people.Result, prefix string, level int) string {
	return cmp.Or(fmt.Sprintf("%.40s", format.Printable(r.Levels[level-1].Name)), fmt.Sprint(prefix, level))
}

// offeredLevels lists the levels that the advice chooses among.
func offeredLevels(r *people.Result) string {
	var names []string
	for _, l := range r.Levels {
		if l.Offered {
			names = append(names, fmt.Sprintf("%s (%s)", levelName(r, "level ", l.Level), plainElo(r.LevelElos[l.Level-1])))
		}
	}
	return strings.Join(names, ", ")
}

func suitsCells(r *people.Result, b people.Band) (cells []string) {
	_, choices := suitsColumns(b.Suits)
	for _, c := range choices {
		cell := fmt.Sprintf("%s\n%.0f%%", levelName(r, "", c.Level), 100*c.Score)
		if c.Score < 0.35 {
			cell += ", too strong"
		} else if c.Score > 0.65 {
			cell += ", too weak"
		} else if r.Levels[c.Level-1].Games == 0 {
			cell += ", untried"
		}
		cells = append(cells, cell)
	}
	return cells
}

func plainElo(elo float64) string { return strings.TrimPrefix(wholeElo(elo), "+") }

func ratingCell(r people.Rating) string {
	return fmt.Sprintf("%s\n%s to %s", plainElo(r.Elo), plainElo(r.EloLow), plainElo(r.EloHigh))
}

func bandsTable(r *people.Result) view.Table {
	table := view.Table{Head: slices.Concat([]string{"Band", "People", "Mean rating"}, suitsHead(r.Players[0].Suits))}
	for _, b := range r.Bands {
		if b.People > 0 {
			table.Add(slices.Concat([]string{b.Name, format.Count(b.People), ratingCell(*b.Mean)}, suitsCells(r, b))...)
		}
	}
	return table
}

func allResults(r people.Results) stats.Games { return r.Games }

// resultsTable has a row for each band and a column for each level, if they have games.
func resultsTable(r *people.Result, pick func(people.Results) stats.Games) view.Table {
	played := func(results people.Results) bool { return pick(results).Total() > 0 }
	bands := slices.Concat(r.Bands, []people.Band{{Name: "one game only", Results: r.OneGame}})
	bands = slices.DeleteFunc(bands, func(b people.Band) bool { return !slices.ContainsFunc(b.Results, played) })
	table := view.Table{Head: []string{"Band"}}
	for _, b := range bands {
		table.Add(b.Name)
	}
	for level := range r.LevelElos {
		if !slices.ContainsFunc(bands, func(b people.Band) bool { return played(b.Results[level]) }) {
			continue
		}
		table.Head = append(table.Head, levelName(r, "Level ", level+1))
		for i, b := range bands {
			cell := "–"
			if games := pick(b.Results[level]); games.Total() > 0 {
				cell = fmt.Sprintf("%.0f%%\nof %d", 100*games.Score(), games.Total())
			}
			table.Rows[i] = append(table.Rows[i], cell)
		}
	}
	return table
}

func listedPeople(r *people.Result) (listed []people.Person, heading string) {
	if len(r.Players) <= mostPeopleListed {
		return r.Players, "People"
	}
	listed = slices.Clone(r.Players)
	slices.SortStableFunc(listed, func(a, b people.Person) int { return cmp.Compare(b.Games.Total(), a.Games.Total()) })
	listed = listed[:mostActive]
	slices.SortStableFunc(listed, func(a, b people.Person) int { return cmp.Compare(b.Elo, a.Elo) })
	return listed, fmt.Sprintf("The %d people with the most games, of %s", mostActive, format.Count(len(r.Players)))
}

func peopleTable(r *people.Result, people []people.Person) view.Table {
	table := view.Table{Head: slices.Concat([]string{"Person", "Games", "Score", "Rating"}, suitsHead(people[0].Suits))}
	for _, p := range people {
		row := []string{format.Printable(p.Name), format.Count(p.Games.Total()), fmt.Sprintf("%.0f%%", 100*p.Games.Score()), ratingCell(p.Rating)}
		_, choices := suitsColumns(p.Suits)
		for _, c := range choices {
			row = append(row, levelName(r, "", c.Level))
		}
		table.Add(row...)
	}
	return table
}
