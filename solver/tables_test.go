package solver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/outdir"
	"alquerque/internal/progress"
	"alquerque/internal/testkit"
)

var scratchDir string

func TestMain(m *testing.M) {
	var err error
	if scratchDir, err = os.MkdirTemp("", "solver"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratchDir)
	os.Setenv("ALQUERQUE_CACHE", scratchDir)
	m.Run()
}

var sharedTables = sync.OnceValues(func() (*Tables, error) { return LoadTables(context.Background(), "", BuildOptions{}) })

// sixPieces returns the default tables, built once for all tests.
func sixPieces(t testing.TB) *Tables {
	tables, err := sharedTables()
	testkit.Check(t, err)
	return tables
}

func buildIn(t testing.TB, dir string, options BuildOptions) *Tables {
	t.Helper()
	testkit.Check(t, BuildTables(t.Context(), dir, options))
	tables, err := OpenTables(dir, options.Rules)
	testkit.Check(t, err)
	t.Cleanup(func() { tables.Close() })
	return tables
}

func TestCensusMatchesReference(t *testing.T) {
	rows, want := slices.Collect(sixPieces(t).Census()), testkit.Table(t, "testdata/endgames.csv")
	if len(rows) != 15 {
		t.Fatalf("got %d rows, want 15", len(rows))
	}
	for i, row := range rows {
		w := want[i]
		text := fmt.Sprintf("{%s %s %s %s %s %s %s}", w["mover_pieces"], w["other_pieces"], w["positions"], w["wins"], w["draws"], w["losses"], w["most_steps_needed"])
		if fmt.Sprint(row) != text {
			t.Errorf("got %v, want %s", row, text)
		}
	}
}

func TestProbeAgreesWithItsMoves(t *testing.T) {
	tables := sixPieces(t)
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(3).Draw(t, "position")
		want := Loss
		if result, _ := p.Outcome(); result == game.Draw {
			want = Draw
		}
		for _, m := range p.Moves() {
			reply, _ := tables.Probe(p.Play(m))
			want = max(want, reply.Opposite())
		}
		for _, image := range []game.Position{p, p.Mirror(), p.SwapColours()} {
			if got, _ := tables.Probe(image); got != want {
				t.Fatalf("%v: got %v, want %v", image, got, want)
			}
		}
	})
}

func TestProbeKnowsItsLimits(t *testing.T) {
	tables, p := sixPieces(t), testkit.FEN(t, "w4/5/5/w1b2/2b2 b 22")
	short := game.Rules{QuietLimit: 30}.Position(p.Mover(), p.Other(), game.Black, 0)
	for _, outside := range []game.Position{game.Start(), short} {
		if got, _ := tables.Probe(outside); got != Unknown {
			t.Errorf("%v: got %v, want unknown", outside, got)
		}
	}
	if got, _ := (*Tables)(nil).Probe(p); got != Unknown {
		t.Errorf("no tables: got %v", got)
	}
	if n := testing.AllocsPerRun(10, func() { tables.Probe(p) }); n != 0 {
		t.Errorf("Probe allocates %v times", n)
	}
}

func TestInterruptedBuildResumes(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	var whole, rest int64
	err := BuildTables(ctx, dir, BuildOptions{Pieces: 4, Workers: 3, Progress: func(_ string, done, total int64) {
		if whole = total; done > total*3/4 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
	buildIn(t, dir, BuildOptions{Pieces: 4, Workers: 1, Progress: func(_ string, done, _ int64) { rest = done }})
	if last := (material{2, 2}); rest != last.entries() || rest >= whole {
		t.Errorf("the second build made %d of %d bytes, want only the last file", rest, whole)
	}
	sixPieces(t)
	for _, m := range filesUpTo(4) {
		got, _ := os.ReadFile(m.path(dir))
		want, err := os.ReadFile(m.path(filepath.Join(scratchDir, "tables-40")))
		if err != nil || string(got) != string(want) {
			t.Errorf("%v differs from an unbroken build (%v)", m, err)
		}
	}
}

func TestBadTablesAreRefusedByName(t *testing.T) {
	sample, err := os.ReadFile("testdata/tables-v1/1v1.table")
	testkit.Check(t, err)
	changed := func(at int) string {
		return string(sample[:at]) + string([]byte{sample[at] + 1}) + string(sample[at+1:])
	}
	for _, c := range []struct {
		content string
		limit   int
		want    string
	}{
		{"", 40, "no header"},
		{changed(0), 40, "does not start like a table"},
		{changed(16), 40, "version 2 is newer"},
		{changed(18), 41, "checksum"},
		{changed(20), 40, "it holds 2v1"},
		{changed(100), 40, "checksum"},
		{string(sample[:100]), 40, "it has 100 bytes"},
		{string(sample), 30, "quiet limit of 40, not 30"},
	} {
		path, rules := testkit.File(t, "1v1.table", c.content), game.Rules{QuietLimit: c.limit}
		_, openErr := OpenTables(filepath.Dir(path), rules)
		for _, err := range []error{openErr, BuildTables(t.Context(), filepath.Dir(path), BuildOptions{Pieces: 3, Rules: rules})} {
			if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
	}
}

func TestVersionOneTablesOpen(t *testing.T) {
	stored, err := OpenTables("testdata/tables-v1", game.Rules{})
	testkit.Check(t, err)
	defer stored.Close()
	if got, want := fmt.Sprint(slices.Collect(stored.Census())), "[{1 1 600 227 212 161 12}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkBuildTables(b *testing.B) {
	for _, pieces := range []int{6, 7, 8} {
		b.Run(fmt.Sprint(pieces), func(b *testing.B) {
			for b.Loop() {
				testkit.Check(b, BuildTables(b.Context(), b.TempDir(), BuildOptions{Pieces: pieces}))
			}
		})
	}
}

func BenchmarkProbe(b *testing.B) {
	tables, p := sixPieces(b), testkit.FEN(b, "w3w/5/3b1/b4/1w1b1 w 24")
	for b.Loop() {
		tables.Probe(p)
	}
}

func TestABuildSaysThatItWaitsForAnother(t *testing.T) {
	dir, first := t.TempDir(), ""
	other, err := outdir.TryLock(dir)
	testkit.Check(t, err)
	report := progress.Func(func(stage string, _, _ int64) {
		if first == "" {
			first = stage
			other.Close()
		}
	})
	testkit.Check(t, BuildTables(t.Context(), dir, BuildOptions{Pieces: 2, Progress: report.Stage("renamed")}))
	if first != progress.WaitingForTables {
		t.Errorf("the first stage is %q", first)
	}
}
