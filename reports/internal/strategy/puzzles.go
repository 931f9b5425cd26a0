package strategy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/view"
	"alquerque/solver"
)

// Puzzle is a position from the games in which exactly one move is proved to win.
type Puzzle struct {
	Position game.Position `json:"fen"`
	Solution game.Move     `json:"solution"`
	// Line starts with the solution. The winner's moves in it all keep the win.
	Line   []game.Move `json:"line"`
	Played game.Move   `json:"played"`
}

const mostPuzzles = 6

func choosePuzzles(s stage, steps []judgedChoice) []Puzzle {
	const fewestMoves, shortlist = 5, 60
	var puzzles []Puzzle
	for _, v := range steps {
		p, oneWin := v.item.position, v.answer.value == solver.Win && v.answer.count == 1
		if oneWin && len(v.answer.keeps) >= fewestMoves && p.Lead() <= 1 {
			puzzles = append(puzzles, Puzzle{Position: p, Solution: p.Moves()[slices.Index(v.answer.keeps, true)], Played: v.item.played})
		}
	}
	byMerit := func(a, b Puzzle) int { return cmp.Compare(b.merit(), a.merit()) }
	slices.SortStableFunc(puzzles, byMerit)
	puzzles = varied(puzzles, shortlist, shortlist/mostPuzzles)
	s.each(len(puzzles), false, func(_ context.Context, oracle *solver.Oracle, i int) {
		p := &puzzles[i]
		line := oracle.Line(s.ctx, p.Position.Play(p.Solution))
		p.Line = append([]game.Move{p.Solution}, line[:min(len(line), longestSolution)]...)
	})
	slices.SortStableFunc(puzzles, byMerit)
	return varied(puzzles, mostPuzzles, 2)
}

const longestSolution = 24 // plies

// merit rewards a full board, a sacrifice, a move that the player missed, and above
// all a line short enough to be seen to its end.
func (p Puzzle) merit() int {
	merit := p.Position.PieceCount() - 2*p.Position.Lead()
	if isSacrifice(p.Position, p.Solution) {
		merit += 3
	}
	if p.Played != p.Solution {
		merit += 2
	}
	if result, _ := playedOut(p.Position, p.Line).Outcome(); result != game.Unfinished && len(p.Line) >= 5 {
		merit += longestSolution - len(p.Line) + 4
	}
	return merit
}

// varied returns the first n puzzles, leaving out those whose material has come
// up often enough, and those that run into an earlier one's line.
func varied(puzzles []Puzzle, n, alike int) (chosen []Puzzle) {
	materials, positions := map[[2]int]int{}, map[uint64]bool{}
	for _, puzzle := range puzzles {
		p := puzzle.Position
		material, keys := [2]int{p.Mover().Count(), p.Other().Count()}, []uint64{p.Canonical().Key()}
		for _, m := range puzzle.Line[:min(len(puzzle.Line), 4)] {
			p = p.Play(m)
			keys = append(keys, p.Canonical().Key())
		}
		if len(chosen) == n || materials[material] == alike || slices.ContainsFunc(keys, func(key uint64) bool { return positions[key] }) {
			continue
		}
		for _, key := range keys {
			positions[key] = true
		}
		materials[material]++
		chosen = append(chosen, puzzle)
	}
	return chosen
}

func concludePuzzles(s stage, e *evidence) part {
	puzzles := choosePuzzles(s, e.steps)
	if len(puzzles) == 0 {
		return part{}
	}
	section := view.Section{Title: "Puzzles"}
	section.Add(prose.Text("puzzles", nil))
	for i, p := range puzzles {
		replay := view.Replay{
			Title: fmt.Sprintf("Puzzle %d", i+1), Caption: prose.Fill("puzzle", p.Position),
			Start: p.Position, Moves: p.Line, Remarks: map[int]view.Remark{0: {Mark: "!"}},
		}
		if len(playedOut(p.Position, p.Line).Moves()) > 0 {
			replay.Ending = prose.Fill("solution stops", p.Position)
		}
		section.Add(view.Puzzle{Replay: replay, Solution: prose.Fill("solution", p)})
	}
	return part{numbers: puzzles, section: section}
}
