package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/internal/testkit"
)

// stoppedRun is a command that a release was stopped in, by Ctrl-C, while it wrote a dataset.
type stoppedRun struct{ name, dataset, command string }

const buildTables = "tables build --pieces 4 --tables tables"

func stoppedRuns(t *testing.T) (runs []stoppedRun) {
	for _, line := range releasedLines(t, "inputs/stops.txt") {
		words := strings.SplitN(line, " ", 3)
		runs = append(runs, stoppedRun{words[0], words[1], words[2] + " --out out"})
	}
	return runs
}

func TestReleasedRunsResume(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the runs were recorded on amd64, and other processors round a fit differently")
	}
	t.Parallel()
	for _, run := range stoppedRuns(t) {
		if *recordRelease != "" {
			t.Run("record/"+run.name, run.record)
		}
		// A release that is older than a command has no such run.
		stopped, _ := filepath.Glob(filepath.Join(releasedDir, "*", "stopped", run.name+".zip"))
		if stopped == nil {
			t.Errorf("no release was stopped in the run %s", run.name)
		}
		for _, archive := range stopped {
			release := filepath.Base(filepath.Dir(filepath.Dir(archive)))
			t.Run(release+"/"+run.name, func(t *testing.T) { run.resume(t, release) })
		}
	}
}

func (r stoppedRun) resume(t *testing.T, release string) {
	stem := filepath.Join(release, "stopped", r.name)
	f := userFolder{t, t.TempDir()}
	f.unzip(filepath.Join(releasedDir, stem+".zip"))
	f.run(buildTables)
	before := f.games()
	if len(before[r.dataset]) == 0 {
		t.Fatalf("the stopped run has no games in %s", r.dataset)
	}
	if diff := cmp.Diff(releasedLines(t, stem+".txt"), r.finish(f)); diff != "" {
		t.Errorf("the run ends otherwise (-release +today):\n%s", diff)
	}
	// A game that is played again has other times.
	for name, after := range f.games() {
		if kept := before[name]; len(kept) > len(after) || !slices.EqualFunc(kept, after[:len(kept)], sameSearches) {
			t.Errorf("%s lost the games that the release had played", name)
		}
	}
}

func sameSearches(a, b *datasets.Game) bool { return slices.Equal(a.Searches, b.Searches) }

// finish runs the command to its end, and describes the status, the games and the weights.
func (r stoppedRun) finish(f userFolder) []string {
	_, status := f.run(r.command)
	ending := []string{status.Error()}
	for name, games := range f.games() {
		if r.name == "run" && name == "out/from-start" {
			continue // the first release played no such games
		}
		hash := sha256.New()
		for _, g := range games {
			fmt.Fprintln(hash, g.ID, g.Pair, g.Black, g.White, g.Start, g.Moves, g.OpeningPlies, g.Result, g.Ending)
			for _, search := range g.Searches {
				fmt.Fprintln(hash, search.Score, search.Nodes)
			}
		}
		ending = append(ending, fmt.Sprintf("%s: %d games, %.8x", name, len(games), hash.Sum(nil)))
	}
	for _, file := range f.files(".json") {
		if path.Base(file) == "weights.json" {
			weights, err := eval.Load(filepath.Join(f.dir, file))
			testkit.Check(f.t, err)
			ending = append(ending, fmt.Sprintf("%s: %.16s", file, weights.Hash()))
		}
	}
	slices.Sort(ending)
	return ending
}

// games returns the games of each dataset in the folder.
func (f userFolder) games() map[string][]*datasets.Game {
	games := map[string][]*datasets.Game{}
	for _, file := range f.files(".json") {
		if name := path.Dir(file); path.Base(file) == "manifest.json" {
			dataset, err := datasets.Open(filepath.Join(f.dir, name))
			testkit.Check(f.t, err)
			for g, err := range dataset.Games() {
				testkit.Check(f.t, err)
				games[name] = append(games[name], g)
			}
		}
	}
	return games
}

// record keeps the folder of a stopped run, and how the release ends when it is not stopped.
func (r stoppedRun) record(t *testing.T) {
	unbroken := r.prepare(t)
	ending := r.finish(unbroken)
	total := len(unbroken.games()[r.dataset])
	delay := 50 * time.Millisecond
	for range 50 {
		f := r.prepare(t)
		r.interrupt(f, delay)
		switch played := len(f.games()[r.dataset]); {
		case played <= total/5:
			delay += delay / 3
		case played > total*4/5:
			delay -= delay / 3
		default:
			t.Logf("stopped after %d of %d games", played, total)
			release := userFolder{t, filepath.Join(releasedDir, *recordRelease, "stopped")}
			testkit.Check(t, os.RemoveAll(filepath.Join(f.dir, "tables"))) // every build makes the same
			release.write(r.name+".zip", f.zipped())
			release.write(r.name+".txt", []byte(strings.Join(ending, "\n")+"\n"))
			return
		}
	}
	t.Fatal("the run could not be stopped part of the way through")
}

// prepare returns a folder with the files that the command reads.
func (r stoppedRun) prepare(t *testing.T) userFolder {
	f := userFolder{t, t.TempDir()}
	f.run(buildTables)
	if strings.Contains(r.command, "book.txt") {
		f.run("openings --count 40 --seed 5 --out book.txt")
	}
	if strings.Contains(r.command, "train.toml") {
		f.write("train.toml", newUserFolder(t).read("train.toml"))
		// Training keeps the shape of this network, which is a tenth of the usual size.
		f.write("network.json", userFolder{t, "../../eval/testdata"}.read("version-2.json"))
	}
	return f
}

// interrupt stops the command some time after its dataset appears.
func (r stoppedRun) interrupt(f userFolder, delay time.Duration) {
	command := f.command(r.command + " --workers 1")
	testkit.Check(f.t, command.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(filepath.Join(f.dir, r.dataset, "manifest.json")); err == nil {
			break
		}
	}
	time.Sleep(delay)
	_ = command.Process.Signal(os.Interrupt) // it may have ended; the caller counts the games
	_ = command.Wait()
}
