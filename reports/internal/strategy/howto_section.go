package strategy

import (
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/solver"
)

// Headline says who wins with best play, or nothing if the book does not know.
func (s *Strategy) Headline() []view.Block {
	if s.howTo == nil {
		return nil
	}
	return []view.Block{view.Lead(prose.Fill("headline", s.howTo.FirstMoves[0]))}
}

// HowToPlay returns the section on the proved opening.
func (s *Strategy) HowToPlay() view.Section {
	section, h := view.Section{Title: "How to play"}, s.howTo
	if h == nil {
		section.Add(prose.Text("no book", struct{ Limit, Usual int }{s.rules.Limit(), game.Start().Rules().Limit()}))
		return section
	}
	var first, defences, traps view.Lines
	for _, v := range h.FirstMoves {
		first = append(first, v.row(truth(v.Value, game.Black)+".", prose.Fill("first move", v), 0))
	}
	for _, v := range h.Defences {
		answer := "Answer " + either(v.Winning) + "."
		defences = append(defences, v.row(answer, prose.Fill("defence", v.facts()), 1))
	}
	for _, v := range h.Traps {
		facts := v.facts()
		facts.Before = format.Notation(game.Start(), len(h.Defences[0].After), v.After[len(h.Defences[0].After):])
		traps = append(traps, v.row(prose.Fill("trap row", facts), prose.Fill("trap", facts), 0))
	}
	section.Add(prose.Text("how to play", nil),
		view.Heading("Black’s four first moves"), first,
		view.Heading("White’s six defences"), prose.Text("defences", format.Notation(game.Start(), 0, h.Defences[0].After)), defences,
		view.Heading("Traps"), prose.Text("traps", nil), traps)
	return section
}

// truth names the result of best play, from a value for a side.
func truth(value solver.Value, side game.Side) string {
	switch value {
	case solver.Win:
		return format.Side(side) + " wins"
	case solver.Loss:
		return format.Side(side.Opponent()) + " wins"
	}
	return "It is a draw"
}

func either(moves []game.Move) string {
	var names []string
	for _, m := range moves {
		names = append(names, m.String())
	}
	return strings.Join(names, " or ")
}

// variationFacts is what the prose says about a variation.
type variationFacts struct {
	Variation
	Before, Instead string
	// Choices counts the legal moves of which Winning are the right ones.
	Choices int
}

func (v Variation) facts() variationFacts {
	p := playedOut(game.Start(), v.After)
	if p.Side() == game.White {
		p = p.Play(v.Move)
	}
	return variationFacts{Variation: v, Instead: either(v.Winning), Choices: len(p.Moves())}
}

// row opens its board so many plies after the variation's move.
func (v Variation) row(comment, caption string, plies int) view.Line {
	start, ply, proved := game.Start(), len(v.After), v.proved()
	side := playedOut(start, v.After).Side()
	replay := view.Replay{
		Start: start, Moves: slices.Concat(proved, v.Searched), Shown: ply + 1 + plies, Caption: caption, Remarks: map[int]view.Remark{},
	}
	label := format.Notation(start, ply, []game.Move{v.Move})
	if side == game.Black && v.Value != solver.Win {
		replay.Remarks[ply] = view.Remark{Mark: "??"}
	}
	if len(v.Searched) > 0 {
		last := len(proved) - 1
		replay.Remarks[last] = view.Remark{Mark: replay.Remarks[last].Mark, Text: "The moves from here are a search’s, and not proved."}
		replay.Ending = truth(v.Value, side) + " with best play after " + format.Notation(start, last, proved[last:]) + "."
	}
	return view.Line{Label: label, Comment: comment, Replay: replay}
}
