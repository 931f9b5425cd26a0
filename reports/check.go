package reports

import (
	"fmt"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/check"
)

// Check shows how to repeat each failure of a bot, and says what could not be told. What passed is only counted.
func Check(r *check.Result) view.View {
	var blocks []view.Block
	var reasons []string
	open := map[string][]string{}
	for _, c := range r.Checks {
		if c.Failure != nil {
			blocks = append(blocks, failureBlocks(c)...)
		} else if c.Status == check.Inconclusive {
			if open[c.Reason] == nil {
				reasons = append(reasons, c.Reason)
			}
			open[c.Reason] = append(open[c.Reason], c.Name)
		}
	}
	for _, reason := range reasons {
		names := strings.Join(open[reason], ", ")
		// After a failure, the list would only bury it.
		if n := len(open[reason]); n > 12 || n > 3 && r.Status() == check.Fail {
			names = format.Plural(n, "check")
		}
		blocks = append(blocks, view.Textf("Inconclusive (%s): %s.", names, reason))
	}
	total := fmt.Sprintf("%s: %d passed, %d failed, %d inconclusive", r.Bot.Name, r.Count(check.Pass), r.Count(check.Fail), r.Count(check.Inconclusive))
	if len(r.Unsupported) > 0 && r.Status() != check.Fail {
		total += fmt.Sprintf(" (optional, and not offered: %s)", strings.Join(r.Unsupported, ", "))
	}
	return view.Of(r, append(blocks, view.Text(total))...)
}

func failureBlocks(c check.Check) []view.Block {
	return append([]view.Block{view.Textf("FAIL %s: %s", c.Name, c.Rule)}, caseBlocks(c.Failure, c.Reason)...)
}

// caseBlocks shows where a bot went wrong, and the lines that ask it again.
func caseBlocks(f *check.Failure, evidence string) (blocks []view.Block) {
	text := ""
	if p := f.Position; p != (game.Position{}) {
		blocks = append(blocks, view.Diagram{Position: p})
		text = fmt.Sprintf("%s to move, after %s in a row\n", format.Side(p.Side()), format.Plural(p.Quiet(), "quiet step"))
	}
	text += fmt.Sprintf("Expected: %s\nGot:      %s\n", f.Expected, strings.ReplaceAll(f.Got, "\n", "\n          "))
	if evidence != "" {
		text += fmt.Sprintf("Evidence: %s\n", evidence)
	}
	return append(blocks, view.Code(text+"To see it again, paste into the engine:\n  "+strings.Join(f.Commands, "\n  ")))
}
