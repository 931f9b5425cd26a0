package analysis

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/solver"
)

// course holds the true result at the start of a game and after each move, with
// [game.Unfinished] for one that is not known.
type course []game.Result

func courseOf(start game.Position, values []solver.Value) course {
	c := make(course, len(values))
	for ply, value := range values {
		side := start.Side() ^ game.Side(ply&1)
		c[ply] = [...]game.Result{solver.Win: side.Wins(), solver.Draw: game.Draw, solver.Loss: side.Opponent().Wins()}[value]
	}
	return c
}

// lastKnown returns the last ply, up to this one, after which the result is known, or -1.
func (c course) lastKnown(ply int) int {
	for ply >= 0 && c[ply] == game.Unfinished {
		ply--
	}
	return ply
}

func resultText(r game.Result) string {
	return map[game.Result]string{game.BlackWins: "a win for Black", game.WhiteWins: "a win for White", game.Draw: "a draw"}[r]
}

// conclude sets Turn and Verdict. It says only what is proved, so more proofs can add to
// a verdict but never overturn it, and it names what is not known.
func (g *Game) conclude(c course) {
	var sentences []string
	say := func(text string, args ...any) { sentences = append(sentences, fmt.Sprintf(text, args...)) }
	move := func(ply int) string { return format.Notation(g.Start, ply, []game.Move{g.Plies[ply].Move}) }
	first, last := g.OpeningPlies, len(g.Plies)
	if first > 0 && c[first] != game.Unfinished {
		say("The given opening left %s.", resultText(c[first]))
	}
	// From settled on, the result is known and stays the same.
	settled := last
	for settled > first && c[settled-1] == c[last] {
		settled--
	}
	g.Turn = -1
	switch known := c.lastKnown(settled - 1); {
	case c[last] == game.Unfinished:
		say("The value of the last position is not known yet, so neither is the turning point.")
	case settled == first && first > 0:
		say("The game never turned after the opening: no move that a player chose changed its true value.")
	case settled == first:
		say("The game never turned: no move changed its true value.")
	case known == settled-1:
		g.Turn = known
		say("The game turned at %s. %s", move(known), g.Plies[known].Comment)
	case known < first:
		say("It is proved to be %s from %s on. Whether it was so %s is not known yet.", resultText(c[last]), move(settled-1),
			map[bool]string{true: "when the given opening ended", false: "from the start"}[first > 0])
	case c[known] != c[last]:
		say("It was %s before %s, and is %s from %s on. Which move turned it is not known yet.", resultText(c[known]), move(known), resultText(c[last]), move(settled-1))
	default:
		say("It was %s before %s, and is so from %s on. Whether it turned in between is not known yet.", resultText(c[last]), move(known), move(settled-1))
	}
	for ply, p := range slices.Backward(g.Plies) {
		if g.Turn < 0 && p.Mark == Proved {
			say("The last proved mistake is %s. %s", move(ply), p.Comment)
			break
		}
	}
	g.Verdict = strings.Join(sentences, " ")
}
