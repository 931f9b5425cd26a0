package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
)

// runExample builds a Go example and runs it in dir. It is a module of its own, so it can use only what a user can.
func runExample(t *testing.T, dir, name string, args ...string) (program string, output []byte) {
	slow(t)
	program = filepath.Join(dir, name+".exe")
	build := exec.Command(testkit.Program(t, "go"), "build", "-C", "../../docs/examples/"+name, "-ldflags=-w", "-o", program)
	build.Env = append(os.Environ(), "GOPROXY=off")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v (after a change of dependencies, run go mod tidy there too):\n%s", err, output)
	}
	run := exec.Command(program, args...)
	run.Dir, run.Env = dir, append(os.Environ(), "ALQUERQUE_CACHE="+t.TempDir())
	output, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return program, output
}

func TestGoPolicyExampleLearnsAPolicyThatWinsItsMatch(t *testing.T) {
	_, output := runExample(t, t.TempDir(), "go-policy", "-games", "200")
	if want := `(?s)first choice in [7-9]\d% of \d+ .* random move in [45]\d%.*Match: \+\S+ Elo \(\+`; !regexp.MustCompile(want).Match(output) {
		t.Errorf("nothing matches %s in:\n%s", want, output)
	}
}

func TestGoBotExampleFitsAFeatureThatWinsItsMatch(t *testing.T) {
	dir := t.TempDir()
	weights := filepath.Join(dir, "out", "weights.json")
	program, output := runExample(t, dir, "go-bot", "-out", "out")
	for _, want := range []string{`Fit: shot is worth \+[01]\.\d+ ± 0\.[01]`, `Match: \+\S+ Elo \(\+`, `Grade: "with" errs in [1-9]`} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("nothing matches %s in:\n%s", want, output)
		}
	}
	page, err := os.ReadFile(filepath.Join(dir, "out", "report", "index.html"))
	if err != nil || !strings.Contains(string(page), "having a step that forces a capture") {
		t.Errorf("the report does not show the feature: %v", err)
	}

	if _, err := eval.Load(weights); err == nil || !strings.Contains(err.Error(), `custom feature, "shot"`) {
		t.Errorf("loading the weights without the feature: %v", err)
	}
	served, err := bot.Parse(`ugi:nodes=100,arg=-serve,cmd="` + program + `",arg="` + weights + `"`)
	testkit.Check(t, err)
	match, err := selfplay.Match(t.Context(), served, bot.Levels()[0], selfplay.MatchOptions{Games: 20})
	testkit.Check(t, err)
	if match.Score <= 0.5 || len(match.Failures) > 0 {
		t.Errorf("as an engine it scored %v, with the failures %v", match.Score, match.Failures)
	}
}
