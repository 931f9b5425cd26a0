package view_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/internal/testkit"
	"alquerque/internal/view"
)

func small() view.View {
	scores := view.Table{Head: []string{"bot", "score"}}
	scores.Add("a|b", "50%\n40–60%")
	v := view.View{
		Data: numbers, Kind: "test", Title: "Title", Headline: "A draw", Warnings: []string{"Few games."},
		Sections: []view.Section{
			{Title: "First", Blocks: []view.Block{
				view.Lead("One."), view.Textf("%d games.", 4), view.Note("Small print."), view.Facts{{Label: "Elo", Value: "0", Detail: "± 9"}},
				view.Heading("Scores"), view.Details{Summary: "More", Blocks: []view.Block{scores}}, view.List(nil),
				view.Only(view.InText, view.Code("x\n y")), view.Only(view.InMarkdown|view.OnPage, view.List{"An item."}),
			}},
			view.Section{Title: "Second", Blocks: []view.Block{view.Text("For readers.")}}.PageOnly(),
		},
	}
	v.Postscript(view.Text("Saved."))
	return v
}

func TestOneViewInEveryForm(t *testing.T) {
	const (
		text     = "One.\n4 games.\n\nElo  0 (± 9)\n\nScores\nbot  score\na|b  50% (40–60%)\n\nx\n y\n\nSaved.\n"
		markdown = "### A draw\n\nOne.\n\n4 games.\n\n|  |  |\n|---|---|\n| Elo | 0 (± 9) |\n\n#### Scores\n\n" +
			"| bot | score |\n|---|---|\n| a\\|b | 50% (40–60%) |\n\n- An item.\n\nSaved.\n\n> Few games.\n"
		stored = "{\n  \"format\": \"alquerque-test\",\n  \"version\": 1,\n  \"games\": 4\n}\n"
	)
	v, dir := small(), t.TempDir()
	var line strings.Builder
	testkit.Check(t, v.WriteJSON(&line))
	testkit.Check(t, v.WriteFolder(dir))
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		testkit.Check(t, err)
		return string(text)
	}
	for _, test := range [][2]string{
		{v.Text(), text}, {v.Markdown(), markdown}, {line.String(), "{\"games\":4}\n"}, {read("summary.md"), markdown}, {read("report.json"), stored},
	} {
		if test[0] != test[1] {
			t.Errorf("got:\n%s\nwant:\n%s", test[0], test[1])
		}
	}
	html := read("index.html")
	for part, want := range map[string]int{
		"<h2>First</h2>\n<p class=\"warning\">Few games.": 1, "<section": 2, "Small print.": 1, "<li>An item.": 1, "For readers.": 1,
		"<pre>": 0, "Saved.": 0, "<ul>": 1,
	} {
		if got := strings.Count(html, part); got != want {
			t.Errorf("the page has %q %d times, want %d", part, got, want)
		}
	}
}

func TestMarkdownKeepsNamesText(t *testing.T) {
	for name, want := range map[string]string{
		"alphabeta:nodes=10": "alphabeta:nodes=10", "[0, 5] Elo": "[0, 5] Elo", "two\nlines": "two lines",
		"@ann": "`@ann`", "#12": "`#12`", "<img>": "`<img>`", "[a](b)": "`[a](b)`", "*a*": "`*a*`", ":smile:": "`:smile:`",
		"https://example.org": "`https://example.org`", "1. c2-c3": "`1. c2-c3`", "`a`": "`` `a` ``",
	} {
		if got := view.Of(nil, view.Text(name)).Markdown(); got != want+"\n" {
			t.Errorf("%q becomes %q, want %q", name, got, want)
		}
	}
	if got, want := view.Of(nil, view.Code("```\n@ann")).Markdown(), "````\n```\n@ann\n````\n"; got != want {
		t.Errorf("code becomes %q, want %q", got, want)
	}
}

func TestTextCannotSteerATerminal(t *testing.T) {
	const name = "a\x1b[2J\rb"
	v := view.Of(nil, view.Text(name), view.Heading(name), view.Code(name), view.List{name}, view.Facts{{Label: name}},
		view.Findings{{Claim: name}}, view.Table{Head: []string{name}})
	if text := v.Text(); strings.Count(text, "a [2J b") != 7 {
		t.Errorf("got %q", text)
	}
}
