package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/openings"
)

var (
	bareReferee = flag.String("referee", "", "a runner with no guards: it takes BOOK LIMIT ENGINE ENGINE, and first prints the number of moves")
	bareEngines = flag.String("engines", "", "two UGI programs that play differently and without chance, with a comma between")
)

// BenchmarkBarePipe gives the time of the whole command match over that of a runner which
// only writes a position and reads a move. The two take turns, and each keeps its best.
func BenchmarkBarePipe(b *testing.B) {
	first, second, _ := strings.Cut(*bareEngines, ",")
	if *bareReferee == "" || second == "" {
		b.Skip("give -referee and -engines")
	}
	program := filepath.Join(b.TempDir(), "alquerque")
	testkit.Check(b, exec.Command("go", "build", "-o", program, ".").Run())
	fens := distinctFENs(b, 300)
	book := testkit.File(b, "book.txt", strings.Join(fens, "\n"))
	for _, c := range []struct{ nodes, workers int }{{20, 1}, {1000, 1}, {1000, 2}} {
		b.Run(fmt.Sprintf("nodes=%d/workers=%d", c.nodes, c.workers), func(b *testing.B) {
			var shares []string
			for share := range slices.Chunk(fens, len(fens)/c.workers) {
				shares = append(shares, testkit.File(b, "share.txt", strings.Join(share, "\n")))
			}
			spec := func(engine string) string { return fmt.Sprintf("ugi:cmd=%s,nodes=%d", engine, c.nodes) }
			ours, floor := time.Hour, time.Hour
			for b.Loop() {
				began := time.Now()
				want := bareMoves(b, shares, fmt.Sprint("nodes ", c.nodes), first, second)
				floor, began = min(floor, time.Since(began)), time.Now()
				output, err := exec.Command(program, "match", spec(first), spec(second), "--openings", book,
					"--games", strconv.Itoa(2*len(fens)), "--workers", strconv.Itoa(c.workers), "--json").Output()
				ours = min(ours, time.Since(began))
				testkit.Check(b, err)
				var result struct{ Efforts [2]selfplay.Effort }
				testkit.Check(b, json.Unmarshal(output, &result))
				if got := result.Efforts[0].Moves + result.Efforts[1].Moves; got != want {
					b.Fatalf("the games differ: %d moves against the referee's %d", got, want)
				}
			}
			b.ReportMetric(floor.Seconds(), "floor-s")
			b.ReportMetric(ours.Seconds()/floor.Seconds(), "ratio")
		})
	}
}

func distinctFENs(b *testing.B, count int) (fens []string) {
	book, err := openings.Generate(openings.Options{})
	testkit.Check(b, err)
	for opening := range book.All() {
		if fens = append(fens, opening.Position().String()); len(fens) == count {
			break
		}
	}
	return fens
}

// bareMoves runs a referee on each book at once, and returns the moves that they played.
func bareMoves(b *testing.B, books []string, limit, first, second string) (total int64) {
	moves := make([]int64, len(books))
	var referees errgroup.Group
	for i, book := range books {
		referees.Go(func() error {
			output, err := exec.Command(*bareReferee, book, limit, first, second).Output()
			if err == nil {
				_, err = fmt.Sscan(string(output), &moves[i])
			}
			return err
		})
	}
	testkit.Check(b, referees.Wait())
	for _, n := range moves {
		total += n
	}
	return total
}
