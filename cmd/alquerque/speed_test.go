package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alquerque/cmd/internal/bench"
	"alquerque/internal/testkit"
)

const firstRelease = "cbde7e2"

// speedJobs are timed with both programs. Same is a command whose output must not
// differ between them; without one, the job's own output is compared.
var speedJobs = []struct{ name, env, run, same string }{
	{name: "selfplay", run: "selfplay --workers 1 --games 300 --out games", same: "export games"},
	{name: "selfplay-without-avx2", env: "GODEBUG=cpu.avx2=off", run: "selfplay --workers 1 --games 60 --out games", same: "export games"},
	{name: "openings", run: "openings --count 3000"},
	{name: "selfplay-of-run", same: "export games",
		run: "selfplay mcts:iterations=150,weights=plain alphabeta:nodes=2000,weights=plain --games 600 --out games"},
	{name: "train", run: "train --generations 2 --out training", same: "export training/generation-002/games"},
}

// BenchmarkAgainstRelease builds the first release and this source, has them take
// turns at each job, and reports how many times as fast this one is.
func BenchmarkAgainstRelease(b *testing.B) {
	programs := buildBoth(b)
	b.Setenv("ALQUERQUE_CACHE", b.TempDir())
	runIn(b, ".", "", programs[0], "tables", "build")
	for _, job := range speedJobs {
		b.Run(job.name, func(b *testing.B) {
			var spent [2]time.Duration
			for b.Loop() {
				var outputs [2][]byte
				for i, program := range programs {
					dir, began := b.TempDir(), time.Now()
					outputs[i] = runIn(b, dir, job.env, program, strings.Fields(job.run)...)
					spent[i] += time.Since(began)
					if job.same != "" {
						outputs[i] = runIn(b, dir, "", program, strings.Fields(job.same)...)
					}
				}
				if !bytes.Equal(outputs[0], outputs[1]) {
					b.Fatal("the two programs' results differ")
				}
			}
			b.ReportMetric(spent[1].Seconds()/float64(b.N), "s/job")
			b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "x-release")
		})
	}
	b.Run("bench", func(b *testing.B) { compareRates(b, programs) })
}

// compareRates keeps each program's best rates, as the bench command does.
func compareRates(b *testing.B, programs [2]string) {
	var best [2]bench.Speeds
	for b.Loop() {
		for i, program := range programs {
			var s bench.Speeds
			testkit.Check(b, json.Unmarshal(runIn(b, ".", "", program, "bench", "--json"), &s))
			best[i] = bench.Speeds{
				Perft: max(best[i].Perft, s.Perft), Playouts: max(best[i].Playouts, s.Playouts),
				UCT: max(best[i].UCT, s.UCT), AlphaBeta: max(best[i].AlphaBeta, s.AlphaBeta),
			}
		}
	}
	b.ReportMetric(best[1].Perft/best[0].Perft, "x-perft")
	b.ReportMetric(best[1].Playouts/best[0].Playouts, "x-playouts")
	b.ReportMetric(best[1].UCT/best[0].UCT, "x-uct")
	b.ReportMetric(best[1].AlphaBeta/best[0].AlphaBeta, "x-alphabeta")
}

// buildBoth returns the release's program and then this source's.
func buildBoth(b *testing.B) (programs [2]string) {
	git, goTool, dir := testkit.Program(b, "git"), testkit.Program(b, "go"), b.TempDir()
	if exec.Command(git, "cat-file", "-e", firstRelease).Run() != nil {
		b.Fatalf("this clone lacks commit %s: run git fetch --unshallow", firstRelease)
	}
	source := filepath.Join(dir, "source")
	runIn(b, "../..", "", git, "clone", "--quiet", "--no-checkout", ".", source)
	runIn(b, source, "", git, "checkout", "--quiet", firstRelease)
	programs = [2]string{filepath.Join(dir, "release.exe"), filepath.Join(dir, "current.exe")}
	for i, root := range [2]string{source, "../.."} {
		runIn(b, root, "", goTool, "build", "-o", programs[i], "./cmd/alquerque")
	}
	return programs
}

func runIn(b *testing.B, dir, env, program string, args ...string) []byte {
	var messages strings.Builder
	command := exec.Command(program, args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), strings.Fields(env)...), &messages
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%v: %v\n%s", command, err, &messages)
	}
	return output
}
