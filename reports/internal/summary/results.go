package summary

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

//go:embed prose.tmpl
var proseFiles embed.FS

var prose = view.MustParseProse(proseFiles, "prose.tmpl")

// With more players than mostListed, the page lists the busiest and groups the rest by score.
const mostListed, busiest = 12, 6

// playerRows returns the listed players' records, overall and with each colour.
func (s Summary) playerRows() (players, detailed []row) {
	listed := s.Players
	if len(listed) > mostListed {
		listed = listed[:busiest]
	}
	for _, p := range listed {
		name := cmp.Or(p.Name, "(no name)")
		players = append(players, row{name, p.Overall})
		detailed = append(detailed, row{name + " as Black", p.AsBlack}, row{name + " as White", p.AsWhite})
	}
	return players, slices.DeleteFunc(detailed, func(r row) bool { return r.Score.N == 0 })
}

func (s Summary) colourRows() []row { return []row{{"Black", s.Black}, {"White", s.Black.Opposite()}} }

// Results returns the section on wins, draws and losses.
func (s Summary) Results() view.Section {
	section, given := view.Section{Title: "Results"}, prose.Fill("colours after given openings", s.Given)
	colours := s.colourRows()
	for i, r := range colours {
		if s.isAhead(r.Score) {
			section.Add(view.Findings{{Claim: fmt.Sprintf("%s did better than %s in these games.", r.name, colours[1-i].name),
				Evidence: strings.TrimSpace(prose.Fill("score", r.Score) + " " + given)}})
		}
	}
	if s.isConfounded() {
		section.Add(prose.Text("uneven colours", s.unevenColours() == 1))
	}
	players, detailed := s.playerRows()
	section.Add(recordTable("", append(players, colours...)),
		view.Figure{Name: "results-by-colour", Chart: recordChart("Results by colour", colours)},
		view.Details{Summary: "Each of these players with each colour", Blocks: []view.Block{recordTable("", detailed)}})
	if rest := s.Players[len(players):]; len(rest) > 0 {
		section.Add(prose.Text("many players", struct{ Listed, All int }{len(players), len(s.Players)}), scoreBands(rest))
	}
	return section
}

// scoreBands counts players by their score.
func scoreBands(players []Player) view.Table {
	names := [...]string{"Under 20%", "20% to under 40%", "40% to under 60%", "60% to under 80%", "80% or more"}
	var people, games [len(names)]int
	for _, p := range players {
		band := min(int(p.Overall.Score.Value*float64(len(names))+1e-9), len(names)-1)
		people[band]++
		games[band] += p.Overall.Score.N
	}
	table := view.Table{Caption: "The other " + format.Plural(len(players), "player"), Head: []string{"Score", "Players", "Mean games each"}}
	for band, name := range slices.Backward(names[:]) {
		if people[band] > 0 {
			table.Add(name, format.Count(people[band]), fmt.Sprintf("%.1f", float64(games[band])/float64(people[band])))
		}
	}
	return table
}

// unevenColours returns the share of the players' turns at the board that one with
// the other colour does not match: 0 if each had both equally often, and 1 if none changed colour.
func (s Summary) unevenColours() float64 {
	unmatched := 0
	for _, p := range s.Players {
		unmatched += max(p.AsBlack.Score.N-p.AsWhite.Score.N, p.AsWhite.Score.N-p.AsBlack.Score.N)
	}
	return float64(unmatched) / float64(max(1, 2*s.Black.Score.N))
}

// isAhead reports whether a colour's or a player's score is clearly the better. Where
// colours were uneven, either can pass for the other, so a score must also clear what
// it would be if the favoured side had won every unmatched game.
func (s Summary) isAhead(score tally.Estimate) bool {
	return score.ClearSign(0.5+s.unevenColours()/2) > 0
}

// isConfounded reports whether uneven colours are all that keeps a score from being a finding.
func (s Summary) isConfounded() bool {
	scores := []tally.Estimate{s.Black.Score, s.Black.Score.Opposite()}
	if len(s.Players) == 2 {
		scores = append(scores, s.Players[0].Overall.Score, s.Players[1].Overall.Score)
	}
	return slices.ContainsFunc(scores, func(e tally.Estimate) bool { return e.ClearSign(0.5) > 0 && !s.isAhead(e) })
}

// Duel says which did better, if there were two players.
func (s Summary) Duel() view.Findings {
	if len(s.Players) != 2 || s.Players[0].Overall.Score.Pairs < tally.FewestPairs {
		return nil
	}
	a, b := s.Players[0], s.Players[1]
	if a.Overall.Score.Value < b.Overall.Score.Value {
		a, b = b, a
	}
	claim := fmt.Sprintf("“%s” outscored “%s” in these games.", a.Name, b.Name)
	if !s.isAhead(a.Overall.Score) {
		claim = fmt.Sprintf("These games do not show that “%s” or “%s” is the better.", a.Name, b.Name)
	}
	return view.Findings{{Claim: claim, Evidence: prose.Fill("duel", a)}}
}

// ColoursAreUneven reports whether the results by colour may largely be those of the players.
func (s Summary) ColoursAreUneven() bool { return s.unevenColours() > 0.2 }
