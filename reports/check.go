package reports

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/check"
)

// Check lists the checks of a bot, and shows how to repeat each failure.
func Check(r *check.Result) view.View {
	var table view.Table
	var failures []view.Block
	for _, c := range r.Checks {
		if c.Failure != nil {
			failures = append(failures, failureBlocks(c)...)
		}
		if c.Status == check.Fail {
			c.Status, c.Reason = "FAIL", ""
		}
		table.Add(string(c.Status), c.Name, c.Reason)
	}
	total := []view.Block{view.Textf("%s: %d passed, %d failed, %d inconclusive", r.Bot.Name, r.Count(check.Pass), r.Count(check.Fail), r.Count(check.Inconclusive))}
	if len(r.Unsupported) > 0 && r.Count(check.Fail) == 0 {
		total = append(total, view.Textf("Left out, since the engine lacks these optional commands: %s", strings.Join(r.Unsupported, ", ")))
	}
	return view.Of(r, slices.Concat([]view.Block{table}, failures, total)...)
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
