package bot_test

import (
	"context"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

func perfectWith(t *testing.T, tables, keys string) bot.Player {
	spec, err := bot.Parse("perfect:memory=16" + keys)
	testkit.Check(t, err)
	spec, err = spec.With("tables", tables)
	testkit.Check(t, err)
	player, err := spec.New(game.Rules{})
	testkit.Check(t, err)
	t.Cleanup(func() { player.Close() })
	return player
}

func TestPerfectKeepsTheValueAndWinsWonGames(t *testing.T) {
	truth, player := testtables.Build(t, 5), perfectWith(t, testtables.Dir(t, 4, game.Rules{}), "")
	defender := solver.NewProver(truth, 1)
	rapid.Check(t, func(rt *rapid.T) {
		p := testkit.Positions(3).Filter(func(p game.Position) bool { return p.PieceCount() <= 5 }).Draw(rt, "position")
		side := p.Side()
		value, _ := truth.Probe(p)
		testkit.Check(t, player.NewGame(t.Context(), 1))
		for len(p.Moves()) > 0 {
			m := defender.BestMove(t.Context(), p, solver.Limits{}).Move
			if p.Side() == side {
				choice, err := player.Choose(t.Context(), bot.At(p))
				if m = choice.Move; err != nil || !p.Legal(m) {
					rt.Fatalf("%v: got %v, %v", p, m, err)
				}
			}
			p = p.Play(m)
		}
		if result, _ := p.Outcome(); result.Score(side) != float64(value-solver.Loss)/2 {
			rt.Fatalf("a %v for %v ended as %v", value, side, result)
		}
	})
}

func TestPerfectsTrapsCatchMoreMistakes(t *testing.T) {
	testkit.Slow(t)
	dir := testtables.Dir(t, 5, game.Rules{})
	truth := testtables.Open(t, dir, game.Rules{})
	// pitfalls adds up, over drawn positions, the share of replies that lose after the bot's move.
	pitfalls := func(player bot.Player) (sum float64) {
		random := rng.Source(1)
		for found := 0; found < 100; {
			p := testkit.FEN(t, "1w1w1/5/5/5/1bbb1 w 0")
			for ply := 0; ply < 6 && len(p.Moves()) > 0; ply++ {
				p = p.Play(p.Moves()[random.IntN(len(p.Moves()))])
			}
			if value, _ := truth.Probe(p); value != solver.Draw || p.Jumpers() != 0 {
				continue
			}
			found++
			testkit.Check(t, player.NewGame(t.Context(), 1))
			choice, err := player.Choose(t.Context(), bot.At(p))
			testkit.Check(t, err)
			p = p.Play(choice.Move)
			for _, reply := range p.Moves() {
				if value, _ := truth.Probe(p.Play(reply)); value == solver.Win {
					sum += 1 / float64(len(p.Moves()))
				}
			}
		}
		return sum
	}
	if with, without := pitfalls(perfectWith(t, dir, ",weights=plain")), pitfalls(perfectWith(t, dir, ",traps=false")); with < 1.2*without {
		t.Errorf("losing replies: %.1f with traps, %.1f without", with, without)
	}
}

func TestPerfectPlaysFromTheBookUnlessToldNotTo(t *testing.T) {
	tables := testtables.Dir(t, 2, game.Rules{})
	for _, keys := range []string{",nodes=100", ",book=false,movetime=1ms"} {
		choice, err := perfectWith(t, tables, keys).Choose(t.Context(), bot.At(game.Start()))
		if err != nil || choice.Move.String() != "c2-c3" || !choice.Score.Decisive() {
			t.Errorf("%s: got %+v, %v", keys, choice, err)
		}
	}
}

func TestPerfectMovesWhenAProofIsCutShort(t *testing.T) {
	player := perfectWith(t, testtables.Dir(t, 2, game.Rules{}), ",book=false")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, limits := range map[context.Context]bot.Limits{t.Context(): {Nodes: 100}, cancelled: {Infinite: true}} {
		turn := bot.At(game.Start())
		turn.Limits = limits
		if choice, err := player.Choose(ctx, turn); err != nil || !game.Start().Legal(choice.Move) || choice.Score.Decisive() {
			t.Errorf("%+v: got %+v, %v", limits, choice, err)
		}
	}
}

// A stored run resumes only under the same description, and the signature does not cover perfect.
func TestPerfectsRecordSaysWhetherItUsedTheBook(t *testing.T) {
	for text, want := range map[string]string{
		"perfect": "perfect:book=true", "perfect:nodes=9": "perfect:book=true,nodes=9",
		"perfect:book=true": "perfect:book=true", "perfect:book=false": "perfect:book=false",
	} {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		if got := spec.Describe(); got.Spec != want || got.Name != text {
			t.Errorf("%s is recorded as %+v", text, got)
		}
	}
}
