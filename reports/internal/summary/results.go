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

// Results returns the section on wins, draws and losses.
func (s Summary) Results() view.Section {
	listed := s.Players
	if len(listed) > mostListed {
		listed = listed[:busiest]
	}
	colours := []row{{"Black", s.Black}, {"White", s.Black.Opposite()}}
	var players, detailed []row
	for _, p := range listed {
		name := cmp.Or(p.Name, "(no name)")
		players = append(players, row{name, p.Overall})
		detailed = append(detailed, row{name + " as Black", p.AsBlack}, row{name + " as White", p.AsWhite})
	}
	detailed = slices.DeleteFunc(detailed, func(r row) bool { return r.Score.N == 0 })
	figure := func(by string, rows []row) view.Figure {
		return view.Figure{Name: "results-by-" + by, Chart: recordChart("Results by "+by, rows),
			Caption: "The thin lines are the 95% intervals of the wins and of the losses."}
	}
	section := view.Section{Title: "Results", Blocks: s.findings()}
	section.Add(view.Row{figure("player", players), figure("colour", colours)}, recordTable("", slices.Concat(players, colours)),
		view.Details{Summary: "Each of these players with each colour", Blocks: []view.Block{recordTable("", detailed)}})
	if rest := s.Players[len(listed):]; len(rest) > 0 {
		section.Add(prose.Text("many players", struct{ Listed, All int }{len(listed), len(s.Players)}), scoreBands(rest))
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

// findings returns what the results show clearly about the colours and the players.
// Where colours were uneven, either can pass for the other, so a score must also
// clear what it would be if the favoured side had won every unmatched game.
func (s Summary) findings() (findings []view.Block) {
	uneven, confounded := s.unevenColours(), false
	add := func(claim string, score tally.Estimate, caveat string) {
		if score.ClearSign(0.5+uneven/2) > 0 {
			findings = append(findings, view.Findings{{Claim: claim, Evidence: strings.TrimSpace(prose.Fill("score", score) + " " + caveat)}})
		} else if score.ClearSign(0.5) > 0 {
			confounded = true
		}
	}
	given := prose.Fill("colours after given openings", s.Given)
	add("Black did better than White in these games.", s.Black.Score, given)
	add("White did better than Black in these games.", s.Black.Score.Opposite(), given)
	if len(s.Players) == 2 {
		for i, p := range s.Players {
			add(fmt.Sprintf("“%s” outscored “%s”.", p.Name, s.Players[1-i].Name), p.Overall.Score, "")
		}
	}
	if confounded {
		findings = append(findings, prose.Text("uneven colours", uneven == 1))
	}
	return findings
}

// ColoursAreUneven reports whether the results by colour may largely be those of the players.
func (s Summary) ColoursAreUneven() bool { return s.unevenColours() > 0.2 }
