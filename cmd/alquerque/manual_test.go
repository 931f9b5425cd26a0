package main

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/format"
	"alquerque/internal/testkit"
)

// changelog is the one page that may name what is gone.
const changelog = "CHANGELOG.md"

func currentPages(t *testing.T) []testkit.Page {
	return slices.DeleteFunc(testkit.Manual(t), func(p testkit.Page) bool { return p.Path == changelog })
}

// promisedPages adds what the released manual showed, which must keep working too.
func promisedPages(t *testing.T) []testkit.Page {
	return append(currentPages(t), testkit.ReadPage(t, "cmd/alquerque/testdata/promised.md"))
}

var backticked = regexp.MustCompile("`([^`\n]+)`")

// codeSpans returns what a text has in backticks.
func codeSpans(text string) (spans []string) {
	for _, match := range backticked.FindAllStringSubmatch(text, -1) {
		spans = append(spans, match[1])
	}
	return spans
}

func TestManualHasNoDeadLinks(t *testing.T) {
	links, headings := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	pages, anchors := testkit.Manual(t), map[string]bool{}
	for _, page := range pages {
		for _, heading := range headings.FindAllStringSubmatch(page.Prose(), -1) {
			anchors[page.Path+"#"+format.Anchor(heading[1])] = true
		}
	}
	for _, page := range pages {
		for _, link := range links.FindAllStringSubmatch(page.Prose(), -1) {
			target, anchor := page.Path, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page.Path), link[1])
			}
			if _, err := os.Stat(filepath.Join(testkit.Repository(t), target)); err != nil || anchor != "" && !anchors[target+"#"+anchor] {
				t.Errorf("%s: %s leads nowhere", page.Path, link[0])
			}
		}
	}
}

func TestOnlyTheChangelogMentionsEarlierReleases(t *testing.T) {
	mention := `(?i)\b(earlier|previous|older|first)\s+releases?\b`
	for _, release := range storedReleases(t) {
		mention += "|" + regexp.QuoteMeta(release)
	}
	for _, page := range currentPages(t) {
		for _, found := range regexp.MustCompile(mention).FindAllString(page.Text, -1) {
			t.Errorf("%s mentions %q, which belongs in %s", page.Path, found, changelog)
		}
	}
}

// "<!-- keys: alquerque ... --json -->" says that the lower-case words in backticks, in the paragraph
// or table below it, occur in that command's output. The command may read a dataset called games.
func TestManualNamesRealJSONKeys(t *testing.T) {
	slow(t)
	marked := regexp.MustCompile(`<!-- keys: alquerque (.*?) -->\s*((?:.+\n)+)`)
	key := regexp.MustCompile(`^[a-z][a-z0-9_.]*$`)
	f, markers := newFolder(t), 0
	f.output("selfplay alphabeta:depth=2,random=0.1 alphabeta:depth=1 --games 200 --out games")
	for _, page := range currentPages(t) {
		for _, match := range marked.FindAllStringSubmatch(page.Prose(), -1) {
			markers++
			o := f.run(f.command(match[1]))
			if first, _, _ := strings.Cut(o.stdout, "\n"); !o.isVerdict() || !json.Valid([]byte(first)) {
				t.Errorf("%s: alquerque %s prints no JSON:\n%s", page.Path, match[1], o.stderr)
				continue
			}
			for _, span := range codeSpans(match[2]) {
				for name := range strings.SplitSeq(key.FindString(span), ".") {
					if name != "" && !strings.Contains(o.stdout, `"`+name+`"`) {
						t.Errorf("%s: alquerque %s prints no %q", page.Path, match[1], name)
					}
				}
			}
		}
	}
	if markers == 0 {
		t.Error("the manual marks no keys")
	}
}
