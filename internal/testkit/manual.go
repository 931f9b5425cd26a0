package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Page is a Markdown file of the manual.
type Page struct {
	Path string // within the repository, with slashes
	Text string
}

// Block is a fenced block of a page.
type Block struct {
	Language, Text string
	Line           int // of its opening fence
}

// Repository returns the folder that holds go.mod.
func Repository(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	Check(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside the repository")
	return ""
}

// ReadPage returns the page at a path within the repository.
func ReadPage(t testing.TB, path string) Page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Repository(t), path))
	Check(t, err)
	return Page{path, strings.ReplaceAll(string(text), "\r\n", "\n")}
}

// Manual returns the pages at the top of the repository, and those in docs and its folders.
func Manual(t testing.TB) (pages []Page) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, err := fs.Glob(os.DirFS(Repository(t)), pattern)
		Check(t, err)
		for _, path := range paths {
			pages = append(pages, ReadPage(t, path))
		}
	}
	return pages
}

var fenced = regexp.MustCompile("(?ms)^( *)```(\\w*)\n(.*?)^ *```$")

// Blocks returns the page's fenced blocks, without the indentation that a list gives them.
func (p Page) Blocks() (blocks []Block) {
	for _, at := range fenced.FindAllStringSubmatchIndex(p.Text, -1) {
		indent, language, text := p.Text[at[2]:at[3]], p.Text[at[4]:at[5]], p.Text[at[6]:at[7]]
		text = strings.ReplaceAll("\n"+text, "\n"+indent, "\n")[1:]
		blocks = append(blocks, Block{language, text, 1 + strings.Count(p.Text[:at[0]], "\n")})
	}
	return blocks
}

// Prose returns the page without its fenced blocks.
func (p Page) Prose() string { return fenced.ReplaceAllString(p.Text, "") }

// Snippet returns the first block of the manual that is in a language and holds a text.
func Snippet(t testing.TB, language, holding string) string {
	t.Helper()
	for _, page := range Manual(t) {
		for _, block := range page.Blocks() {
			if block.Language == language && strings.Contains(block.Text, holding) {
				return block.Text
			}
		}
	}
	t.Fatalf("no %s block of the manual holds %q", language, holding)
	return ""
}
