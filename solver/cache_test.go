package solver

import (
	"os"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func TestVersionOneCache(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.cache")
	testkit.Check(t, err)
	cache, err := OpenCache(testkit.File(t, "values", string(sample)), game.Rules{})
	testkit.Check(t, err)
	defer cache.Close()
	won, drawn := testkit.FEN(t, "1ww1b/2ww1/5/bb3/b4 w 26"), testkit.FEN(t, "1b1bw/b1bb1/5/4w/w2w1 b 26")
	for p, want := range map[game.Position]Value{
		won: Win, won.Mirror().WithQuiet(3): Win, won.WithQuiet(27): Unknown,
		drawn: Draw, drawn.SwapColours().WithQuiet(39): Draw, drawn.WithQuiet(25): Unknown,
	} {
		if got, final := cache.lookUp(p, 6, Limits{}); got != want || final != (want != Unknown) {
			t.Errorf("%v: got %v, want %v", p, got, want)
		}
	}
	for means, want := range map[[2]int]bool{{6, 1000}: true, {6, 1001}: false, {7, 1000}: false, {6, 0}: false} {
		if _, final := cache.lookUp(game.Start(), means[0], Limits{Nodes: int64(means[1])}); final != want {
			t.Errorf("tables and nodes %v: the failed search is final is %v", means, final)
		}
	}
}

func TestOtherFilesAreNoCache(t *testing.T) {
	for content, want := range map[string]string{
		"my notes":                            "not a cache",
		"alquerque-values 2 anything\n":       "newer",
		"alquerque-values 1 quiet-limit 30\n": "quiet limit of 30, not 40",
	} {
		path := testkit.File(t, "values", content)
		_, err := OpenCache(path, game.Rules{})
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(kept) != content {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
