package analysis

import (
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testgames"
)

func TestVerdictSaysWhatIsProvedAndWhatIsNot(t *testing.T) {
	record := testgames.Played(t, game.Start().String(), "c2-c3 c4xc2 c1xc3")
	results := map[rune]game.Result{'b': game.BlackWins, 'w': game.WhiteWins, 'd': game.Draw}
	for _, c := range []struct {
		course      string
		given, turn int
		want        string
	}{
		{"bbbb", 0, -1, "The game never turned: no move changed its true value."},
		{"?bbw", 1, 2, "The given opening left a win for Black. The game turned at 2. c1xc3. A pity."},
		{"???w", 1, -1, "It is proved to be a win for White from 2. c1xc3 on. Whether it was so when the given opening ended is not known yet."},
		{"b?ww", 1, -1, "It is proved to be a win for White from 1... c4xc2 on. Whether it was so when the given opening ended is not known yet."},
		{"?ddd", 0, -1, "It is proved to be a draw from 1. c2-c3 on. Whether it was so from the start is not known yet."},
		{"b??w", 0, -1, "It was a win for Black before 1. c2-c3, and is a win for White from 2. c1xc3 on. Which move turned it is not known yet."},
		{"?w?w", 1, -1, "The given opening left a win for White. It was a win for White before 1... c4xc2, and is so from 2. c1xc3 on. Whether it turned in between is not known yet."},
		{"bd??", 0, -1, "The value of the last position is not known yet, so neither is the turning point. The last proved mistake is 1. c2-c3. A pity."},
	} {
		g, known := Game{Start: record.Start, OpeningPlies: c.given}, course{}
		for _, letter := range c.course {
			known = append(known, results[letter])
		}
		for i, m := range record.Moves {
			ply := Ply{Move: m, Mark: Suspected, Comment: "A pity."}
			if pair := c.course[i : i+2]; !strings.Contains(pair, "?") && pair[0] != pair[1] {
				ply.Mark = Proved
			}
			g.Plies = append(g.Plies, ply)
		}
		if g.conclude(known); g.Turn != c.turn || g.Verdict != c.want {
			t.Errorf("%s with %d given: turn %d, %s", c.course, c.given, g.Turn, g.Verdict)
		}
	}
}
