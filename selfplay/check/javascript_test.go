package check

import (
	"os"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// The manual's bot, as it stands and with the bugs that a match does not notice.
func TestTheDocumentedJavaScriptBot(t *testing.T) {
	testkit.Slow(t)
	node := testkit.Program(t, "node")
	source := documentedBot(t)
	for fails, edit := range map[string][2]string{
		"":               {"", ""},
		"quiet-limit":    {"quiet >= 40", "quiet >= 80"},
		"draw-score":     {"if (quiet >= 40) return { score: 0 };", "if (quiet >= 40) depth = 0;"},
		"capture-choice": {"of legal) {", "of legal.filter((a) => legal.every((b) => a.path.length >= b.path.length))) {"},
	} {
		script := testkit.File(t, "bot.js", strings.Replace(source, edit[0], edit[1], 1))
		result := run(t, parse(t, `ugi:cmd="`+node+`",arg="`+script+`",timeout=10m`), 0)
		if got := result.named(Fail); !slices.Equal(got, strings.Fields(fails)) || fails == "" && result.Count(Inconclusive) > 0 {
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
	c, err := testRule(t.Context(), s, rule{name: "capture-choice"})
	testkit.Check(t, err)
	if c.Status != Fail || !strings.Contains(c.Reason, "a capture that is shorter than another") {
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
