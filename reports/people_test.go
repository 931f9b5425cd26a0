package reports

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/people"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/view"
)

func TestSixtyPeopleAreSummarised(t *testing.T) {
	games := testgames.Many(600)
	for i, g := range games {
		g.Black, g.White = fmt.Sprintf("<b>Visitor %d", i%60), fmt.Sprint("level:", 1+i%7)
		if i/60%2 == 1 {
			g.Black, g.White = g.White, g.Black
		}
		g.Tags = datasets.Tags{{Name: "device", Value: []string{"phone", "desk", ""}[i%3]}}[:min(1, 2-i%3)]
	}
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	testkit.Check(t, err)
	site, err := gatherSite(t.Context(), set, Options{By: "device"})
	testkit.Check(t, err)

	text := People(site.People).Text()
	if lines := strings.Count(text, "\n"); lines > 40 || !strings.Contains(text, "The 10 people with the most games, of 60") {
		t.Errorf("%d lines:\n%s", lines, text)
	}
	var tabled int64
	for _, band := range site.People.Bands {
		for _, results := range band.Results {
			tabled += results.Games.Total()
		}
	}
	if tabled != 600 {
		t.Errorf("the table has %d of the 600 games", tabled)
	}
	for i, want := range []string{"desk", "phone", noValue} {
		if g := site.By.Groups[i]; g.Value != want || g.Games.Total() != 200 || g.Score == nil || !site.By.Against() {
			t.Errorf("group %d is %+v", i, g)
		}
	}

	path := filepath.Join(t.TempDir(), "page.html")
	testkit.Check(t, view.View{Sections: site.siteSections()}.WriteFile(path))
	html, err := os.ReadFile(path)
	testkit.Check(t, err)
	if bytes.Contains(html, []byte("<b>Visitor")) || !bytes.Contains(html, []byte("All 60 people")) {
		t.Error("a name became markup, or the full list is missing")
	}
}

// Someone's only game is in no band's row of results, and yet has tried its level.
func TestOnlyALevelThatNobodyPlayedIsUntried(t *testing.T) {
	for games, untried := range []bool{true, false} {
		r := &people.Result{Levels: []people.Level{{Level: 1, Name: "Easy", Offered: true, Games: int64(games)}}}
		band := people.Band{Suits: people.Suits{AsBlack: &people.Choice{Level: 1, Score: 0.5}}, Results: make([]people.Results, 1)}
		if cell := suitsCells(r, band)[0]; strings.Contains(cell, "untried") != untried || !strings.HasPrefix(cell, "Easy\n") {
			t.Errorf("with %d games: %q", games, cell)
		}
	}
}
