package strategy

import (
	"strings"

	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/selfplay/grade"
)

// Points describes the board from the side of a player who starts at the bottom.
type Points struct {
	// Worth is the change in score with a piece on a point instead of an average one.
	Worth map[string]tally.Estimate `json:"worth"`
	// Captures is the share of the captured pieces that stood on each point.
	Captures map[string]float64 `json:"captures"`
	// SamePlayers says that positions were compared only between the same players.
	SamePlayers bool `json:"same_players"`
}

const (
	// pointGames is about how many games the model of the points is fitted to.
	pointGames = 50_000
	// mostPairings is the most ordered pairings that are kept apart. With more,
	// too few positions would have another to be compared with.
	mostPairings = 132
)

type pointCollector struct {
	share        float64
	pairings     map[[2]string]uint8
	observations []observation
}

func (c *pointCollector) wants(hash uint64) bool { return float64(hash>>11)/(1<<53) < c.share }

// add takes a settled position, unless the material has as good as decided it.
func (c *pointCollector) add(r *record, p game.Position) {
	if ahead := p.Lead(); ahead < -1 || ahead > 1 {
		return
	}
	names := [2]string{r.Player(p.Side()), r.Player(p.Side().Opponent())}
	pairing, known := c.pairings[names]
	if !known && len(c.pairings) <= mostPairings {
		pairing = uint8(len(c.pairings))
		c.pairings[names] = pairing
	}
	c.observations = append(c.observations, observation{
		mover: fromOwnSide(p.Mover(), p.Side()), other: fromOwnSide(p.Other(), p.Side().Opponent()),
		pair: r.unit, players: pairing, halfPoints: uint8(2 * r.Result.Score(p.Side())),
	})
}

// fromOwnSide turns the board so that a side starts at the bottom.
func fromOwnSide(points game.Points, side game.Side) game.Points {
	if side == game.White {
		return points.Flip().Mirror()
	}
	return points
}

// phaseKey returns a phase's key in report.json, where two have another spelling.
func phaseKey(phase grade.Phase) string {
	return strings.NewReplacer("middlegame", "middle game", "endgame", "ending").Replace(phase.Name)
}

func (c *pointCollector) result() (Points, []Advice) {
	points := Points{Worth: map[string]tally.Estimate{}, SamePlayers: len(c.pairings) <= mostPairings}
	if !points.SamePlayers {
		for i := range c.observations {
			c.observations[i].players = 0
		}
	}
	whole := fitModel(c.observations, func(observation) bool { return true })
	for at := range game.Board.All() {
		if worth := whole.difference(at.Set(), game.Board); worth.N > 0 {
			points.Worth[at.String()] = worth
		}
	}
	advice := make([]Advice, len(maxims))
	for i, m := range maxims {
		advice[i] = Advice{Topic: m.topic, InPlay: whole.difference(m.these, m.those), ByPhase: map[string]tally.Estimate{}}
		advice[i].confounded = !points.SamePlayers
	}
	for _, phase := range grade.Phases() {
		own := fitModel(c.observations, func(o observation) bool { return phase.Has(o.mover.Count() + o.other.Count()) })
		for i, m := range maxims {
			advice[i].ByPhase[phaseKey(phase)] = own.difference(m.these, m.those)
		}
	}
	return points, advice
}

// capturedPoints counts the captured pieces by point, seen from their own side.
type capturedPoints struct {
	at    [32]int
	total int
}

func (c *capturedPoints) add(r *record, _ reach) {
	for ply := r.OpeningPlies; ply < len(r.Moves); ply++ {
		for at := range fromOwnSide(r.Moves[ply].Taken(), r.positions[ply].Side().Opponent()).All() {
			c.at[at]++
			c.total++
		}
	}
}

func (c *capturedPoints) conclude(_ stage, e *evidence) part {
	points := e.points
	points.Captures = map[string]float64{}
	for at := range game.Board.All() {
		if c.total > 0 {
			points.Captures[at.String()] = float64(c.at[at]) / float64(c.total)
		}
	}
	return part{numbers: points, section: points.section()}
}

func (p Points) section() view.Section {
	worth := chart.Heat{Title: "What a piece on each point adds to the score per 100 games", Spots: map[game.Point]chart.Spot{}}
	captures := chart.Heat{Title: "Where pieces are captured (share of all captured)", Spots: map[game.Point]chart.Spot{}}
	var sample tally.Estimate
	for at := range game.Board.All() {
		if e, ok := p.Worth[at.String()]; ok {
			spot := chart.Spot{Value: e.Value, Label: format.Signed(100*e.Value, 1)}
			if e.Low <= 0 && 0 <= e.High {
				spot = chart.Spot{Label: "(" + format.Signed(100*e.Value, 1) + ")"}
			}
			worth.Spots[at], sample = spot, e
		}
		if share, ok := p.Captures[at.String()]; ok {
			captures.Spots[at] = chart.Spot{Value: -share, Label: format.Percent(share)}
		}
	}
	section := view.Section{Title: "The points of the board"}
	var figures view.Row
	if sample.N > 0 {
		figures = append(figures, view.Figure{Name: "point-worth", Chart: worth, Caption: prose.Fill("worth", struct {
			Points
			Positions int
		}{p, sample.N})})
	}
	if len(captures.Spots) > 0 {
		figures = append(figures, view.Figure{Name: "captures", Chart: captures,
			Caption: "Seen from the side that loses the piece, after any given opening. No line passes over a corner, so a piece there is safe."})
	}
	if len(figures) > 0 {
		section.Add(prose.Text("points", nil), figures)
	}
	if sample.N == 0 && len(figures) > 0 {
		section.Add(view.Note("There are too few close games to say what each point is worth."))
	}
	return section
}
