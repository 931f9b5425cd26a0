package check

import (
	"os"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// The manual's bot, as it stands and with the bugs that a match does not notice.
func TestTheDocumentedJavaScriptBot(t *testing.T) {
	node := testkit.Program(t, "node")
	page, err := os.ReadFile("../../docs/ugi.md")
	testkit.Check(t, err)
	_, source, _ := strings.Cut(string(page), "```js")
	source, _, _ = strings.Cut(source, "```")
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
