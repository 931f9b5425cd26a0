package strategy

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

// Lesson is an instructive game.
type Lesson struct {
	Title string `json:"title"`
	Point string `json:"point"`
	ID    int64  `json:"id"`
	Black string `json:"black"`
	White string `json:"white"`
	// Ply counts the moves before the moment that the game was chosen for.
	Ply   int           `json:"ply"`
	Start game.Position `json:"start"`
	Moves []game.Move   `json:"moves"`

	game  *datasets.Game
	notes analysis.Game
}

// pick is a game for one kind of lesson.
type pick struct {
	game *datasets.Game
	ply  int
	size int // of the gain, deficit or blockade
}

// merit prefers a larger size, and then a shorter game.
func (p pick) merit() int { return 40*p.size - len(p.game.Moves) }

// shortlist holds the best picks so far, the best first.
type shortlist []pick

func (s *shortlist) consider(g *datasets.Game, ply, size int) {
	const longest = 30
	p := pick{g, ply, size}
	if size <= 0 || len(*s) == longest && p.merit() <= (*s)[longest-1].merit() {
		return
	}
	p.game = detach(g)
	*s = append(*s, p)
	slices.SortStableFunc(*s, func(a, b pick) int { return b.merit() - a.merit() })
	*s = (*s)[:min(len(*s), longest)]
}

// best marks a pick down for each mistake that the tables show, since other
// mistakes distract from the lesson.
func (s shortlist) best(tables *solver.Tables) pick {
	merit := func(p pick) int {
		merit := p.merit()
		for ply, position := range p.game.Positions() {
			before, _ := tables.Probe(position)
			if after, _ := tables.Probe(position.Play(p.game.Moves[ply])); ply >= p.game.OpeningPlies && after.Opposite() < before {
				merit -= 15
			}
		}
		return merit
	}
	return slices.MaxFunc(s, func(a, b pick) int { return merit(a) - merit(b) })
}

// provedWins keeps the picks whose move is proved to win. Others may have paid only through a blunder.
func (s shortlist) provedWins(in stage) (kept shortlist) {
	const nodes = 50_000
	wins := make([]bool, len(s))
	in.each(len(s), false, func(proving context.Context, oracle *solver.Oracle, i int) {
		wins[i] = oracle.Within(solver.Limits{Nodes: nodes}).Value(proving, s[i].game.After(s[i].ply)) == solver.Loss
	})
	for i, p := range s {
		if wins[i] {
			kept = append(kept, p)
		}
	}
	return kept
}

type lessonCollector struct{ combination, comeback, blockade, thrownWin shortlist }

func (c *lessonCollector) add(r *record, _ reach) {
	if r.unit.Repeat > 0 {
		return
	}
	// A sacrifice by the winner, made when it was not ahead.
	for ply, gain := range r.sacrifices {
		if p := r.positions[ply]; gain > 0 && r.Result == p.Side().Wins() && p.Lead() <= 0 && !threatened(p) {
			c.combination.consider(r.Game, ply+1, gain)
		}
	}
	// The winner is behind some steps after a capture, so not in the middle of a combination.
	// Pieces stranded on the far rank are no real lead.
	for _, ply := range r.settled {
		if p := r.positions[ply]; r.Result == p.Side().Wins() && p.Quiet() >= 2 {
			stranded := fromOwnSide(p.Other(), p.Side().Opponent()) & farRank
			c.comeback.consider(r.Game, ply, -p.Lead()-stranded.Count())
		}
	}
	if last := r.positions[len(r.Moves)]; r.Ending == game.Blocked && len(r.Moves) > r.OpeningPlies && last.Mover().Count() >= 2 {
		c.blockade.consider(r.Game, len(r.Moves), last.Mover().Count())
	}
}

func (c *lessonCollector) conclude(s stage, e *evidence) part {
	// A win that was let go with many steps to spare is the better lesson.
	for _, v := range e.draws {
		if v.solved && v.answer.kind == thrownAway {
			c.thrownWin.consider(v.item, v.answer.ply+1, (len(v.item.Moves)-v.answer.ply)/10+1)
		}
	}
	c.combination = c.combination.provedWins(s)
	lessons := c.annotate(s)
	if len(lessons) == 0 {
		return part{}
	}
	return part{numbers: lessons, section: lessonSection(lessons)}
}

func (c *lessonCollector) annotate(s stage) (lessons []Lesson) {
	add := func(candidates shortlist, title string) {
		if len(candidates) == 0 {
			return
		}
		p := candidates.best(s.Tables)
		g, ply := p.game, max(1, p.ply)
		point := prose.Fill(title, struct{ Move, Winner, Pieces string }{
			format.Notation(g.Start, ply-1, g.Moves[ply-1:ply]), capital(g.Result.String()), format.Plural(p.size, "piece"),
		})
		lessons = append(lessons, Lesson{title, point, g.ID, g.Black, g.White, p.ply, g.Start, g.Moves, g, analysis.Game{}})
	}
	add(c.combination, "A sacrifice that pays")
	add(c.comeback, "A win from behind")
	add(c.blockade, "A win by blocking")
	add(c.thrownWin, "A win thrown away")
	s.each(len(lessons), false, func(proving context.Context, _ *solver.Oracle, i int) {
		lessons[i].notes = s.analyse(proving, lessons[i].game)
	})
	return lessons
}

func lessonSection(lessons []Lesson) view.Section {
	section := view.Section{Title: "Instructive games"}
	section.Add(view.Text("Each board opens at the moment that its game was chosen for. " + analysis.Legend))
	for _, l := range lessons {
		replay := view.Annotated(l.game, l.notes)
		maps.DeleteFunc(replay.Remarks, func(ply int, _ view.Remark) bool {
			return l.notes.Plies[ply].Mark != analysis.Proved && ply != l.notes.Turn
		})
		replay.Title, replay.Shown = l.Title, max(l.Ply, l.game.OpeningPlies)
		replay.Caption = fmt.Sprintf("%s Game %d, %s.", l.Point, l.ID, view.GamePlayers(l.game))
		section.Add(replay)
	}
	return section
}
