package fit

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// lead returns a feature that counts the mover's lead on some points, times a factor.
func lead(name string, points game.Points, factor int) eval.CustomFeature {
	return eval.CustomFeature{Name: name, Meaning: "a piece there", Count: func(p game.Position) int {
		return factor * ((p.Mover() & points).Count() - (p.Other().Flip() & points).Count())
	}}
}

var fileB = lead("file_b", game.File(1), 1)

func setOf(t *testing.T, builtIn []eval.Feature, custom ...eval.CustomFeature) *eval.FeatureSet {
	set, err := eval.NewFeatureSet(builtIn, custom...)
	testkit.Check(t, err)
	return set
}

func TestCustomFeaturesRecoverKnownWeights(t *testing.T) {
	large := lead("large", game.File(3), 5000)
	want := map[string]float64{"material": 1, "file_b": 0.3, "large": -0.3 / 5000}
	truth, err := setOf(t, nil, fileB, large).New(want, 1.5)
	testkit.Check(t, err)
	samples, options := simulated(truth, 2000), Options{}
	want["pieces"] = 1
	for _, options.Features = range []*eval.FeatureSet{
		setOf(t, eval.Features(), fileB, large), setOf(t, []eval.Feature{eval.Material}, large, fileB),
		setOf(t, nil, fileB, large, lead("pieces", game.Board, 1)),
	} {
		var r Result
		testkit.Check(t, r.regress(t.Context(), samples, options))
		if len(r.Terms) != len(options.Features.BuiltIn()) || len(r.CustomTerms) != len(options.Features.Custom()) {
			t.Errorf("%v: the terms are %v and %v", options.Features, r.Terms, r.CustomTerms)
		}
		for _, term := range r.CustomTerms {
			if math.Abs(term.Worth-want[term.Name]) > 2*term.Error || term.Error > math.Abs(term.Worth)/2 || r.Weights.CustomWorth(term.Name) != term.Worth {
				t.Errorf("%v: %+v, want %v", options.Features, term, want[term.Name])
			}
		}
	}
}

func TestFeaturesThatCannotBeFittedAreNamed(t *testing.T) {
	games, armed := stored(t, testgames.Many(300)), false
	options := map[string]Options{}
	for want, f := range map[string]eval.CustomFeature{
		"nothing is zero in all":                 lead("nothing", 0, 1),
		"again follows from file_b in all":       lead("again", game.File(1), -2),
		"inner follows from material, edge in a": lead("inner", game.Board&^game.File(0)&^game.File(4), 1),
		"panic: few pieces\nalquerque/eval/fit.": {Name: "x", Count: func(p game.Position) int {
			if armed && p.PieceCount() < 5 {
				panic("few pieces")
			}
			return 0
		}},
	} {
		options[want] = Options{Features: setOf(t, eval.Features(), fileB, f)}
	}
	armed = true
	for want, o := range options {
		if _, err := Games(t.Context(), games, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWeightsWithOtherFeaturesAreKeptWhenReplaced(t *testing.T) {
	games, path := stored(t, testgames.Many(300)), filepath.Join(t.TempDir(), "w.json")
	first, err := Games(t.Context(), games, Options{Features: setOf(t, eval.Features(), fileB)})
	testkit.Check(t, err)
	for range 2 {
		if kept, err := first.Store(path); kept != "" || err != nil {
			t.Fatalf("kept %q: %v", kept, err)
		}
	}
	again, err := Games(t.Context(), games, Options{From: first.Weights})
	if err != nil || again.Hash != first.Hash {
		t.Errorf("a fit from these weights took other features: %v", err)
	}
	second, err := Games(t.Context(), games, Options{})
	testkit.Check(t, err)
	kept, err := second.Store(path)
	testkit.Check(t, err)
	if text, _ := os.ReadFile(kept); !bytes.Equal(text, first.Weights.Encode()) || first.Version != 2 || second.Version != 1 {
		t.Errorf("versions %d and %d, and %s holds %s", first.Version, second.Version, kept, text)
	}
}

func TestResultOfVersionTwoOpens(t *testing.T) {
	result, err := LoadResult("testdata/version-2.fit.json")
	testkit.Check(t, err)
	if term := result.CustomTerms[0]; term.Name != "shot" || term.Worth <= term.Error || term.Error <= 0 {
		t.Errorf("got %+v", term)
	}
}
