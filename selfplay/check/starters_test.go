package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func TestTheStartersPass(t *testing.T) {
	testkit.Slow(t)
	for name, program := range map[string]string{"js-starter": "node", "python-starter": "python3", "java-starter": "java"} {
		t.Run(name, func(t *testing.T) {
			testkit.Program(t, program)
			dir := t.TempDir()
			testkit.Check(t, os.CopyFS(dir, os.DirFS("../../docs/examples/"+name)))
			if program == "java" {
				compile := exec.Command(testkit.Program(t, "javac"), "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", "classes", "Bot.java", "Ugi.java")
				compile.Dir = dir
				if output, err := compile.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, output)
				}
			}
			result := run(t, parse(t, filepath.Join(dir, "bot.toml")), 0)
			if scored := !slices.Contains(result.Unsupported, "score-side"); result.Status() != Pass || scored == (program == "node") {
				t.Errorf("failed %v, inconclusive %v, left out %v", result.named(Fail), result.named(Inconclusive), result.Unsupported)
			}
		})
	}
}

// A match notices none of these bugs.
func TestBugsInTheJavaScriptStarter(t *testing.T) {
	testkit.Slow(t)
	node := testkit.Program(t, "node")
	source := documentedBot(t)
	for fails, edit := range map[string][2]string{
		"quiet-limit":    {"quiet >= 40", "quiet >= 80"},
		"draw-score":     {"if (quiet >= 40) return { score: 0 };", "if (quiet >= 40) depth = 0;"},
		"capture-choice": {"of legal) {", "of legal.filter((a) => legal.every((b) => a.path.length >= b.path.length))) {"},
	} {
		script := testkit.File(t, "bot.js", strings.Replace(source, edit[0], edit[1], 1))
		result := run(t, parse(t, `ugi:cmd="`+node+`",arg="`+script+`",depth=3`), 0)
		if got := result.named(Fail); !slices.Equal(got, []string{fails}) {
			t.Errorf("with %q it fails %v, and leaves %v open", edit[1], got, result.named(Inconclusive))
		}
	}
}

func documentedBot(t *testing.T) string {
	source, err := os.ReadFile("../../docs/examples/js-starter/bot.js")
	testkit.Check(t, err)
	return string(source)
}

func nodeSubject(t *testing.T, script string) *subject {
	spec := parse(t, `ugi:cmd="`+testkit.Program(t, "node")+`",arg="`+script+`",timeout=10m`)
	s := newSubject(spec, game.Rules{}, Options{Workers: 1})
	t.Cleanup(s.close)
	return s
}

func TestACrashOnAMoveSentNamesThatMove(t *testing.T) {
	testkit.Slow(t)
	source := strings.Replace(documentedBot(t), "return forced;", "return forced.filter((a) => forced.every((b) => a.path.length >= b.path.length));", 1)
	s := nodeSubject(t, testkit.File(t, "bot.js", source))
	_, err := testRule(t.Context(), s, rule{name: "capture-choice"})
	if testkit.Check(t, err); s.faults == nil {
		t.Fatal("it did not crash")
	}
	c := s.failed(s.faults[0].answer)
	if !strings.Contains(c.Reason, "a capture that is shorter than another") {
		t.Fatalf("got %+v", c)
	}
	if got := c.Failure.Got; !strings.Contains(got, "TypeError") || strings.Contains(got, "\nbestmove") {
		t.Errorf("got %s, want the error without earlier answers", got)
	}
}

// The example answers isready at once, and a query in its turn.
func TestQueuedQueriesAreFound(t *testing.T) {
	testkit.Slow(t)
	s := nodeSubject(t, "../../docs/examples/js-bot/bot.js")
	if c, err := testMoveLists(t.Context(), s, rule{}); c.Status != Pass || err != nil {
		t.Errorf("got %+v, %v", c, err)
	}
}
