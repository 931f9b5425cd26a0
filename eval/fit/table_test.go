package fit_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/positions"
	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// simulatedTable has the log-odds 0.3 + 0.8 a - 0.4 b, and columns derived from those.
// Each row comes repeats times, far apart, and a third of the results are draws where they can be.
func simulatedTable(seed uint64, groups, repeats int) string {
	dice := rng.Source(seed)
	var rows strings.Builder
	for g := range groups {
		a, b, noise := dice.IntN(7)-3, dice.IntN(5), dice.Float64()
		expected, result := 1/(1+math.Exp(-0.3-0.8*float64(a)+0.4*float64(b))), 0.0
		switch draws, roll := min(expected, 1-expected), dice.Float64(); {
		case roll < draws:
			result = 0.5
		case roll < expected+draws/2:
			result = 1
		}
		fmt.Fprintf(&rows, "g%d,%v,%d,%d,%v,%v,%d,%d,%v,2,0,%d\n", g, result, a, b, noise, float64(a)*1e-7, b+1_000_000_000, a, float64(a)+noise/50, 2*a-b+1)
	}
	return "g,y,a,b,noise,tiny,far,copy,near,two,zero,sum\n" + strings.Repeat(rows.String(), repeats)
}

func fitTable(t *testing.T, text, features string, options fit.TableOptions) *fit.TableResult {
	t.Helper()
	options.Target, options.Features = "y", strings.Split(features, ",")
	result, err := fit.Table(t.Context(), testkit.File(t, "t.csv", text), options)
	testkit.Check(t, err)
	return result
}

func TestTableIntervalsHoldTheTruth19TimesIn20(t *testing.T) {
	if testing.Short() {
		t.Skip("fits 200 tables")
	}
	const trials = 200
	held := map[string]float64{}
	for seed := range uint64(trials) {
		r := fitTable(t, simulatedTable(seed, 400, 2), "b,a", fit.TableOptions{Group: "g", Unit: "a", UnitWorth: 100})
		for name, holds := range map[string]bool{
			"coefficient": math.Abs(r.Coefficients["a"]-0.8) <= r.Terms[1].CoefficientError,
			"weight":      math.Abs(r.Terms[0].Weight+50) <= r.Terms[0].Error,
			"intercept":   math.Abs(r.Intercept.Weight-37.5) <= r.Intercept.Error,
		} {
			if holds {
				held[name] += 1.0 / trials
			}
		}
	}
	for _, name := range []string{"coefficient", "weight", "intercept"} {
		if math.Abs(held[name]-0.95) > 0.04 {
			t.Errorf("the %s's interval held the truth in %.3f of the fits", name, held[name])
		}
	}
}

func TestTableGroupsByOpeningOrGameUnasked(t *testing.T) {
	table := func(header string, openings int) string {
		lines := strings.Split(strings.TrimSpace(simulatedTable(1, 300, 3)), "\n")
		for i := range lines[1:] {
			lines[i+1] += fmt.Sprint(",", i%300%openings)
		}
		return strings.Replace(strings.Join(lines, "\n"), lines[0], fmt.Sprintf(header, lines[0][2:]), 1)
	}
	for _, c := range []struct {
		header         string
		openings       int
		features, want string
	}{
		{"game,%s,Opening", 100, "a,b", "Opening"}, {"game,%s,opening", 10, "a,b", "game"}, {"g,%s,opening", 10, "a,b", "opening"},
		{"g,%s,opening", 1, "a,b", ""}, {"game,%s,opening", 100, "a,opening", "game"}, {"game,%s,x", 1, "[ag]*", "game"},
	} {
		text := table(c.header, c.openings)
		got, asked := fitTable(t, text, c.features, fit.TableOptions{}), fitTable(t, text, c.features, fit.TableOptions{Group: c.want})
		if got.Group != c.want || !reflect.DeepEqual(got.Terms, asked.Terms) || (got.Groups == got.Rows) != (c.want == "") {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

// Only a matters. b differs from it in 16 rows, and rare is set in 16 others.
func TestTableIntervalsOfNearlyEqualAndRareColumns(t *testing.T) {
	if testing.Short() {
		t.Skip("fits 200 tables")
	}
	var nearlyEqual, rare testkit.Coverage
	dice := rng.Source(1)
	for range 200 {
		text := []byte("y,a,b,rare\n")
		for row := range 400 {
			a, odd, set := dice.IntN(5)-2, 0, 0
			if row < 16 {
				odd = 2*dice.IntN(2) - 1
			} else if row < 32 {
				set = 1
			}
			text = fmt.Appendf(text, "%t,%d,%d,%d\n", dice.Float64() < 1/(1+math.Exp(-float64(a)-1.5*float64(set))), a, a+odd, set)
		}
		r := fitTable(t, string(text), "a,b,rare", fit.TableOptions{})
		nearlyEqual.Add(math.Abs(r.Terms[0].Weight-1) <= r.Terms[0].Error)
		rare.Add(math.Abs(r.Terms[2].Weight-1.5) <= r.Terms[2].Error)
	}
	nearlyEqual.Check(t, "nearly equal")
	rare.Check(t, "rare")
}

func TestTableUnitsOffsetsAndWorkersChangeNothing(t *testing.T) {
	text := simulatedTable(1, 20_000, 1)
	plain, odd := fitTable(t, text, "a,b", fit.TableOptions{Workers: 1}), fitTable(t, text, "tiny,far", fit.TableOptions{Unit: "far"})
	if math.Abs(odd.Coefficients["tiny"]*1e-7-plain.Coefficients["a"]) > 1e-5 || math.Abs(odd.Coefficients["far"]-plain.Coefficients["b"]) > 1e-5 {
		t.Errorf("got %v, but in plain units %v", odd.Coefficients, plain.Coefficients)
	}
	if odd.Terms[0].Weight < 0 || odd.Terms[1].Weight != -1 {
		t.Errorf("a harmful unit turned the signs: %+v", odd.Terms)
	}
	if three := fitTable(t, text, "a,b", fit.TableOptions{Workers: 3}); !reflect.DeepEqual(three.Terms, plain.Terms) {
		t.Errorf("three workers found %v, and one %v", three.Terms, plain.Terms)
	}
	if !(plain.LossFloor < plain.LossAfter && plain.LossAfter < plain.LossBefore-0.1) {
		t.Errorf("losses: %+v", plain)
	}
}

func TestTableNamesColumnsThatAddNothing(t *testing.T) {
	text := simulatedTable(1, 2000, 1) + "g1,,1,1,1,1,1,1,1,2,0,1\ng2,1,NA,1,1,1,1,1,1,2,0,1\n"
	plain := fitTable(t, text, "a,b", fit.TableOptions{Group: "g"})
	r := fitTable(t, text, "copy,a,b,far,sum,two,zero", fit.TableOptions{Group: "g", Unit: "a"})
	want := `Left out 2 rows with empty cells: 1 in "y", 1 in "a".
"copy" is a duplicate of "a", so it is left out and its weight is 0.
"far" is collinear with "b", so it is left out and its weight is 0.
"sum" is collinear with "a", "b", so it is left out and its weight is 0.
"two" is constant (2 in every fitted row), so it takes the place of the intercept.
"zero" is constant (0 in every fitted row), so it is left out and its weight is 0.`
	if got := strings.Join(r.Warnings, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for name, want := range map[string]float64{"a": plain.Coefficients["a"], "two": plain.Intercept.Coefficient / 2, "copy": 0, "sum": 0, "zero": 0} {
		if got, listed := r.Coefficients[name]; !listed || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if r := fitTable(t, text, "a,b,near", fit.TableOptions{Group: "g"}); !strings.HasPrefix(r.Warnings[1], `"near" is nearly collinear with "a",`) {
		t.Errorf("got %q", r.Warnings)
	}
}

func TestTableSurvivesAPerfectPredictorAndNoUsefulFeature(t *testing.T) {
	text := "y,a,zero\n" + strings.Repeat("1,1,0\n0,-1,0\n", 5000)
	if r := fitTable(t, text, "a", fit.TableOptions{}); r.Coefficients["a"] < 3 || r.Coefficients["a"] > 20 {
		t.Errorf("got %v", r.Coefficients)
	}
	if r := fitTable(t, text, "zero", fit.TableOptions{}); r.Terms[0].LeftOut == "" || math.Abs(r.Intercept.Weight) > 0.1 {
		t.Errorf("got %+v", r)
	}
}

func TestTableErrors(t *testing.T) {
	good := simulatedTable(1, 300, 1)
	for want, c := range map[string]struct{ text, features, group, unit string }{
		`t.csv:3: the target "y" is -1 (accepted: 0 to 1`:  {text: "y,a\n1,2\n-1,3\n", features: "a"},
		`t.csv:2: column "a" holds +Inf`:                   {text: "y,a\n1,inf\n", features: "a"},
		`at least 20 rows besides those held out`:          {text: "y,a\n", features: "a"},
		`Left out 99 rows with empty cells: 99 in "a"`:     {text: "y,a\n" + strings.Repeat("1,\n", 99), features: "a"},
		`the target "y" is constant (0.5)`:                 {text: "y,a\n" + strings.Repeat("draw,1\n", 99), features: "a"},
		`t.csv has no column "c" (it has: g, y, a, b,`:     {text: good, features: "a,c"},
		`t.csv has no column "x*"`:                         {text: good, features: "x*"},
		`the feature "A" is duplicated`:                    {text: good, features: "a,A"},
		`"y" is the target`:                                {text: good, features: "a,y"},
		`column "two" gives`:                               {text: strings.Replace(good, ",2,0,", ",3,0,", 150), features: "a", group: "two"},
		`the unit "b" is not one of the features`:          {text: good, features: "a", unit: "b"},
		`"two" cannot be the unit: it is constant`:         {text: good, features: "a,two", unit: "two"},
		`the rows do not show that "noise" is worth anyth`: {text: good, features: "a,b,noise", unit: "noise"},
	} {
		options := fit.TableOptions{Target: "y", Features: strings.Split(c.features, ","), Group: c.group, Unit: c.unit}
		if _, err := fit.Table(t.Context(), testkit.File(t, "t.csv", c.text), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTableOfOurFeaturesAgreesWithGames(t *testing.T) {
	if testing.Short() {
		t.Skip("fits 6,000 games twice")
	}
	var games []*datasets.Game
	for id := range int64(6000) {
		g := testgames.Random(game.Rules{}, id)
		g.Pair, g.OpeningPlies, g.Black = id, min(14, len(g.Moves)), fmt.Sprint(id) // no game repeats another
		games = append(games, g)
	}
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, games))
	testkit.Check(t, err)
	want, err := fit.Games(t.Context(), set, fit.Options{})
	testkit.Check(t, err)

	file, err := os.Create(filepath.Join(t.TempDir(), "positions.parquet"))
	testkit.Check(t, err)
	summary, err := positions.Write(t.Context(), file, set, positions.WriteOptions{
		Options: positions.Options{Quiet: true, Chosen: true, Finished: true}, Format: positions.Parquet, Features: true, HeldOut: true})
	testkit.Check(t, errors.Join(err, file.Close()))
	options := fit.TableOptions{Target: "result", Group: "opening", Unit: "material"}
	for _, f := range eval.Features() {
		options.Features = append(options.Features, f.String())
	}
	got, err := fit.Table(t.Context(), file.Name(), options)
	testkit.Check(t, err)

	if got.Rows != want.Positions || got.HeldOut != want.HeldOut || summary.HeldOut != int64(want.HeldOut) || math.Abs(got.LossAfter-want.LossAfter) > 2e-3 {
		t.Errorf("the table has %d + %d rows (%d flagged) and the loss %v, but the games %d + %d and %v",
			got.Rows, got.HeldOut, summary.HeldOut, got.LossAfter, want.Positions, want.HeldOut, want.LossAfter)
	}
	// Only the priors differ, and the table has an intercept.
	for i, term := range want.Terms {
		near := term.Error / 2
		if term.Feature == eval.FadingLead {
			near = term.Error // random games hardly show it, so the prior matters
		}
		if math.Abs(got.Terms[i].Weight-term.Worth) > near || math.Abs(got.Terms[i].Error-term.Error) > term.Error/2 {
			t.Errorf("got %+v, want %+v", got.Terms[i], term)
		}
	}
}

// Users' programs read this file, and ours do not.
func TestTableResultsAreSavedLikeTheSample(t *testing.T) {
	sample, err := os.ReadFile("testdata/version-1.table-fit.json")
	testkit.Check(t, err)
	var r fit.TableResult
	testkit.Check(t, json.Unmarshal(sample, &r))
	path := filepath.Join(t.TempDir(), "fit.json")
	testkit.Check(t, r.Save(path))
	if saved, err := os.ReadFile(path); err != nil || string(saved) != string(sample) {
		t.Errorf("saved %s: %v", saved, err)
	}
}

// BenchmarkMillionRowsOf50Features reads and fits dense columns of full precision,
// which is the slowest kind. "bytes" only reads the CSV file.
func BenchmarkMillionRowsOf50Features(b *testing.B) {
	dir := b.TempDir()
	writeWideTable(b, filepath.Join(dir, "wide.csv"), 1_000_000, 50)
	b.Run("bytes", func(b *testing.B) {
		for b.Loop() {
			_, err := os.ReadFile(filepath.Join(dir, "wide.csv"))
			testkit.Check(b, err)
		}
	})
	for _, format := range []string{"csv", "parquet"} {
		b.Run(format, func(b *testing.B) {
			if format == "parquet" {
				testkit.DuckDB(b, dir, "COPY (FROM 'wide.csv') TO 'wide.parquet'")
			}
			for b.Loop() {
				_, err := fit.Table(b.Context(), filepath.Join(dir, "wide."+format), fit.TableOptions{Target: "y", Features: []string{"f*"}, Group: "g"})
				testkit.Check(b, err)
			}
		})
	}
}

func writeWideTable(b *testing.B, path string, rows, features int) {
	file, err := os.Create(path)
	testkit.Check(b, err)
	out, dice := bufio.NewWriter(file), rng.Source(1)
	for f := range features {
		fmt.Fprintf(out, "f%d,", f)
	}
	fmt.Fprintln(out, "y,g")
	for range rows {
		logit := 0.0
		for f := range features {
			x := 2*dice.Float64() - 1
			logit += x * float64(f%5-2) / 4
			out.Write(append(strconv.AppendFloat(out.AvailableBuffer(), x, 'f', -1, 64), ','))
		}
		fmt.Fprintf(out, "%t,%d\n", dice.Float64() < 1/(1+math.Exp(-logit)), dice.IntN(rows/50))
	}
	testkit.Check(b, errors.Join(out.Flush(), file.Close()))
}
