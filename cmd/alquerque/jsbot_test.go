package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

const jsBotDir = "../../docs/examples/js-bot"

// The example runs at a small size here, with tables of six pieces.
func TestJavaScriptBotExampleFitsWeightsAndPlaysWithThem(t *testing.T) {
	slow(t)
	testkit.Program(t, "node")
	dir := t.TempDir()
	testkit.Check(t, os.CopyFS(dir, os.DirFS(jsBotDir)))
	testkit.Check(t, os.RemoveAll(dir+"/games")) // of a reader's own run
	run := exec.Command(testkit.Program(t, "sh"), "run.sh", "100", "6", "20")
	run.Dir, run.Env = dir, append(os.Environ(), "ALQUERQUE_CACHE="+t.TempDir())
	output, _ := run.CombinedOutput()
	if status := exitStatus(run.ProcessState.ExitCode()); status != exitUndecided {
		t.Fatalf("%v, but 20 games should leave the test undecided:\n%s", status, output)
	}
	for _, want := range []string{`"material": 100, .* "stranded": -\d\d,`, `new +fitted `, `games +20 `} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("nothing matches %s in:\n%s", want, output)
		}
	}
	greet := exec.Command("node", "bot.js", "weights.json")
	greet.Dir, greet.Stdin = dir, strings.NewReader("ugi\n")
	options, err := greet.Output()
	stranded := regexp.MustCompile(`"stranded": (-\d+)`).FindSubmatch(output)
	if err != nil || stranded == nil || !strings.Contains(string(options), "stranded type spin default "+string(stranded[1])+" ") {
		t.Errorf("the bot does not have the printed weights (%v):\n%s", err, options)
	}
}
