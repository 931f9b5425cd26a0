package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// The tutorial's sh blocks run in one shell, as in a reader's terminal. A text block is an
// excerpt of what the sh block before it prints.
func TestTutorial(t *testing.T) {
	slow(t)
	testkit.Program(t, "node")
	f, page, printed := newFolder(t), testkit.ReadPage(t, "docs/tutorial.md"), t.TempDir()
	testkit.Check(t, os.CopyFS(filepath.Join(f.dir, "docs/examples"), os.DirFS("../../docs/examples")))
	outputOf := func(block testkit.Block) string { return filepath.Join(printed, fmt.Sprint(block.Line)) }

	var script strings.Builder
	blocks, installing := page.Blocks(), regexp.MustCompile(`(?m)^(go|git) .*`)
	for _, block := range blocks {
		if block.Language == "sh" {
			fmt.Fprintf(&script, "echo %d\n{ :\n%s} >'%s' 2>&1\n", block.Line, installing.ReplaceAllString(block.Text, ""), outputOf(block))
		}
	}
	if o := f.run(f.program(testkit.Program(t, "sh"), "-ec", script.String())); o.status != 0 || o.stdout == "" {
		begun := strings.Fields("0 " + o.stdout)
		output, _ := os.ReadFile(filepath.Join(printed, begun[len(begun)-1]))
		t.Fatalf("%s:%s: %v\n%s%s", page.Path, begun[len(begun)-1], o.status, output, o.stderr)
	}

	for i, excerpt := range blocks[1:] {
		if blocks[i].Language == "sh" && excerpt.Language == "text" {
			output, err := os.ReadFile(outputOf(blocks[i]))
			testkit.Check(t, err)
			if missing := linesMissing(excerpt.Text, string(output)); missing != "" {
				t.Errorf("%s:%d shows\n%swhich is not in\n%s", page.Path, excerpt.Line, missing, output)
			}
		}
	}
}

// linesMissing returns the lines of an excerpt that the output lacks, whatever their spacing.
func linesMissing(excerpt, output string) (missing string) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for line := range strings.Lines(excerpt) {
		if squeeze(line) != "..." && !strings.Contains(squeeze(output), squeeze(line)) {
			missing += line
		}
	}
	return missing
}
