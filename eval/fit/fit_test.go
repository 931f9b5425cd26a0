package fit

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/regression"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
)

func stored(t *testing.T, games []*datasets.Game) datasets.Set {
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "selfplay"}, games))
	testkit.Check(t, err)
	return set
}

// simulated returns quiet positions of random games, with results drawn from
// known weights.
func simulated(truth *eval.Weights, games int) (samples []sample) {
	dice := rng.Source(1)
	for _, g := range testgames.Many(games) {
		for _, p := range g.Positions() {
			if !isQuiet(p) {
				continue
			}
			p = p.WithQuiet(dice.IntN(40))
			s := newSample(p, 0)
			if dice.Float64() < truth.Expected(truth.Evaluate(p)) {
				s = newSample(p, 1)
			}
			s.opensGroup = true
			samples = append(samples, s)
		}
	}
	return samples
}

func TestRegressionRecoversKnownWeights(t *testing.T) {
	truth, err := eval.New(map[eval.Feature]float64{eval.Material: 1, eval.Stranded: -0.6, eval.FadingLead: -0.4, eval.Tempo: 0.2}, 1.5)
	testkit.Check(t, err)
	var once, thrice Result
	samples := simulated(truth, 3000)
	var copies []sample // as a game repeats its result
	for _, s := range samples {
		twin := s
		twin.opensGroup = false
		copies = append(copies, s, twin, twin)
	}
	testkit.Check(t, once.regress(t.Context(), samples, Options{}))
	testkit.Check(t, thrice.regress(t.Context(), copies, Options{}))
	got, terms, repeated := once.Weights, once.Terms, thrice.Terms
	for i, term := range terms {
		if math.Abs(term.Worth-truth.Worth(term.Feature)) > 1.5*term.Error || term.Error > 0.3 {
			t.Errorf("%+v, want %v", term, truth.Worth(term.Feature))
		}
		if math.Abs(repeated[i].Error-term.Error) > 0.2*term.Error {
			t.Errorf("%v: repeating each position changed the interval from %v to %v", term.Feature, term.Error, repeated[i].Error)
		}
	}
	if math.Abs(got.Scale()-truth.Scale()) > 0.15 {
		t.Errorf("the scale is %v, want %v", got.Scale(), truth.Scale())
	}
}

func TestPairsAreHeldOutWhole(t *testing.T) {
	for _, openingPlies := range []int{0, 12} { // all from the start, and from varied openings
		var games []*datasets.Game
		for pair, g := range testgames.Many(400) {
			g.OpeningPlies, g.Pair, g.ID = min(openingPlies, len(g.Moves)), int64(pair), int64(2*pair)
			twin := *g
			twin.ID++
			games = append(games, g, &twin)
		}
		options := Options{}
		options.MaxPositions = math.MaxInt32
		data, err := collect(t.Context(), stored(t, games), options)
		testkit.Check(t, err)
		counts := map[sample]int{}
		for _, s := range data.heldOut {
			s.opensGroup = false
			counts[s]++
		}
		for s, n := range counts {
			if n%2 != 0 {
				t.Fatalf("%v is held out from one game of a pair only", s.position())
			}
		}
		if share := float64(len(data.heldOut)) / float64(len(data.heldOut)+len(data.training)); share < 0.05 || share > 0.15 {
			t.Errorf("%.2f of the positions are held out", share)
		}
	}
}

func TestRepeatsAndReusedOpeningsCountButNarrowNothing(t *testing.T) {
	for _, openingPlies := range []int{0, 12} {
		games := testgames.Many(300)
		for _, g := range games {
			g.OpeningPlies, g.Pair = min(openingPlies, len(g.Moves)), g.ID
		}
		once, err := Games(t.Context(), stored(t, games), Options{})
		testkit.Check(t, err)
		for _, g := range games[:300] {
			again := *g
			again.ID, again.Pair = g.ID+300, g.ID+300
			if openingPlies > 0 {
				again.Black = "another" // the opening alone must tie them
			}
			games = append(games, &again)
		}
		twice, err := Games(t.Context(), stored(t, games), Options{})
		testkit.Check(t, err)
		if twice.Games != 2*once.Games || twice.Positions != 2*once.Positions {
			t.Errorf("%d games with %d positions became %d with %d", once.Games, once.Positions, twice.Games, twice.Positions)
		}
		for i, term := range once.Terms {
			if twice.Terms[i].Error < 0.95*term.Error {
				t.Errorf("after %d plies: %+v became %+v", openingPlies, term, twice.Terms[i])
			}
		}
	}
}

func TestTargetsBlendScoresAndStopAtExploration(t *testing.T) {
	g := &datasets.Game{Black: "a", White: "a", Start: testkit.FEN(t, "w4/5/5/5/4b b 0"), Result: game.BlackWins, Ending: datasets.Resignation}
	for _, text := range []string{"e1-d1", "a5-b5", "d1-c1", "b5-c5"} {
		m, err := g.Final().ParseMove(text)
		testkit.Check(t, err)
		g.Moves = append(g.Moves, m)
	}
	even := datasets.Search{Scored: true}
	g.Searches = []datasets.Search{even, {}, even, even}
	targets := func(l labeller) (all []float64) {
		for _, s := range l.label(g) {
			all = append(all, s.expected())
		}
		return all
	}
	l := labeller{kept: 1, survey: &survey{}}
	if got, want := targets(l), []float64{0, 1, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("results alone give %v, want %v", got, want)
	}
	l.options.Scores, l.survey.logitPerScore = 0.5, map[string]float64{"a": 0.01}
	if got, want := targets(l), []float64{0.25, 0.625, 0.5}; !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("with scores, last move first: %v, want %v", got, want)
	}
	l.options.Tables = testtables.Build(t, 2)
	l.options.Nearby = 5
	samples := l.label(g)
	for _, s := range samples {
		if value, _ := l.options.Tables.Probe(game.Rules{}.Position(s.own, s.other, game.Black, 40-int(s.stepsLeft))); s.expected() != worth(value) {
			t.Errorf("%v is a %v, and its target is %v", s.position(), value, s.expected())
		}
	}
	if len(samples) < 12 {
		t.Errorf("only %d samples with nearby positions", len(samples))
	}
}

func TestANetworkIsTheSameWhateverTheWorkers(t *testing.T) {
	games := stored(t, testgames.Many(1000))
	one, err := Games(t.Context(), games, Options{Network: true, Epochs: 1, Workers: 1})
	testkit.Check(t, err)
	three, err := Games(t.Context(), games, Options{Network: true, Epochs: 1, Workers: 3})
	testkit.Check(t, err)
	if !one.Network || one.Hash != three.Hash {
		t.Errorf("network %v: the weights are %s and %s", one.Network, one.Hash, three.Hash)
	}
}

func TestScoresAreCalibratedAgainstResults(t *testing.T) {
	var forecasts []forecast
	for score := -300.0; score <= 300; score++ {
		forecasts = append(forecasts, forecast{score, regression.Logistic(score / 70)})
	}
	if got := 1 / calibrate(forecasts); math.Abs(got-70) > 2 {
		t.Errorf("%v points to a logit, want 70", got)
	}
}

func TestNetworkBeatsFeatures(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a network on 4,000 games")
	}
	games := stored(t, testgames.Many(4000))
	tables := testtables.Build(t, 5)
	options := Options{Tables: tables, Nearby: 30, Epochs: 2, Workers: 1}
	fitted := func() *Result {
		result, err := Games(t.Context(), games, options)
		testkit.Check(t, err)
		return result
	}
	features := fitted()
	options.Network = true
	learned := fitted()
	if !(learned.LossFloor < learned.LossAfter && learned.LossAfter < features.LossAfter-0.02 && features.LossAfter < features.LossBefore) {
		t.Errorf("held-out loss: %v plain, %v with features, %v with a network, %v at best", features.LossBefore, features.LossAfter, learned.LossAfter, learned.LossFloor)
	}
	options.Network, options.MaxPositions = false, 20_000
	if r := fitted(); r.Positions+r.HeldOut > 22_000 || r.Positions < 15_000 {
		t.Errorf("%d and %d positions under a bound of 20,000", r.Positions, r.HeldOut)
	}
}

func TestTooLittleDataGetsAPlainMessage(t *testing.T) {
	draws := testgames.Many(200)
	for _, g := range draws {
		g.Moves, g.Searches, g.OpeningPlies, g.Result, g.Ending = g.Moves[:6], nil, 0, game.Draw, datasets.Agreement
		g.Black = strings.Repeat("b", int(g.ID)+1) // or such short games would be repeats
	}
	for want, games := range map[string][]*datasets.Game{"there are 4": testgames.Many(4), "all 200 games are draws": draws} {
		if _, err := Games(t.Context(), stored(t, games), Options{}); !errors.Is(err, ErrTooLittleData) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStoreLosesNothing(t *testing.T) {
	result, err := LoadResult("testdata/version-1.fit.json")
	testkit.Check(t, err)
	if result.Games != 400 || result.Terms[eval.Stranded].Worth >= 0 {
		t.Errorf("the sample of version 1 reads as %+v", result)
	}
	path := filepath.Join(t.TempDir(), "w.json")
	testkit.Check(t, eval.Plain().Save(path))
	result.Weights, err = eval.Load("../testdata/version-1.json")
	testkit.Check(t, err)
	kept, err := result.Store(path)
	testkit.Check(t, err)
	if earlier, err := eval.Load(kept); err != nil || earlier.Hash() != eval.Plain().Hash() {
		t.Errorf("the earlier weights are not in %q: %v", kept, err)
	}
	notes := testkit.File(t, "notes.json", "my notes")
	if _, err := result.Store(notes); err == nil {
		t.Error("another kind of file was overwritten")
	} else if text, _ := os.ReadFile(notes); string(text) != "my notes" {
		t.Errorf("the file now holds %q", text)
	}
}

const solvedLines = `{"fen":"w4/5/5/5/4b b 0","value":"draw","nodes":3}` + "\n\n" + `{"fen":"w4/5/5/5/3bb b 0","value":"unknown"}` + "\n"

func TestReadSolved(t *testing.T) {
	solved, err := ReadSolved(testkit.File(t, "s.jsonl", solvedLines), game.Rules{})
	testkit.Check(t, err)
	var c corpus
	if c.addSolved(solved); len(solved) != 1 || append(c.training, c.heldOut...)[0].expected() != 0.5 {
		t.Errorf("got %v", solved)
	}
	if _, err := ReadSolved(testkit.File(t, "s.jsonl", solvedLines+`{"fen":"w4 b","value":"win"}`), game.Rules{}); err == nil || !strings.Contains(err.Error(), "s.jsonl:4: ") {
		t.Errorf("got %v, want an error for line 4", err)
	}
}

func FuzzReadSolved(f *testing.F) {
	f.Add(solvedLines)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := readSolved("s", strings.NewReader(text), game.Rules{}); err != nil && !strings.HasPrefix(err.Error(), "s:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
