package strategy

import (
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

// follows says, for a phrase of each claim, whether one move follows it better than another.
var follows = func() map[string]func(p game.Position, right, wrong game.Move) bool {
	own := func(p game.Position, at game.Point) game.Points { return fromOwnSide(at.Set(), p.Side()) }
	only := func(is func(game.Position, game.Move) bool, right bool) func(game.Position, game.Move, game.Move) bool {
		return func(p game.Position, a, b game.Move) bool { return is(p, a) == right && is(p, b) != right }
	}
	leavesHome := func(p game.Position, m game.Move) bool {
		return own(p, m.From())&backRank != 0 && own(p, m.To())&backRank == 0
	}
	inward := func(p game.Position, m game.Move) bool { return own(p, m.To())&innerPoints != 0 }
	forward := func(_ game.Position, m game.Move) bool { return m.From().Rank() != m.To().Rank() }
	strands := func(p game.Position, m game.Move) bool { return own(p, m.To())&farRank != 0 }
	longer := func(_ game.Position, a, b game.Move) bool { return a.Taken().Count() > b.Taken().Count() }
	setsUpChain := func(p game.Position, m game.Move) bool {
		after := p.Play(m)
		_, longest := captureLengths(after.Play(after.Moves()[0]).Moves())
		return after.Jumpers() != 0 && longest >= 2
	}
	return map[string]func(game.Position, game.Move, game.Move) bool{
		"Keep pieces on your back rank": only(leavesHome, false), "care over steps off the back rank": only(leavesHome, false),
		"Do not cling": only(leavesHome, true), "favour steps off the back rank": only(leavesHome, true),
		"Hold the centre": only(inward, true), "favour steps to an inner point": only(inward, true),
		"Keep to the sides": only(inward, false), "care over steps to an inner point": only(inward, false),
		"Bring your pieces forward": only(forward, true), "favour forward steps": only(forward, true),
		"Do not hurry": only(forward, false), "care over forward steps": only(forward, false),
		"Do not fear": only(strands, true), "favour steps onto": only(strands, true),
		"Stay off the far rank": only(strands, false), "care over steps onto": only(strands, false),
		"Take the most": longer, "Prefer the longest": longer,
		"Look at the shorter": func(p game.Position, a, b game.Move) bool { return longer(p, b, a) },
		"sometimes sets up":   only(setsUpChain, true), "most chains": only(setsUpChain, true), "seldom sets up": only(isSacrifice, false),
	}
}()

func TestEveryExampleShowsItsClaim(t *testing.T) {
	testkit.Slow(t)
	tables := testtables.Build(t, 6)
	s := solved(t, collect(testgames.Many(4000), 6), Budget{Tables: tables})
	claim, examples := "", 0
	check := func(d view.Diagram) {
		words := strings.Fields(strings.ReplaceAll(d.Caption, ",", ""))
		var wrong game.Move
		for _, word := range words {
			if m, err := d.Position.ParseMove(word); err == nil {
				wrong = m
			}
		}
		afterRight, _ := tables.Probe(d.Position.Play(d.Move))
		afterWrong, _ := tables.Probe(d.Position.Play(wrong))
		for phrase, shows := range follows {
			if strings.Contains(claim, phrase) && shows(d.Position, d.Move, wrong) && afterRight < afterWrong {
				examples++
				return
			}
		}
		t.Errorf("%q is illustrated by %v: %s", claim, d.Position, d.Caption)
	}
	for _, section := range s.Sections() {
		for _, block := range section.Blocks {
			if findings, is := block.(view.Findings); is {
				claim = findings[0].Claim
			} else if row, is := block.(view.Row); is && section.Title == adviceTitle {
				check(row[1].(view.Diagram))
			}
		}
	}
	if examples < 4 {
		t.Errorf("only %d examples", examples)
	}
}

func TestASacrificePaysOnlyIfItIsProvedToWin(t *testing.T) {
	sound := testgames.Played(t, "2w2/1w3/5/1b1b1/1b3 w 0", "b4-c3 b2xd4 c5xe3xc1xa1")
	unsound := testgames.Played(t, "2w2/5/5/2b2/5 w 0", "c5-c4 c2-c3 c4xc2")
	proofs := newSession(t.Context(), Budget{Tables: testtables.Build(t, 5)})
	if kept := (shortlist{{game: unsound, ply: 2}, {game: sound, ply: 1}}).provedWins(proofs.stage("", 1)); len(kept) != 1 || kept[0].game != sound {
		t.Errorf("got %+v", kept)
	}
}

func TestStrandedPiecesDoNotMakeAWinFromBehind(t *testing.T) {
	for fen, want := range map[string]int{"3w1/5/2b1b/5/www2 b 2": 0, "www1w/5/2b1b/5/5 b 2": 1} {
		g := testgames.Played(t, fen, "c3-b3")
		g.Result = game.BlackWins
		var r record
		r.load(g, tally.Unit{}, 0)
		var c lessonCollector
		if c.add(&r, 0); len(c.comeback) != want {
			t.Errorf("%s: got %d picks, want %d", fen, len(c.comeback), want)
		}
	}
}

func TestTestsThatDisagreeGetNoExample(t *testing.T) {
	clear := tally.Estimate{Value: 0.1, Low: 0.09, High: 0.11, N: 100, Pairs: 100}
	a := Advice{InPlay: clear, Proved: Strata[StepTest]{Tables: StepTest{Difference: clear, Against: &Example{}}}}
	if agreed, opposed := a.judge(maxims[0], Solving{}), a.judge(maxims[1], Solving{}); agreed.example == nil || opposed.example != nil {
		t.Errorf("got %+v and %+v", agreed, opposed)
	}
}
