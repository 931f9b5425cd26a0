package compare

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/scatter"
	"alquerque/internal/testbot"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

var find = flag.Int("find", 0, "write provoking.txt anew, from so many positions")

func TestFindProvokingPositions(t *testing.T) {
	if *find == 0 {
		t.Skip("needs -find")
	}
	truth, random, tried := &truth{tables: testtables.Build(t, 5)}, rng.Source(1), map[game.Position]bool{}
	provokes := func(bug string, test func(scale, answers) string) func(game.Position) bool {
		var styles []*interview
		for _, style := range []string{"order=0", "order=1,advance=3", "order=6,advance=0", "order=9,advance=-9"} {
			in := newSubject(testbot.Spec("nodes=1500,bug="+bug+","+style), game.Rules{}).interview(t.Context())
			in.scale, styles = scale{top: 30000, plies: 1, graded: true}, append(styles, in)
		}
		return func(p game.Position) bool {
			wrong := func(in *interview) bool {
				in.ask(opening(p, 0))
				return firstClaim(test)(in.subject, in.take()) != nil
			}
			// One that provokes two styles of search is likely to provoke more.
			first := random.IntN(len(styles))
			return wrong(styles[first]) && slices.ContainsFunc(styles, func(in *interview) bool { return in != styles[first] && wrong(in) })
		}
	}
	isLate, isEarly := provokes(testbot.KeyWithoutQuiet, truth.falseResult), provokes(testbot.TableWithoutPly, truth.tooShort)
	var late, early []game.Position
	for len(tried) < *find {
		p := scatter.Endgame(&random, game.Rules{}, 3+random.IntN(3))
		value, steps := truth.tables.Probe(p)
		if steps == 0 || steps > 12 || tried[p.Canonical()] || truth.endsWithin(p, 5) {
			continue
		}
		tried[p.Canonical()] = true
		// The faults are commonest where no capture comes before the end, and where the loser has a choice.
		if q := p.WithQuiet(41 - steps); steps >= 5 && truth.endsWithin(p, steps) && isLate(q) {
			late = append(late, q)
		} else if (value == solver.Loss || steps > 2) && len(p.Moves()) > 1 && truth.endsWithin(p, 11) && isEarly(p) {
			early = append(early, p)
		}
	}
	var text []byte
	for i := range min(250, len(late), len(early)/2) {
		text = fmt.Appendf(text, "%v\n%v\n%v\n", late[i], early[2*i], early[2*i+1])
	}
	testkit.Check(t, os.WriteFile("provoking.txt", text, 0o666))
}

func TestProvokingPositionsAreWinsOrJustTooLate(t *testing.T) {
	truth, seen := &truth{tables: testtables.Build(t, 5)}, map[game.Position]bool{}
	for line := range strings.Lines(provoking) {
		p, err := game.ParseFEN(line)
		testkit.Check(t, err)
		late := p.Quiet() > 0
		if seen[p.Canonical()] || (truth.value(p) == solver.Draw) != late || late && truth.value(p.WithQuiet(p.Quiet()-1)) == solver.Draw {
			t.Errorf("%v is repeated, or of neither kind", p)
		}
		seen[p.Canonical()] = true
	}
}

// plainlyEndsWithin is minimax, which needs no tables.
func plainlyEndsWithin(p game.Position, winner game.Side, plies int) bool {
	if result, _ := p.Outcome(); result != game.Unfinished || plies == 0 {
		return result == winner.Wins()
	}
	wins := p.Side() == winner
	return wins == slices.ContainsFunc(p.Moves(), func(m game.Move) bool { return plainlyEndsWithin(p.Play(m), winner, plies-1) == wins })
}

func TestLengthsAgreeWithMinimax(t *testing.T) {
	truth, random, ended := &truth{tables: testtables.Build(t, 4)}, rng.Source(1), 0
	for range 1000 {
		p := scatter.Endgame(&random, game.Rules{}, 2+random.IntN(3)).WithQuiet(32 + random.IntN(8))
		plies := 1 + random.IntN(7)
		want := plainlyEndsWithin(p, game.Black, plies) || plainlyEndsWithin(p, game.White, plies)
		if truth.endsWithin(p, plies) != want {
			t.Errorf("%v ends within %d plies: want %v", p, plies, want)
		} else if want {
			ended++
		}
	}
	if ended < 100 {
		t.Errorf("only %d positions ended", ended)
	}
}
