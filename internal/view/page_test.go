package view_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/testkit"
	"alquerque/internal/view"
)

const hostile = `<script>alert("x")</script>`

var numbers = struct {
	Games int `json:"games"`
}{4}

func figure(name string) view.Figure {
	points := []chart.Point{{X: 1, Y: 2, Low: 1, High: 3}, {X: 2, Y: 3, Low: 2.5, High: 4}}
	return view.Figure{Name: name, Caption: hostile, Chart: chart.Chart{
		Title: hostile, X: chart.Axis{Label: "Length (plies)"}, Y: chart.Axis{Label: "Games"},
		Layers: []chart.Layer{chart.Line{Name: hostile, Points: points}, chart.Dots{Name: "dots", Points: points}, chart.Rule{Name: "rule", At: 2}},
	}}
}

// sample holds every kind of block, with hostile text wherever text can go.
func sample() view.View {
	var moves []game.Move
	for p := game.Start(); len(moves) < 6; p = p.Play(moves[len(moves)-1]) {
		moves = append(moves, p.Moves()[0])
	}
	leaf := view.Branch{Label: hostile, Badge: "trap", Cells: []string{"1\n0 to 2"}}
	return view.View{Data: numbers, Kind: "test", Title: hostile, Subtitle: hostile, Sections: []view.Section{{Title: hostile, Blocks: []view.Block{
		view.Lead(hostile), view.Text(hostile), view.Note(hostile), view.Warning(hostile), view.Heading(hostile), view.Code(hostile),
		view.Facts{{Label: hostile, Value: "1", Detail: hostile}}, view.Findings{{Claim: hostile, Evidence: hostile, Method: hostile, Section: hostile}},
		view.Row{figure("../" + hostile), view.Group{view.Diagram{Position: game.Start(), Move: moves[0], Caption: hostile}}},
		view.Details{Summary: hostile, Blocks: []view.Block{view.Table{Caption: hostile, Head: []string{hostile, "n"}, Rows: [][]string{{hostile, "1\n" + hostile}}}}},
		view.Tree{Head: []string{hostile, "n"}, Branches: []view.Branch{{Label: "root", Open: true, Branches: []view.Branch{leaf}}}},
		view.Replay{Title: hostile, Start: game.Start(), Moves: moves, Shown: 2, Remarks: map[int]view.Remark{1: {Mark: "?", Text: hostile}}},
	}}}}
}

func TestUsersTextStaysText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	testkit.Check(t, sample().WriteFile(path))
	html, err := os.ReadFile(path)
	testkit.Check(t, err)
	if n := strings.Count(string(html), "<script"); n != 1 {
		t.Errorf("the page has %d scripts, want only its own", n)
	}
	if strings.Contains(string(html), "ZgotmplZ") {
		t.Error("the template dropped a value as unsafe")
	}
}

func TestWriteReplacesOnlyItsOwnKind(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "report")
	with := func(kind view.Kind, blocks ...view.Block) view.View {
		return view.View{Data: numbers, Kind: kind, Sections: []view.Section{{Blocks: blocks}}}
	}
	testkit.Check(t, with("test", view.Text("\x01\xff<&"), figure("old")).WriteFolder(dir))
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "plots", "mine.png"), nil, 0o666))
	testkit.Check(t, with("test", figure("../New")).WriteFolder(dir))
	files, _ := filepath.Glob(filepath.Join(dir, "plots", "*"))
	for i := range files {
		files[i] = filepath.Base(files[i])
	}
	if got := strings.Join(files, " "); got != "mine.png new.png new.svg" {
		t.Errorf("plots: %s", got)
	}

	foreign := testkit.File(t, "index.html", "<h1>My site</h1>")
	for path, want := range map[string]string{dir: "another kind", filepath.Dir(foreign): "not a report", foreign: "is a file"} {
		if err := with("other").WriteFolder(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

// The sample is a sweep's page from the first release, with its pictures' data left out.
func TestAReleasedFolderIsRecognisedAndCleaned(t *testing.T) {
	html, err := os.ReadFile("testdata/released-sweep.html")
	testkit.Check(t, err)
	dir := filepath.Dir(testkit.File(t, "index.html", string(html)))
	testkit.Check(t, os.Mkdir(filepath.Join(dir, "plots"), 0o777))
	for _, name := range []string{"win-rate.png", "win-rate.svg", "score.png", "mine.png"} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "plots", name), nil, 0o666))
	}
	testkit.Check(t, view.View{Data: numbers, Kind: view.SweepPage}.WriteFolder(dir))
	if left, _ := os.ReadDir(filepath.Join(dir, "plots")); len(left) != 1 || left[0].Name() != "mine.png" {
		t.Errorf("the plots left are %v, want only mine.png", left)
	}
}

func TestEndingsInWords(t *testing.T) {
	for want, g := range map[string]datasets.Game{
		"The game was not finished.":                                    {},
		"Black wins: White cannot move.":                                {Result: game.BlackWins, Ending: game.Blocked},
		"White wins: Black ran out of time.":                            {Result: game.WhiteWins, Ending: datasets.OutOfTime},
		"White wins by adjudication.":                                   {Result: game.WhiteWins, Ending: datasets.Adjudication},
		"The game is drawn by agreement.":                               {Result: game.Draw, Ending: datasets.Agreement},
		"The game is drawn, after 40 steps in a row without a capture.": {Start: game.Start(), Result: game.Draw, Ending: game.QuietLimit},
	} {
		if got := view.Ending(&g); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
