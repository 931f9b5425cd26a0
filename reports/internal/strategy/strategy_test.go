package strategy

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

func collect(games []*datasets.Game, tablePieces int) *Collector {
	ledger := tally.NewLedger(len(games), nil)
	c := NewCollector(game.Rules{}, len(games), tablePieces)
	for i := range games {
		c.Add(ledger.Enter(games[i : i+1]))
	}
	return c
}

func solved(t *testing.T, c *Collector, budget Budget) *Strategy {
	s, err := c.Solve(t.Context(), budget)
	testkit.Check(t, err)
	return s
}

// numbers returns those of the topic that has numbers of this type.
func numbers[T any](s *Strategy) (found T) {
	for _, t := range s.topics {
		if own, ok := t.part.numbers.(T); ok {
			found = own
		}
	}
	return found
}

type gameCounter int

func (c *gameCounter) add(*record, reach) { *c++ }

func (c *gameCounter) conclude(stage, *evidence) part {
	return part{*c, view.Section{Title: "Counted"}, []view.Finding{{Claim: "First."}}}
}

func TestATopicNeedsOnlyItsLine(t *testing.T) {
	c := NewCollector(game.Rules{}, 2, 0)
	c.topics = append(c.topics, &topic{key: "counted", collector: new(gameCounter)})
	c.Add(tally.NewLedger(2, nil).Enter(testgames.Many(2)))
	s := solved(t, c, Budget{})
	text, err := json.Marshal(s)
	testkit.Check(t, err)
	sections := s.Sections()
	if !strings.Contains(string(text), `"counted":2`) || sections[len(sections)-1].Title != "Counted" || s.Findings()[0].Claim != "First." {
		t.Errorf("the topic is missing from the numbers, sections or findings: %s", text)
	}
}

func TestASacrificeIsCounted(t *testing.T) {
	g := testgames.Played(t, "2w2/1w3/5/1b1b1/1b3 w 0", "b4-c3 b2xd4 c5xe3xc1xa1")
	s := solved(t, collect([]*datasets.Game{g}, 0), Budget{})
	if got := numbers[Sacrifices](s); got.Chain.N != 1 || got.Chain.Value != 1 || got.Exchange.Win.Value != 1 || got.ChainsSetUp.Value != 1 {
		t.Errorf("got %+v", got)
	}
	// White's c3, and Black's d4, d2 and b1.
	for _, at := range []string{"c3", "d4", "d2", "b1"} {
		if numbers[Points](s).Captures[at] != 0.25 {
			t.Errorf("%s has the share %v of the captures", at, numbers[Points](s).Captures[at])
		}
	}
	if got := numbers[Leads](s).ByLead[0]; got.Loss.N != 1 || got.Loss.Value != 1 {
		t.Errorf("Black lost from one ahead, but the record is %+v", got)
	}
}

func TestAShorterCaptureIsCounted(t *testing.T) {
	var games []*datasets.Game
	for _, capture := range []string{"c3xa3", "c3xc5xe5"} {
		g := testgames.Played(t, "3w1/2w2/1wb2/5/5 b 0", capture)
		g.Result, games = game.WhiteWins, append(games, g)
	}
	if got := numbers[Captures](solved(t, collect(games, 0), Budget{})).ChoseShorter; got.N != 2 || got.Value != 0.5 {
		t.Errorf("got %+v", got)
	}
}

func TestKindsOfDraw(t *testing.T) {
	oracle := solver.NewOracle(solver.OracleOptions{Tables: testtables.Build(t, 5)})
	const won = "2w2/1w3/5/1b1b1/2b2 b " // b2-b3 wins at once
	for _, test := range []struct {
		fen, moves string
		want       drawKind
	}{
		{"w4/5/5/5/4b b 36", "e1-d1 a5-b5 d1-e1 b5-a5", dead},
		{won + "38", "d2-e2 c5-d5", tooSlow},    // a slower win
		{won + "38", "c1-d1 c5-d5", thrownAway}, // a move that would lose
		{won + "39", "b2-b3", dead},             // one step too late to be a win
	} {
		if got, solved := judgeDraw(t.Context(), oracle, testgames.Played(t, test.fen, test.moves)); !solved || got.kind != test.want {
			t.Errorf("%s, %s: got %+v, want kind %d", test.fen, test.moves, got, test.want)
		}
	}
}

// Every proved claim is checked against larger tables than it was made with.
func TestProvedClaimsAreTrue(t *testing.T) {
	testkit.Slow(t)
	small, large := testtables.Build(t, 4), testtables.Build(t, 6)
	c := collect(testgames.Many(3000), small.Pieces())
	var captureChoices study[choice]
	for _, t := range c.topics {
		if own, ok := t.collector.(*captureCollector); ok {
			captureChoices = own.choices
		}
	}
	// Keep what the larger tables can check, so that the time never runs out.
	for _, sampled := range []*study[choice]{&c.steps, &captureChoices} {
		beyond := &sampled[beyondTables]
		beyond.entries = slices.DeleteFunc(beyond.entries, func(e entry[choice]) bool { return e.item.position.PieceCount() > 6 })
		beyond.size = 400
	}
	solving := newSession(t.Context(), Budget{Tables: small, Time: time.Hour, Workers: 2})
	var coverage Strata[Coverage]
	steps := judgeStudy(solving.stage("", 1), &c.steps, &coverage, valueMoves)
	if coverage.Beyond.Tried != 400 || coverage.Beyond.Solved < 350 || coverage.Tables.Solved != coverage.Tables.Tried {
		t.Errorf("coverage: %+v", coverage)
	}
	value := func(p game.Position, m game.Move) solver.Value {
		v, _ := large.Probe(p.Play(m))
		return v.Opposite()
	}
	puzzles := choosePuzzles(solving.stage("", 1), steps)
	for _, puzzle := range puzzles {
		for _, m := range puzzle.Position.Moves() {
			if wins := value(puzzle.Position, m) == solver.Win; wins != (m == puzzle.Solution) {
				t.Errorf("%v: the solution is %v, but for %v winning is %t", puzzle.Position, puzzle.Solution, m, wins)
			}
		}
	}
	var captures Captures
	captures.addProved(judgeStudy(solving.stage("", 1), &captureChoices, &coverage, valueMoves))
	advice := make([]Advice, len(maxims))
	concludeAdvice(stage{}, &evidence{steps: steps, advice: advice})
	examples := []*Example{captures.Proved.Beyond.Example}
	for _, a := range advice {
		examples = append(examples, a.Proved.Beyond.For, a.Proved.Beyond.Against)
	}
	examples = slices.DeleteFunc(examples, func(e *Example) bool { return e == nil })
	for _, e := range examples {
		if value(e.Position, e.Right) != e.Value || value(e.Position, e.Wrong) >= e.Value {
			t.Errorf("false example: %+v", e)
		}
	}
	test := captures.Proved.Beyond
	if sum := test.OnlyShorter.Value + test.OnlyLongest.Value + test.Either.Value; len(puzzles) < 3 || len(examples) < 4 || math.Abs(sum-1) > 1e-9 {
		t.Errorf("%d puzzles, %d examples, and captures that sum to %v", len(puzzles), len(examples), sum)
	}
}

func TestATrapScoresWellButLoses(t *testing.T) {
	// Black wins every game, though c1-b1 loses to b4-c3.
	start, dice := "2w2/1w3/5/1b1b1/2b2 b 0", rng.Source(1)
	var games []*datasets.Game
	for i := range 200 {
		g := testgames.Played(t, start, []string{"c1-b1 c5-d5", "b2-b3"}[i%2])
		for moves := g.Final().Moves(); len(moves) > 0 && len(g.Moves) < 12; moves = g.Final().Moves() {
			g.Moves = append(g.Moves, moves[dice.IntN(len(moves))])
		}
		g.Result = game.BlackWins
		games = append(games, g)
	}
	o := numbers[*Openings](solved(t, collect(games, 5), Budget{Tables: testtables.Build(t, 5)}))
	finding, ok := o.finding()
	if !ok || !strings.HasPrefix(finding.Claim, "Avoid 1. c1-b1:") || !strings.Contains(finding.Evidence, "100 games and scored 100%") || o.Value != solver.Win {
		t.Errorf("the start is a %v, and the finding is %+v", o.Value, finding)
	}
}

func TestSampleIsBoundedAndIgnoresOrder(t *testing.T) {
	take := func(order func(int) int) []entry[int] {
		s := newStudy[int](50)[inTables]
		s.repeats = true
		for i := range 10_000 {
			if item := order(i) % 5000; s.wants(rng.Mix(uint64(item))) {
				s.add(rng.Mix(uint64(item)), tally.Unit{}, item)
			}
			if len(s.entries) > 100 {
				t.Fatal("the sample outgrew its bound")
			}
		}
		if s.trim(); s.population() < 3500 || s.population() > 6500 {
			t.Errorf("5000 distinct items are taken for %d", s.population())
		}
		return s.entries
	}
	if up, down := take(func(i int) int { return i }), take(func(i int) int { return 9999 - i }); len(up) != 50 || !slices.Equal(up, down) {
		t.Errorf("the samples differ: %v and %v", up, down)
	}
}
