package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"alquerque/datasets"
	"alquerque/internal/testkit"
)

func storedReleases(t *testing.T) []string {
	names, err := fs.Glob(os.DirFS("testdata/stored"), "*")
	if len(names) == 0 {
		t.Fatalf("there are no samples: %v", err)
	}
	return names
}

// Each folder of testdata/stored holds files as one release wrote them, and the commands that open them.
func TestStoredFilesOpen(t *testing.T) {
	slow(t)
	for _, release := range storedReleases(t) {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			f, stored := newFolder(t), filepath.Join("testdata/stored", release)
			testkit.Check(t, os.CopyFS(f.dir, os.DirFS(filepath.Join(stored, "samples"))))
			f.unzip(filepath.Join(f.dir, "pages.zip")) // they are large, and mark a folder as a report
			for _, line := range listedIn(t, filepath.Join(stored, "reopen.txt")) {
				line, want, _ := strings.Cut(line, " => ")
				if o := f.run(f.command(line)); !o.isVerdict() || !strings.Contains(o.stdout, want) {
					t.Errorf("alquerque %s should print %s, and ends with %v:\n%s%s", line, want, o.status, o.stdout, o.stderr)
				}
			}
		})
	}
}

// Each of these runs was stopped by Ctrl-C. The .txt beside it says how it ends when it is not.
func TestStoppedRunsEndRightlyOrAreRefused(t *testing.T) {
	slow(t)
	for name, line := range map[string]string{
		"selfplay":  "selfplay alphabeta:nodes=1000 mcts:iterations=100 --games 24 --seed 3",
		"shard":     "selfplay alphabeta:nodes=1000 level:3 --games 48 --shard 2/3 --openings book.txt",
		"match":     "match alphabeta:nodes=1000 level:3 --games 24 --opening-kind unbalanced",
		"sprt-book": "match alphabeta:nodes=100 alphabeta:nodes=1000 --sprt -100,0 --openings book.txt",
		"tune":      "tune alphabeta:nodes=500 --param noise=0:50 --games 24 --batch 4 --test-games 8",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, stem := newFolder(t), "testdata/stored/cbde7e2/stopped/"+name
			f.unzip(stem + ".zip")
			before := f.games()
			if len(before) == 0 {
				t.Fatal("the stopped run has no games")
			}
			o := f.run(f.command(line + " --out out"))
			want, after := listedIn(t, stem+".txt"), f.games()
			got := append([]string{o.status.Error()}, digests(after)...)
			if o.status == exitError {
				if strings.Count(o.stderr, "\n") != 1 {
					t.Errorf("the refusal is not one line:\n%s", o.stderr)
				}
				want, got = digests(before), digests(after)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("the run ends wrongly (-want +got):\n%s%s", diff, o.stderr)
			}
			// A game that is played again has other times.
			sameSearches := func(a, b *datasets.Game) bool { return slices.Equal(a.Searches, b.Searches) }
			for name, kept := range before {
				if now := after[name]; len(kept) > len(now) || !slices.EqualFunc(kept, now[:len(kept)], sameSearches) {
					t.Errorf("%s lost games that it held", name)
				}
			}
		})
	}
}

// digests returns a line for each dataset, with a hash of its games.
func digests(games map[string][]*datasets.Game) (lines []string) {
	for name, games := range games {
		hash := sha256.New()
		for _, g := range games {
			fmt.Fprintln(hash, g.ID, g.Pair, g.Black, g.White, g.Start, g.Moves, g.OpeningPlies, g.Result, g.Ending)
			for _, search := range g.Searches {
				fmt.Fprintln(hash, search.Score, search.Nodes)
			}
		}
		lines = append(lines, fmt.Sprintf("%s: %d games, %.8x", name, len(games), hash.Sum(nil)))
	}
	slices.Sort(lines)
	return lines
}

// games returns the games of each dataset in the folder.
func (f folder) games() map[string][]*datasets.Game {
	games := map[string][]*datasets.Game{}
	testkit.Check(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if name := path.Dir(file); path.Base(file) == "manifest.json" {
			dataset, err := datasets.Open(filepath.Join(f.dir, name))
			testkit.Check(f.t, err)
			for g, err := range dataset.Games() {
				testkit.Check(f.t, err)
				games[name] = append(games[name], g)
			}
		}
		return err
	}))
	return games
}

func (f folder) unzip(path string) {
	archive, err := zip.OpenReader(path)
	testkit.Check(f.t, err)
	defer archive.Close()
	testkit.Check(f.t, os.CopyFS(f.dir, archive))
}
