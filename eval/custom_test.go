package eval_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
)

var (
	atHome = eval.CustomFeature{Name: "at_home", Count: func(p game.Position) int {
		return (p.Mover() & game.Rank(0)).Count() - (p.Other() & game.Rank(4)).Count()
	}}
	quietSteps = eval.CustomFeature{Name: "quiet_steps", Count: game.Position.Quiet}
)

func setOf(t *testing.T, custom ...eval.CustomFeature) *eval.FeatureSet {
	set, err := eval.NewFeatureSet(eval.Features(), custom...)
	testkit.Check(t, err)
	return set
}

func TestCustomFeatureScoresLikeTheBuiltInOneThatItCopies(t *testing.T) {
	want, err := eval.New(map[eval.Feature]float64{eval.Material: 1, eval.BackRank: 0.25}, 1)
	testkit.Check(t, err)
	got, err := setOf(t, atHome).New(map[string]float64{"material": 1, "at_home": 0.25}, 1)
	testkit.Check(t, err)
	rapid.Check(t, func(t *rapid.T) {
		if p := testkit.Positions(12).Draw(t, "position"); got.Evaluate(p) != want.Evaluate(p) {
			t.Errorf("got %d, want %d", got.Evaluate(p), want.Evaluate(p))
		}
	})
	if n := testing.AllocsPerRun(10, func() { got.Evaluate(game.Start()) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLargeCountsKeepTheirPrecisionAndAreBounded(t *testing.T) {
	count := 0
	weights, err := setOf(t, eval.CustomFeature{Name: "large", Count: func(game.Position) int { return count }}).
		New(map[string]float64{"large": 0.0000625}, 1)
	testkit.Check(t, err)
	for given, want := range map[int]eval.Score{16_000: 100, -1 << 30: -187} {
		if count = given; weights.Evaluate(game.Start()) != want {
			t.Errorf("a count of %d scores %d, want %d", given, weights.Evaluate(game.Start()), want)
		}
	}
}

// The sample's checks also pin the positions that they are taken in.
func TestVersionThreeNeedsItsFeatures(t *testing.T) {
	const path = "testdata/version-3.json"
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	weights, err := setOf(t, quietSteps, atHome).Load(path)
	testkit.Check(t, err)
	if !bytes.Equal(weights.Encode(), text) || weights.CustomWorth("at_home") != 0.25 {
		t.Errorf("written as %s", weights.Encode())
	}
	// A piece up, two more at home, and ten quiet steps.
	if got := weights.Evaluate(testkit.FEN(t, "ww3/5/5/b4/5 w 10")); got != 100+2*25-15 {
		t.Errorf("the score is %d", got)
	}
	changed := eval.CustomFeature{Name: "at_home", Count: func(p game.Position) int { return (p.Mover() & game.Rank(0)).Count() }}
	for want, set := range map[string]*eval.FeatureSet{
		`"at_home", that was not given`: nil, `"quiet_steps", that was not given`: setOf(t, atHome),
		`"at_home", that counted something else`: setOf(t, changed, quietSteps),
	} {
		if _, err := set.Load(path); !errors.Is(err, eval.ErrUnknownFeature) || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCustomFeaturesInFilesWrittenByHand(t *testing.T) {
	decode := func(entries string) (*eval.Weights, error) {
		return setOf(t, atHome).Decode("w", []byte(`{"format": "alquerque-weights", "version": 3, "custom_features": [`+entries+`]}`))
	}
	if w, err := decode(`{"name": "at_home", "worth": 2}`); err != nil || w.CustomWorth("at_home") != 2 {
		t.Errorf("without a check: %v", err)
	}
	for entries, want := range map[string]string{
		`{"name": "at_home"}, {"name": "at_home"}`: "given twice", `{"name": "at_home", "worth": 101}`: "at_home is 101",
		`{"name": "at_home", "worth": null}`: "null is not", `{"name": "at_home", "weight": 1}`: `unknown key "weight"`,
	} {
		if _, err := decode(entries); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", entries, err, want)
		}
	}
}

func TestASetChangesNoFileWithoutCustomFeatures(t *testing.T) {
	set := setOf(t, atHome)
	for _, path := range samples {
		want, err := eval.Load(path)
		testkit.Check(t, err)
		if got, err := set.Load(path); err != nil || got.Hash() != want.Hash() {
			t.Errorf("%s changed: %v", path, err)
		}
	}
}

func TestCustomFeaturesAreKeptBesideANetwork(t *testing.T) {
	set := setOf(t, atHome)
	learned, err := eval.Load("testdata/version-2.json")
	testkit.Check(t, err)
	want, err := set.New(map[string]float64{"at_home": 1}, 1)
	testkit.Check(t, err)
	got, err := set.Decode("w", want.WithNetwork(learned.Network()).Encode())
	if err != nil || got.Network() == nil || got.CustomWorth("at_home") != 1 || !bytes.Contains(got.Encode(), []byte(`"version": 3`)) {
		t.Errorf("got %v", err)
	}
}

func TestBadFeaturesAreRefused(t *testing.T) {
	for want, custom := range map[string][]eval.CustomFeature{
		"at least one": nil, "given twice": {atHome, atHome}, "has no Count": {{Name: "x"}},
		"cannot name": {{Name: "At home", Count: atHome.Count}}, "built-in feature": {{Name: "tempo", Count: atHome.Count}},
		"custom_test.go:": {{Name: "x", Count: func(p game.Position) int { return 1 / p.Quiet() }}},
	} {
		if _, err := eval.NewFeatureSet(nil, custom...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := setOf(t, atHome).New(map[string]float64{"athome": 1}, 1); err == nil {
		t.Error("an unknown name was accepted")
	}
}
