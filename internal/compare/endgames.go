package compare

import (
	_ "embed"
	"strings"

	"alquerque/game"
	"alquerque/internal/rng"
)

// endgame is a test of claims: the bot plays on from start for as long as it announces a result.
type endgame struct {
	start game.Position
	seed  uint64
	// other, unless zero, is asked first in the same game, to fill the hash table. The bot is then
	// asked only about start, and to this depth: a deeper search would overwrite what it remembers.
	other game.Position
	depth int
}

// provoking holds positions in which engines with a bug in their hash table claimed wrongly. Another
// engine with that bug does so in about a tenth of them, and in one of a thousand random positions.
//
//go:generate go test -run TestFindProvokingPositions -find 300000
//go:embed provoking.txt
var provoking string

// mostRounds of endgames can be asked, one for each image of the board.
const mostRounds = 4

// endgames returns short wins of all lengths, many of them at the edge of the quiet limit.
func (c *comparison) endgames(t *truth, random *rng.Source, round int) (tests []endgame) {
	count, limit := c.Positions/4, c.Rules.Limit()
	for i := range count {
		plies, leastSteps := 1+i/6%longestAsked, 1
		if i%6 >= 3 {
			plies, leastSteps = 3+i/6%6, 3
		}
		p, steps := t.shortWin(random, c.Rules, plies, leastSteps)
		e, tooLate := endgame{start: p}, min(limit-steps+1, limit-1)
		switch i % 6 {
		case 0:
			e.start = p.WithQuiet(random.IntN(limit/2 + 1))
		case 1:
			e.start = p.WithQuiet(limit - steps)
		case 2:
			e.start = p.WithQuiet(tooLate)
		case 3: // as after a move taken back
			if e.depth = t.length(p, plies); e.depth > 2 {
				e.other = t.twoPliesOn(p, e.depth)
			}
		default: // as after both sides have stepped to and fro twice
			e = endgame{start: p.WithQuiet(tooLate), other: p.WithQuiet(max(0, tooLate-8)), depth: steps}
		}
		tests = append(tests, e)
	}
	lines := strings.Split(strings.TrimSpace(provoking), "\n")
	for _, line := range lines[:min(count/2, len(lines))] {
		p, _ := game.ParseFEN(line) // a test reads them all
		p = [mostRounds]game.Position{p, p.SwapColours(), p.Mirror(), p.SwapColours().Mirror()}[round]
		quiet := 0
		if p.Quiet() > 0 {
			quiet = max(0, limit-p.StepsLeft())
		}
		if p.PieceCount() <= t.tables.Pieces() {
			tests = append(tests, endgame{start: c.Rules.Position(p.Pieces(game.Black), p.Pieces(game.White), p.Side(), quiet)})
		}
	}
	for i := range tests {
		tests[i].seed = shortSeed(random)
	}
	return tests
}

// shortSeed returns a seed that is easy to type, and fits any engine's integers.
func shortSeed(random *rng.Source) uint64 { return uint64(random.IntN(1_000_000)) }

func (t *truth) playEndgame(in *interview, e endgame) {
	q := opening(e.start, e.seed)
	if e.other != (game.Position{}) {
		in.ask(opening(e.other, e.seed))
		in.ask(in.shallow(q.then(), e.depth))
		return
	}
	const mostMoves = 6
	for range mostMoves {
		a := in.ask(q)
		if size(a.score) < leastTop/2 || over(q.Position.Play(a.move)) {
			return
		}
		if q = q.then(a.move, t.defence(q.Position.Play(a.move))); over(q.Position) {
			return
		}
	}
}

func over(p game.Position) bool {
	result, _ := p.Outcome()
	return result != game.Unfinished
}
