package analysis_test

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

func TestRankedMovesAgreeWithLargerTables(t *testing.T) {
	truth := testtables.Build(t, 6)
	a := analysis.New(analysis.Options{Tables: testtables.Build(t, 4), Nodes: 200, ProofNodes: 20_000})
	proved := 0
	rapid.Check(t, func(r *rapid.T) {
		p := testkit.Positions(3).Draw(r, "position")
		found := a.Position(t.Context(), p)
		if want, _ := truth.Probe(p); len(found.Moves) != len(p.Moves()) || found.Value != solver.Unknown && found.Value != want {
			r.Fatalf("%v is a %v, but the analysis is %+v", p, want, found)
		}
		for _, m := range found.Moves {
			at, value := p, m.Value
			for _, step := range m.Line {
				if !at.Legal(step) {
					r.Fatalf("%v: the line %v is not legal", p, m.Line)
				}
				at, value = at.Play(step), value.Opposite()
				if want, _ := truth.Probe(at); value != solver.Unknown && value != want {
					r.Fatalf("%v: the line %v does not keep a %v", p, m.Line, m.Value)
				}
			}
			if m.Value == solver.Win && found.Moves[0].Value != solver.Win {
				r.Fatalf("%v: the winning %v is ranked below %v", p, m.Move, found.Moves[0].Move)
			}
			if m.Value != solver.Unknown {
				proved++
			}
		}
	})
	if proved < 100 {
		t.Errorf("only %d moves were proved", proved)
	}
}

const won = "2w2/1w3/5/1b1b1/2b2 b 0"

func TestGameTurnsAtItsMistake(t *testing.T) {
	g := testgames.Played(t, won, "c1-b1 b4-c3 b2xd4 c5xe3xc1xa1")
	for mark, options := range map[analysis.Mark]analysis.Options{
		analysis.Proved: {Tables: testtables.Build(t, 5)}, analysis.Suspected: {},
	} {
		found := analysis.New(options).Game(t.Context(), g.Start, g.Moves)
		if found.Plies[0].Mark != mark || found.Plies[1].Mark != "" || (found.Turn == 0) != (mark == analysis.Proved) || strings.Contains(found.Verdict, "not known yet") != (found.Turn < 0) {
			t.Errorf("want %s on the first move alone, got %+v", mark, found)
		}
		var pdn bytes.Buffer
		testkit.Check(t, gamefile.WritePDN(&pdn, g, found.Annotations()))
		if !strings.Contains(pdn.String(), "c1-b1"+string(mark)) {
			t.Errorf("the mark is missing from %s", &pdn)
		}
		if read := testgames.Collect(t, gamefile.Read("game.pdn", &pdn, gamefile.ReadOptions{})); !slices.Equal(read[0].Moves, g.Moves) {
			t.Errorf("the annotated game reads as %v", read[0].Moves)
		}
	}
}

// The budget is too small for these games, so what the analyst has seen before would show.
func TestVerdictIsTheSameEachTime(t *testing.T) {
	a, open := analysis.New(analysis.Options{Nodes: 100, ProofNodes: 300}), 0
	for _, g := range testgames.Many(10) {
		review := func() analysis.Game {
			a.ProveFor(2 * time.Millisecond)
			return a.Recorded(t.Context(), g)
		}
		first := review()
		if again := review(); !reflect.DeepEqual(first, again) {
			t.Errorf("first %+v\nthen %+v", first, again)
		}
		if strings.Contains(first.Verdict, "not known yet") {
			open++
		}
	}
	if open == 0 {
		t.Error("every game was solved")
	}
}

func TestCorrectPlayNeverTurns(t *testing.T) {
	a, start := analysis.New(analysis.Options{Tables: testtables.Build(t, 5), Nodes: 200}), testkit.FEN(t, won)
	line := solver.NewOracle(solver.OracleOptions{Tables: testtables.Build(t, 5)}).Line(t.Context(), start)
	if found := a.Game(t.Context(), start, line); found.Turn != -1 || len(found.Plies) < 3 || !strings.Contains(found.Verdict, "never turned") {
		t.Errorf("got %+v", found)
	}
}

func TestCancelledAnalysisProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	found := analysis.New(analysis.Options{Nodes: 1 << 40, ProofNodes: 1 << 40}).Position(ctx, game.Rules{QuietLimit: 41}.Start())
	if found.Value != solver.Unknown || len(found.Moves) != 4 {
		t.Errorf("got %+v", found)
	}
}
