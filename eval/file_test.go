package eval_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

var update = flag.Bool("update", false, "rewrite the last column of testdata/vectors.csv, after default.json has changed")

const vectorsPath = "testdata/vectors.csv"

// samples maps the columns of the test vectors to their weights files.
var samples = map[string]string{"version_1": "testdata/version-1.json", "version_2": "testdata/version-2.json", "default": "default.json"}

func TestVectors(t *testing.T) {
	if *update {
		text := "fen,version_1,version_2,default\n"
		for _, row := range testkit.Table(t, vectorsPath) {
			text += fmt.Sprintf("%s,%s,%s,%d\n", row["fen"], row["version_1"], row["version_2"], eval.Default().Evaluate(testkit.FEN(t, row["fen"])))
		}
		testkit.Check(t, os.WriteFile(vectorsPath, []byte(text), 0o666))
	}
	for column, path := range samples {
		weights, err := eval.Load(path)
		testkit.Check(t, err)
		for _, row := range testkit.Table(t, vectorsPath) {
			if got := fmt.Sprint(weights.Evaluate(testkit.FEN(t, row["fen"]))); got != row[column] {
				t.Errorf("%s scores %s as %s, want %s", path, row["fen"], got, row[column])
			}
		}
	}
}

func TestVectorsInJavaScript(t *testing.T) {
	node := testkit.Program(t, "node", "nodejs")
	for column, path := range samples {
		args, want := []string{"testdata/evaluate.js", path}, ""
		for _, row := range testkit.Table(t, vectorsPath) {
			args, want = append(args, row["fen"]), want+row[column]+"\n"
		}
		if got, err := exec.Command(node, args...).CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("%s: got %q (%v), want %q", path, got, err, want)
		}
	}
}

func TestFilesAreWrittenAsTheyWereRead(t *testing.T) {
	for _, path := range samples {
		text, err := os.ReadFile(path)
		testkit.Check(t, err)
		weights, err := eval.Decode(path, text)
		testkit.Check(t, err)
		if string(weights.Encode()) != strings.ReplaceAll(string(text), "\r\n", "\n") {
			t.Errorf("%s changes when it is saved again, and so would its hash", path)
		}
	}
}

func TestDefaultWeights(t *testing.T) {
	w := eval.Default()
	if size := len(w.Encode()); size >= 2_000_000 {
		t.Errorf("the default weights take %d bytes", size)
	}
	// Among endgames with a piece more, it must tell the drawn from the won, and mind the count.
	tables := testtables.Build(t, 5)
	var drawn, won, tooLate []float64
	for seed := range 4000 {
		p := testkit.Positions(3).Example(seed).WithQuiet(0)
		if p.Mover().Count() != 3 || p.Other().Count() != 2 || p.Jumpers() != 0 || !p.CanMove() {
			continue
		}
		switch value, steps := tables.Probe(p); {
		case value == solver.Draw:
			drawn = append(drawn, w.Expected(w.Evaluate(p)))
		case value == solver.Win && steps > 6:
			won, tooLate = append(won, w.Expected(w.Evaluate(p))), append(tooLate, w.Expected(w.Evaluate(p.WithQuiet(38))))
		}
	}
	if d, w, l := stat.Mean(drawn, nil), stat.Mean(won, nil), stat.Mean(tooLate, nil); !(d < 0.6 && w > 0.9 && l < 0.7) {
		t.Errorf("it expects %.2f from %d draws, %.2f from %d wins, and %.2f from those with two steps left", d, len(drawn), w, len(won), l)
	}
}

func TestBadFiles(t *testing.T) {
	const head = `{"format": "alquerque-weights", "version": 2,` + "\n"
	for text, want := range map[string]string{
		``: "w.json: the file is empty",
		`{"format": "alquerque-weights", "version": 4, "more": 1}`:         "version 4 is newer",
		`{"format": "alquerque-fit", "version": 1}`:                        `"format" is "alquerque-fit"`,
		head + `"features": {"material": 1,}}`:                             "w.json:2: not valid JSON",
		head + `"features": {"kings": 1}}`:                                 `w.json:2: unknown feature "kings" (accepted: material, `,
		head + `"features": {"edge": 1, "EDGE": 2}}`:                       "w.json:2: edge is given twice",
		head + `"features": {"edge": 1, "edge": 2}}`:                       "w.json:2: edge is given twice",
		head + `"features": {"edge": "1"}}`:                                "w.json:2: a JSON string does not fit",
		head + `"features": {"edge": 1e9}}`:                                "edge is 1e+09",
		head + `"features": {"edge": null}}`:                               "w.json:2: null is not a number",
		head + `"features": {"\"null": 1,` + "\n" + `"edge": null}}`:       "w.json:3: null is not a number",
		head + `"features": {"edge": 1}, "scal": 2}`:                       `w.json:2: unknown key "scal"`,
		head + `"features": {}}`:                                           `"features" is missing or empty`,
		head + `"features": {"edge": 1}, "scale": 0}`:                      "the scale is 0",
		head + `"features": {"edge": 1}, "network": {"groups": ["a1"]}}`:   "the tables hold 0 bytes",
		head + `"features": {"edge": 1}, "network": {"groups": ["a1 x"]}}`: `the group "a1 x"`,
	} {
		if _, err := eval.Decode("w.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	text, err := os.ReadFile(samples["version_1"])
	testkit.Check(f, err)
	f.Add(text)
	f.Add([]byte(`{"format":"alquerque-weights","version":2,"features":{"tempo":1},"network":{"groups":["a1"],"tables":"AA==","phases":[{}]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		w, err := eval.Decode("w.json", text)
		if err != nil {
			return
		}
		again, err := eval.Decode("again.json", w.Encode())
		if err != nil || again.Evaluate(game.Start()) != w.Evaluate(game.Start()) {
			t.Errorf("the weights changed on the way through a file: %v", err)
		}
	})
}

func Example() {
	weights, _ := eval.New(map[eval.Feature]float64{eval.Material: 1, eval.Stranded: -0.5}, 1)
	p, _ := game.ParseFEN("b3w/5/5/5/1bb2 b 0")
	score := weights.Evaluate(p)
	fmt.Printf("%d, or %.0f%%\n", score, 100*weights.Expected(score))
	// Output: 150, or 82%
}
