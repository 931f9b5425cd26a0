package positions_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/positions"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func store(t testing.TB, games []*datasets.Game) datasets.Set {
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, games))
	testkit.Check(t, err)
	return set
}

func rowsOf(t *testing.T, set datasets.Set, options positions.Options) (rows []positions.Row) {
	t.Helper()
	for row, err := range positions.Rows(t.Context(), set, options) {
		testkit.Check(t, err)
		rows = append(rows, row)
	}
	return rows
}

func sameMove(a, b positions.Row) bool {
	return a.Game.ID == b.Game.ID && a.Ply == b.Ply && a.Position == b.Position
}

func TestEveryMoveHasARow(t *testing.T) {
	games := testgames.Many(30)
	rows := rowsOf(t, store(t, games), positions.Options{})
	for _, g := range games {
		for ply, m := range g.Moves {
			if r := rows[0]; r.Game.ID != g.ID || r.Ply != ply || r.Position != g.After(ply) || r.Move() != m || r.Given() != (ply < 2) {
				t.Fatalf("game %d, ply %d: got %+v", g.ID, ply, r)
			}
			rows = rows[1:]
		}
	}
	if len(rows) > 0 {
		t.Errorf("%d rows too many", len(rows))
	}
}

func TestFilters(t *testing.T) {
	games := testgames.Many(400)
	for i, ending := range []game.Ending{"", datasets.Crash} {
		g := games[i]
		g.Moves, g.Searches, g.Result, g.Ending = g.Moves[:5], nil, game.Result(i), ending
	}
	set, seen := store(t, games), map[string]bool{}
	all := rowsOf(t, set, positions.Options{})
	for name, c := range map[string]struct {
		options positions.Options
		keeps   func(positions.Row) bool
	}{
		"quiet":    {positions.Options{Quiet: true}, func(r positions.Row) bool { return r.Position.Jumpers() == 0 }},
		"chosen":   {positions.Options{Chosen: true}, func(r positions.Row) bool { return r.Ply >= 2 }},
		"finished": {positions.Options{Finished: true}, func(r positions.Row) bool { return r.Game.ID >= 2 }},
		"pieces":   {positions.Options{MinPieces: 5, MaxPieces: 6}, func(r positions.Row) bool { return (r.Position.PieceCount()+1)/2 == 3 }},
		"mover":    {positions.Options{Movers: []string{"two"}}, func(r positions.Row) bool { return (int(r.Game.ID)+r.Ply)%2 == 1 }},
		"unique": {positions.Options{Unique: true, Chosen: true}, func(r positions.Row) bool {
			keeps := r.Ply >= 2 && !seen[r.Position.String()]
			seen[r.Position.String()] = r.Ply >= 2
			return keeps
		}},
	} {
		want := slices.DeleteFunc(slices.Clone(all), func(r positions.Row) bool { return !c.keeps(r) })
		if got := rowsOf(t, set, c.options); !slices.EqualFunc(got, want, sameMove) || len(got) == len(all) || len(got) == 0 {
			t.Errorf("%s: got %d rows of %d, want %d", name, len(got), len(all), len(want))
		}
	}
}

func TestSampleIsExactEvenAndSeeded(t *testing.T) {
	set, options := store(t, testgames.Many(200)), positions.Options{Unique: true, Quiet: true, Sample: 1000, Seed: 1}
	sample := rowsOf(t, set, options)
	early := slices.IndexFunc(sample, func(r positions.Row) bool { return r.Game.ID >= 100 })
	if len(sample) != 1000 || early < 420 || early > 580 {
		t.Errorf("got %d rows, %d of them from the first half", len(sample), early)
	}
	if !slices.EqualFunc(sample, rowsOf(t, set, options), sameMove) {
		t.Error("the same seed drew another sample")
	}
	options.Seed++
	if slices.EqualFunc(sample, rowsOf(t, set, options), sameMove) {
		t.Error("another seed drew the same sample")
	}
	if got, want := rowsOf(t, set, positions.Options{Sample: 1 << 40}), rowsOf(t, set, positions.Options{}); len(got) != len(want) {
		t.Errorf("a sample of more than all has %d rows of %d", len(got), len(want))
	}
}

func TestValuesAgreeWithLargerTables(t *testing.T) {
	pieces, sample := 5, 150
	if testing.Short() {
		pieces, sample = 4, 100
	}
	set, truth := store(t, testgames.Many(100)), testtables.Build(t, pieces)
	oracle := solver.OracleOptions{Tables: testtables.Build(t, 3), Memory: 16 << 20}
	rows := rowsOf(t, set, positions.Options{MaxPieces: pieces, Sample: int64(sample), Values: &oracle})
	for _, r := range rows {
		if want, _ := truth.Probe(r.Position); r.Value != want {
			t.Fatalf("%v: got %v, want %v", r.Position, r.Value, want)
		}
	}
	if len(rows) != sample {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestHeldOutNeverSplitsAnOpening(t *testing.T) {
	var games []*datasets.Game
	for _, g := range testgames.Many(600) {
		p := g.After(min(14, len(g.Moves)-1))
		for _, start := range []game.Position{p, p.Mirror(), p.SwapColours().WithQuiet(3)} {
			games = append(games, &datasets.Game{ID: int64(len(games)), Pair: int64(len(games)), Start: start, Moves: start.Moves()[:1]})
		}
	}
	held := 0
	for same := range slices.Chunk(rowsOf(t, store(t, games), positions.Options{}), 3) {
		for _, r := range same {
			if r.Opening != same[0].Opening || r.HeldOut() != same[0].HeldOut() {
				t.Fatalf("%v and %v are apart", r.Position, same[0].Position)
			}
		}
		if same[0].HeldOut() {
			held++
		}
	}
	if held < 35 || held > 85 {
		t.Errorf("%d openings of 600 are held out", held)
	}
}

func TestRowsEndWithTheCause(t *testing.T) {
	set := store(t, testgames.Many(2))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	last := func(ctx context.Context, options positions.Options) (err error) {
		for _, err = range positions.Rows(ctx, set, options) {
		}
		return err
	}
	if err := last(cancelled, positions.Options{Sample: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	if last(t.Context(), positions.Options{MinPieces: 9, MaxPieces: 8}) == nil {
		t.Error("bounds that cross were accepted")
	}
}

func TestWhetherAValueIsKnownDoesNotDependOnIt(t *testing.T) {
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, testgames.Many(100)))
	testkit.Check(t, err)
	for _, row := range rowsOf(t, set, positions.Options{Values: &solver.OracleOptions{Tables: testtables.Build(t, 4), MaxPieces: 4}}) {
		if (row.Value != solver.Unknown) != (row.Position.PieceCount() <= 4) {
			t.Fatalf("%v has the value %v", row.Position, row.Value)
		}
	}
}
