// Package testgames makes game records and datasets for tests.
package testgames

import (
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

// Random returns a game of random moves that depends only on its id and the rules.
func Random(rules game.Rules, id int64) *datasets.Game { return random(rules, id, math.MaxInt) }

func random(rules game.Rules, id int64, plies int) *datasets.Game {
	g := &datasets.Game{ID: id, Pair: id / 2, Black: "one", White: "two", Start: rules.Start(), OpeningPlies: 2}
	if id%2 == 1 {
		g.Black, g.White = g.White, g.Black
	}
	dice, p := rng.Source(rng.Derive(1, uint64(id))), g.Start
	for legal := p.Moves(); len(legal) > 0 && len(g.Moves) < plies; legal = p.AppendMoves(legal[:0]) {
		var search datasets.Search
		if len(g.Moves) >= g.OpeningPlies {
			search = datasets.Search{Nodes: int64(dice.IntN(5000)), Time: time.Duration(dice.IntN(1e6))}
			if g.Player(p.Side()) == "one" {
				search.Score, search.Scored = int32(dice.IntN(600)-300), true
			}
		}
		m := legal[dice.IntN(len(legal))]
		g.Moves, g.Searches, p = append(g.Moves, m), append(g.Searches, search), p.Play(m)
	}
	g.Result, g.Ending = p.Outcome()
	return g
}

// Many returns the random games with ids from 0 to n-1.
func Many(n int) []*datasets.Game { return many(n, math.MaxInt) }

// Brief is [Many] with four plies of each game, for tests that need thousands.
func Brief(n int) []*datasets.Game { return many(n, 4) }

func many(n, plies int) []*datasets.Game {
	games := make([]*datasets.Game, n)
	for id := range games {
		games[id] = random(game.Rules{}, int64(id), plies)
	}
	return games
}

// WithVisits gives Black's moves the visit counts of a tree search, and returns the games.
func WithVisits(games []*datasets.Game) []*datasets.Game {
	for _, g := range games {
		g.Visits = make([][]int32, len(g.Moves))
		for ply, p := range g.Positions() {
			if p.Side() == game.Black && ply >= g.OpeningPlies {
				for i := range p.Moves() {
					g.Visits[ply] = append(g.Visits[ply], int32(1+ply*i*i))
				}
			}
		}
	}
	return games
}

// Store writes games to a new temporary dataset and returns its folder.
func Store(t testing.TB, settings datasets.Settings, games []*datasets.Game) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "games")
	Extend(t, dir, settings, games)
	return dir
}

// StoreAsVersionOne is [Store] with a manifest that states the first version.
func StoreAsVersionOne(t testing.TB, settings datasets.Settings, games []*datasets.Game) string {
	t.Helper()
	dir := Store(t, settings, games)
	EditManifest(t, dir, fmt.Sprintf(`"version": %d`, record.DetailsVersion), `"version": 1`)
	return dir
}

// EditManifest replaces a text in the manifest of the dataset in dir.
func EditManifest(t testing.TB, dir, from, to string) {
	t.Helper()
	path := filepath.Join(dir, "manifest.json")
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	if !strings.Contains(string(text), from) {
		t.Fatalf("%s lacks %s", path, from)
	}
	testkit.Check(t, os.WriteFile(path, []byte(strings.Replace(string(text), from, to, 1)), 0o666))
}

// Extend adds games to the dataset in dir.
func Extend(t testing.TB, dir string, settings datasets.Settings, games []*datasets.Game) {
	t.Helper()
	w, err := datasets.Append(dir, settings)
	testkit.Check(t, err)
	for _, g := range games {
		testkit.Check(t, w.Write(g))
	}
	testkit.Check(t, w.Close())
}

// Load returns all games of the dataset in dir.
func Load(t testing.TB, dir string) []*datasets.Game {
	t.Helper()
	d, err := datasets.Open(dir)
	testkit.Check(t, err)
	return Collect(t, d.Games())
}

// Collect returns all games of a sequence, and ends the test at an error.
func Collect(t testing.TB, sequence iter.Seq2[*datasets.Game, error]) (games []*datasets.Game) {
	t.Helper()
	for g, err := range sequence {
		testkit.Check(t, err)
		games = append(games, g)
	}
	return games
}

// Same ends the test at the first game that differs.
func Same(t testing.TB, got, want []*datasets.Game) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d games, want %d", len(got), len(want))
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("game %d:\n got %+v\nwant %+v", i, got[i], want[i])
		}
	}
}

// Played returns the game with these moves, finished if the board says so.
func Played(t testing.TB, fen, moves string) *datasets.Game {
	t.Helper()
	g := &datasets.Game{Black: "one", White: "two", Start: testkit.FEN(t, fen)}
	for text := range strings.FieldsSeq(moves) {
		m, err := g.Final().ParseMove(text)
		testkit.Check(t, err)
		g.Moves = append(g.Moves, m)
	}
	g.Result, g.Ending = g.Final().Outcome()
	return g
}
