package reports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/clustered"
	"alquerque/internal/format"
	"alquerque/internal/people"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/stats"
)

// tagGroups holds the results of games by the value of a tag.
type tagGroups struct {
	Tag string `json:"tag"`
	// ScoreOf says whose results the groups hold: "people" against the computer, "Black",
	// or the "side" that has the value. If it is people's, other games are left out.
	ScoreOf string      `json:"score_of"`
	Groups  []*tagGroup `json:"groups"`
}

// Against reports whether the results are people's against the computer.
func (t *tagGroups) Against() bool { return t.ScoreOf == "people" }

type tagGroup struct {
	Value      string      `json:"value"`
	Games      stats.Games `json:"losses_draws_wins"`
	Unfinished int64       `json:"unfinished"`
	MeanPlies  float64     `json:"mean_plies"`
	// Score is missing if the samples are too few for an interval.
	Score *stats.Share `json:"score,omitempty"`

	samples map[sampleKey]stats.Games
}

// sampleKey names games that are not independent: one person's, or those from one opening.
type sampleKey struct {
	person  string
	opening uint64
}

const noValue = "(none)"

func groupGames(ctx context.Context, set datasets.Set, tag string, ofPeople bool) (*tagGroups, error) {
	grouping, err := set.GroupBy(ctx, tag)
	if err != nil {
		return nil, err
	}
	computers, err := people.FindComputers(ctx, set)
	if err != nil {
		return nil, err
	}
	t := &tagGroups{Tag: tag, ScoreOf: "Black"}
	if grouping.BySide {
		t.ScoreOf = "side"
	} else if ofPeople {
		t.ScoreOf = "people"
	}
	values := append(slices.Clone(grouping.Groups), "")
	for _, value := range values {
		t.Groups = append(t.Groups, &tagGroup{Value: cmp.Or(value, noValue), samples: map[sampleKey]stats.Games{}})
	}
	for _, d := range set {
		err := tally.EachPair(ctx, d, func(games []*datasets.Game) {
			opening := datasets.OpeningHash(games...)
			for _, g := range games {
				sides, sample := []game.Side{game.Black}, sampleKey{opening: opening}
				if grouping.BySide {
					sides = append(sides, game.White)
				} else if computer, ok := computers.Side(g); ofPeople && ok {
					sides, sample = []game.Side{computer.Opponent()}, sampleKey{person: computers.Person(g, computer.Opponent())}
				} else if ofPeople {
					continue
				}
				for _, side := range sides {
					t.Groups[slices.Index(values, grouping.Of(g, side))].add(g, side, sample)
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	t.Groups = slices.DeleteFunc(t.Groups, func(g *tagGroup) bool { return g.Games.Total()+g.Unfinished == 0 })
	for _, group := range t.Groups {
		group.Score = group.interval()
	}
	return t, nil
}

func (t *tagGroup) add(g *datasets.Game, side game.Side, key sampleKey) {
	if g.Result == game.Unfinished {
		t.Unfinished++
		return
	}
	outcome, sample := int(2*g.Result.Score(side)), t.samples[key]
	sample[outcome]++
	t.Games[outcome]++
	t.samples[key] = sample
	t.MeanPlies += (float64(len(g.Moves)) - t.MeanPlies) / float64(t.Games.Total())
}

func (t *tagGroup) interval() *stats.Share {
	const fewestSamples = 10
	if len(t.samples) < fewestSamples {
		return nil
	}
	var sums clustered.Sums
	// In a fixed order, so that the sums' last digits are the same each time.
	for _, games := range slices.SortedFunc(maps.Values(t.samples), func(a, b stats.Games) int { return slices.Compare(a[:], b[:]) }) {
		sums.Add(float64(games[2])+float64(games[1])/2, float64(games.Total()))
	}
	return new(stats.Wilson(sums.Effective(clustered.Alike)))
}

func groupsSection(t *tagGroups) view.Section {
	if t == nil {
		return view.Section{}
	}
	whose := map[string]string{"people": "People's score against the computer", "Black": "Black's score", "side": "Score"}[t.ScoreOf]
	table := view.Table{Head: []string{format.Printable(t.Tag), "Games", whose, "Won", "Drawn", "Lost", "Unfinished", "Mean length (plies)"}}
	var names []string
	var dots chart.Dots
	for _, g := range t.Groups {
		score, length := "–", "–"
		if g.Games.Total() > 0 {
			score, length = format.Percent(g.Games.Score()), fmt.Sprintf("%.0f", g.MeanPlies)
		}
		if s := g.Score; s != nil {
			score += fmt.Sprintf("\n%s to %s", format.Percent(s.Low), format.Percent(s.High))
			dots.Points = append(dots.Points, chart.Point{X: float64(len(names)), Y: s.Value, Low: s.Low, High: s.High})
			names = append(names, format.Printable(g.Value))
		}
		table.Add(format.Printable(g.Value), format.Count(g.Games.Total()+g.Unfinished), score,
			format.Count(g.Games[2]), format.Count(g.Games[1]), format.Count(g.Games[0]), format.Count(g.Unfinished), length)
	}
	section := view.Section{Title: "By " + format.Printable(t.Tag)}
	section.Add(table, peopleProse.Note("groups", t))
	if len(names) > 1 {
		section.Add(view.Figure{Name: "groups", Caption: "The groups that have an interval.", Chart: chart.Chart{
			Title: whose + ", by " + format.Printable(t.Tag), Sideways: true, X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Score", Scale: chart.Percent, Min: 0, Max: 1},
			Layers: []chart.Layer{chart.Rule{At: 0.5, Colour: chart.Grey}, dots},
		}})
	}
	return section
}
