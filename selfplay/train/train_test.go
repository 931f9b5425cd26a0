package train

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"alquerque/eval"
	"alquerque/internal/outdir"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

func smallRun(t *testing.T) Options {
	player, err := bot.Parse("alphabeta:nodes=40,random=0.05")
	testkit.Check(t, err)
	judge, err := bot.Parse("alphabeta:nodes=40")
	testkit.Check(t, err)
	tables := testtables.Build(t, 4)
	return Options{
		Games: 600, Window: 2, Nearby: new(1), MatchGames: 40,
		Player: player, Judge: judge, Tables: tables, Generations: 2, FinalGames: 100, Seed: 3,
	}
}

func TestRunLearnsAndResumesExactly(t *testing.T) {
	testkit.Slow(t)
	options, whole, broken := smallRun(t), t.TempDir(), t.TempDir()
	want, err := Run(t.Context(), whole, options)
	testkit.Check(t, err)
	if want.Final == nil || want.Final.EloLow <= 0 || want.Last().Errors.Value >= want.Generations[0].Errors.Value {
		t.Fatalf("the run learned nothing: %+v", want)
	}
	for _, g := range want.Generations[1:] {
		if g.Promoted != (g.AgainstChampion.Score > 0.5) || g.Promoted && g.Number > want.Champion {
			t.Errorf("generation %+v, champion %d", g, want.Champion)
		}
	}

	options.Runner, options.Workers = selfplay.Local{Workers: 1}, 1
	for _, stopAt := range []string{"generation 1: self-play", "generation 2: training", "generation 2: match"} {
		ctx, cancel := context.WithCancel(t.Context())
		stopping := options
		stopping.Progress = func(stage string, _, _ int64) {
			if strings.HasPrefix(stage, stopAt) {
				cancel()
			}
		}
		if _, err := Run(ctx, broken, stopping); !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped at %q: %v", stopAt, err)
		}
		cancel()
	}
	got, err := Run(t.Context(), broken, options)
	testkit.Check(t, err)
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Generation{}, "Seconds")); diff != "" {
		t.Errorf("the resumed run differs:\n%s", diff)
	}
	published, err := eval.Load(WeightsPath(broken))
	testkit.Check(t, err)
	champion, err := eval.Load((&run{dir: whole}).weightsPath(want.Champion))
	testkit.Check(t, err)
	if published.Hash() != champion.Hash() {
		t.Error("weights.json is not the champion")
	}

	options.Window++
	if _, err := Run(t.Context(), broken, options); err == nil || !strings.Contains(err.Error(), "window was 2 and is now 3") {
		t.Errorf("other settings: %v", err)
	}
}

func TestFolderOfOtherFilesOrAnotherRunIsRefused(t *testing.T) {
	if _, err := Run(t.Context(), filepath.Dir(testkit.File(t, "notes.txt", "mine")), smallRun(t)); err == nil || !strings.Contains(err.Error(), "holds other files") {
		t.Errorf("got %v", err)
	}
	dir := t.TempDir()
	lock, err := outdir.TryLock(dir)
	testkit.Check(t, err)
	defer lock.Close()
	if _, err := Run(t.Context(), dir, smallRun(t)); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("got %v", err)
	}
}

func TestZeroOptionsFindTablesAndStart(t *testing.T) {
	testkit.Slow(t)
	t.Setenv("ALQUERQUE_CACHE", t.TempDir())
	var got Settings
	started := errors.New("started")
	_, err := Run(t.Context(), t.TempDir(), Options{Saved: func(s *State) error {
		got = s.Settings
		return started
	}})
	want := Settings{
		Games: 20_000, Window: 4, Epochs: 1, Scores: 0.3, Nearby: 2, MatchGames: 1000, QuietLimit: 40, Openings: "generated",
		Player: "alphabeta:nodes=300,random=0.05", Judge: "alphabeta:nodes=1000",
		From: eval.Plain().Hash(), TablePieces: solver.DefaultTablePieces, Signature: selfplay.Signature(),
	}
	if !errors.Is(err, started) || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	random, err := bot.Parse("random")
	testkit.Check(t, err)
	for want, options := range map[string]Options{
		"takes no weights": {Judge: random}, "0 to 1": {Scores: new(1.5)}, "negative": {Window: -1}, "at least 2": {MatchGames: 1},
	} {
		if _, err := Run(t.Context(), t.TempDir(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTimeBudgetCountsEarlierCommands(t *testing.T) {
	r := &run{state: &State{Generations: []Generation{{}, {Number: 1, Seconds: 50}, {Number: 2, Seconds: 20}}}}
	for budget, want := range map[time.Duration]bool{0: true, 109 * time.Second: false, 110 * time.Second: true} {
		if r.Time = budget; r.hasTimeForMore() != want {
			t.Errorf("with %v: got %v", budget, !want)
		}
	}
}

func TestStateOfVersionOneOpens(t *testing.T) {
	state, err := loadState("testdata/version-1.json")
	testkit.Check(t, err)
	if state.Champion != 2 || state.Settings.Games != 1000 || state.Final.Games != 100 {
		t.Errorf("got %+v", state)
	}
	text, err := os.ReadFile("testdata/version-1.json")
	testkit.Check(t, err)
	newer := testkit.File(t, stateFile, strings.Replace(string(text), `"version": 1`, `"version": 3`, 1))
	if _, err := loadState(newer); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}
