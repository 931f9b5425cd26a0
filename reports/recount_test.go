package reports_test

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/solver"
)

// This file counts from exported games what the findings say in words. It shares only
// the rules and the true values with the report.

type exportedGame struct {
	Black, White, Start, Result, Ending string
	Moves                               []string
	Given                               int `json:"opening_plies"`
	// positions has the one before each move, and the last.
	positions []game.Position
}

type exportedGames struct {
	games  []exportedGame
	tables *solver.Tables
}

func export(t *testing.T, set datasets.Set, tables *solver.Tables) exportedGames {
	var text bytes.Buffer
	testkit.Check(t, gamefile.ExportSet(t.Context(), &text, set, gamefile.ExportOptions{}))
	all := exportedGames{tables: tables}
	for decoder := json.NewDecoder(&text); decoder.More(); {
		var g exportedGame
		testkit.Check(t, decoder.Decode(&g))
		p, err := game.ParseFEN(g.Start)
		testkit.Check(t, err)
		for _, name := range g.Moves {
			m, err := p.ParseMove(name)
			testkit.Check(t, err)
			g.positions, p = append(g.positions, p), p.Play(m)
		}
		g.positions = append(g.positions, p)
		all.games = append(all.games, g)
	}
	return all
}

// chosen yields each game with each ply that a player chose.
func (e exportedGames) chosen(yield func(exportedGame, int) bool) {
	for _, g := range e.games {
		for ply := g.Given; ply < len(g.Moves); ply++ {
			if !yield(g, ply) {
				return
			}
		}
	}
}

func (g exportedGame) taken(ply int) int {
	if ply >= len(g.Moves) {
		return 0
	}
	return strings.Count(g.Moves[ply], "x")
}

func (g exportedGame) score(side game.Side) float64 {
	if g.Result == "draw" {
		return 0.5
	}
	return one(g.Result == side.String())
}

func one(hit bool) float64 {
	if hit {
		return 1
	}
	return 0
}

// calm reports whether neither side has a capture.
func calm(p game.Position) bool {
	board, _, _ := strings.Cut(p.String(), " ")
	black, _ := game.ParseFEN(board + " b 0")
	white, _ := game.ParseFEN(board + " w 0")
	return black.Jumpers() == 0 && white.Jumpers() == 0
}

func ahead(p game.Position) int { return p.Mover().Count() - p.Other().Count() }

func (e exportedGames) value(p game.Position) solver.Value {
	value, _ := e.tables.Probe(p)
	return value
}

// lead returns the share won, the games and the share drawn.
func (e exportedGames) lead(pieces int) []float64 {
	var games, won, drawn float64
	for _, g := range e.games {
		for _, p := range g.positions[g.Given:len(g.Moves)] {
			if max(ahead(p), -ahead(p)) == pieces && calm(p) {
				games, drawn = games+1, drawn+one(g.Result == "draw")
				won += one(g.score(p.Side()) == one(ahead(p) > 0))
				break
			}
		}
	}
	return []float64{100 * won / games, games, 100 * drawn / games}
}

func (e exportedGames) chains() []float64 {
	var sacrifices, setUp, chains float64
	for g, ply := range e.chosen {
		chains += one(g.taken(ply) >= 2)
		if g.taken(ply) == 0 && g.taken(ply+1) > 0 {
			sacrifices, setUp = sacrifices+1, setUp+one(g.taken(ply+2) >= 2)
		}
	}
	return []float64{sacrifices, 100 * setUp / sacrifices, 100 * setUp / chains, chains}
}

// choices yields, once each, the positions in the tables that are not lost and where a player chose.
func (e exportedGames) choices(keep func(game.Position) bool) iter.Seq[game.Position] {
	return func(yield func(game.Position) bool) {
		seen := map[game.Position]bool{}
		for g, ply := range e.chosen {
			p := g.positions[ply]
			if board := p.WithQuiet(0).Canonical(); p.PieceCount() <= e.tables.Pieces() && keep(p) && !seen[board] {
				seen[board] = true
				if e.value(p) != solver.Loss && !yield(p) {
					return
				}
			}
		}
	}
}

func (e exportedGames) isRight(p game.Position, m game.Move) bool {
	return e.value(p.Play(m)).Opposite() == e.value(p)
}

func (e exportedGames) captures() []float64 {
	var positions, onlyLongest, onlyShorter float64
	for p := range e.choices(func(p game.Position) bool { return p.Jumpers() != 0 }) {
		right, longest := map[int]bool{}, 0
		for _, m := range p.Moves() {
			length := strings.Count(m.String(), "x")
			right[length], longest = right[length] || e.isRight(p, m), max(longest, length)
		}
		if len(right) > 1 {
			shorter := false
			for length, ok := range right {
				shorter = shorter || ok && length < longest
			}
			positions, onlyLongest, onlyShorter = positions+1, onlyLongest+one(!shorter), onlyShorter+one(!right[longest])
		}
	}
	return []float64{positions, 100 * onlyLongest / positions, 100 * onlyShorter / positions}
}

// place is a point as a side sees it: its rank from 1, and its distance from the side of the board.
type place struct{ rank, inset int }

func placeOf(at game.Point, side game.Side) place {
	file, rank := int(at.String()[0]-'a'), int(at.String()[1]-'0')
	if side == game.White {
		rank = 6 - rank
	}
	return place{rank, min(file, 4-file)}
}

func (p place) inner() bool { return p.inset > 0 && p.rank > 1 && p.rank < 5 }

type step struct{ from, to place }

func (s step) forward() bool { return s.to.rank > s.from.rank }

// stepContrast is two sorts of step that are compared within a position.
type stepContrast struct{ kind, other func(step) bool }

// mistakes returns their share among the kind and among the others, and the number of choices.
func (e exportedGames) mistakes(contrasts ...stepContrast) []float64 {
	var choices, ofKind, ofOthers float64
	for p := range e.choices(func(p game.Position) bool { return p.Jumpers() == 0 && p.Quiet() <= 10 }) {
		for _, c := range contrasts {
			var all, wrong [2]float64
			for _, m := range p.Moves() {
				s := step{placeOf(m.From(), p.Side()), placeOf(m.To(), p.Side())}
				if sort := int(one(!c.kind(s))); p.Play(m).Jumpers() == 0 && (c.kind(s) || c.other(s)) {
					all[sort], wrong[sort] = all[sort]+1, wrong[sort]+one(!e.isRight(p, m))
				}
			}
			if all[0] > 0 && all[1] > 0 && wrong != [2]float64{} && wrong != all {
				choices, ofKind, ofOthers = choices+1, ofKind+wrong[0]/all[0], ofOthers+wrong[1]/all[1]
			}
		}
	}
	return []float64{100 * ofKind / choices, 100 * ofOthers / choices, choices}
}

// worth returns the change in score per 100 games with a piece on these places instead of
// those, by least squares within each material and pairing, and the positions compared.
func (e exportedGames) worth(these, those func(place) bool) (change, positions float64) {
	const places = 15
	type level struct {
		black, white string
		mover, other int
	}
	levels, occupied := map[level][][places + 1]float64{}, map[place]float64{}
	column := func(p place) int { return 3*(p.rank-1) + p.inset }
	for g, ply := range e.chosen {
		p := g.positions[ply]
		if p.Quiet() > 10 || max(ahead(p), -ahead(p)) > 1 || !calm(p) {
			continue
		}
		row := [places + 1]float64{places: g.score(p.Side())}
		for side, sign := range map[game.Side]float64{p.Side(): 1, p.Side().Opponent(): -1} {
			for at := range p.Pieces(side).All() {
				row[column(placeOf(at, side))] += sign
				occupied[placeOf(at, side)]++
			}
		}
		key := level{g.Black, g.White, p.Mover().Count(), p.Other().Count()}
		if p.Side() == game.White {
			key.black, key.white = key.white, key.black
		}
		levels[key] = append(levels[key], row)
	}
	var centred []float64
	for _, rows := range levels {
		if len(rows) == 1 {
			continue
		}
		var mean [places + 1]float64
		for _, row := range rows {
			for i, x := range row {
				mean[i] += x / float64(len(rows))
			}
		}
		for _, row := range rows {
			for i, x := range row {
				centred = append(centred, x-mean[i])
			}
			positions++
		}
	}
	// The first place is worth zero, and the others are measured from it.
	table, fitted := mat.NewDense(int(positions), places+1, centred), new(mat.VecDense)
	if err := fitted.SolveVec(table.Slice(0, int(positions), 1, places), table.ColView(places)); err != nil {
		panic(err)
	}
	worths := append([]float64{0}, fitted.RawVector().Data...)
	average := func(among func(place) bool) float64 {
		var total, pieces float64
		for p, n := range occupied {
			total, pieces = total+one(among(p))*n*worths[column(p)], pieces+one(among(p))*n
		}
		return total / pieces
	}
	return 100 * (average(these) - average(those)), positions
}

// draws returns the dead share of those in the tables, their number, the shares thrown away and too slow,
// the draws of any size that had been won before their last capture, and all draws.
func (e exportedGames) draws() []float64 {
	var all, small, earlier float64
	kinds := map[string]float64{}
	decisive := func(v solver.Value) bool { return v == solver.Win || v == solver.Loss }
	for _, g := range e.games {
		if g.Ending != "quiet-limit" {
			continue
		}
		end, won := len(g.Moves), false
		afterCapture := max(g.Given, end-40)
		for _, p := range g.positions[min(max(g.Given, 10), afterCapture):afterCapture] {
			won = won || decisive(e.value(p)) || decisive(solver.OpeningBook().Value(p))
		}
		all, earlier = all+1, earlier+one(won)
		if g.positions[end].PieceCount() > e.tables.Pieces() {
			continue
		}
		kind := "dead"
		for ply := afterCapture; ply < end; ply++ {
			if e.value(g.positions[ply]) == solver.Win {
				kind = "thrown away"
				if e.value(g.positions[ply+1].WithQuiet(0)) == solver.Loss {
					kind = "too slow"
				}
			}
		}
		small, kinds[kind] = small+1, kinds[kind]+100
	}
	return []float64{kinds["dead"] / small, small, kinds["thrown away"] / small, kinds["too slow"] / small, earlier, all}
}

// firstMove returns the games in which Black chose it, and Black's score in them.
func (e exportedGames) firstMove(name string) []float64 {
	var games, score float64
	for _, g := range e.games {
		if g.Given == 0 && g.Moves[0] == name {
			games, score = games+1, score+g.score(game.Black)
		}
	}
	return []float64{games, 100 * score / games}
}
