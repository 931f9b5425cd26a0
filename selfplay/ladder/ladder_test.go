package ladder

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/testkit"
)

func TestEvenStrengths(t *testing.T) {
	got := evenStrengths([]float64{0, 0.2, 0.6, 1}, []Level{{Elo: 0}, {Elo: 400}, {Elo: 500}, {Elo: 600}})
	if want := []float64{0, 0.1, 0.2, 1}; !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := evenStrengths([]float64{0, 0.5, 1}, []Level{{Elo: 0}, {Elo: -30}, {Elo: 100}}); !(got[1] > 0.5 && got[1] < 1) {
		t.Errorf("with a level below a weaker one: %v", got)
	}
}

func TestBadOptionsAndUsedFoldersAreRefused(t *testing.T) {
	used := filepath.Dir(testkit.File(t, "level-01.toml", "mine"))
	for _, c := range []struct {
		options Options
		want    string
	}{{Options{Levels: 1}, "at least"}, {Options{Nodes: 39}, "at least"}, {Options{Games: -4}, "at least"}, {Options{Dir: used}, "holds other files"}} {
		if _, err := Calibrate(t.Context(), c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c.options, err)
		}
	}
}

func TestStepsComeOutEven(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 2,250 games")
	}
	result, err := Calibrate(t.Context(), Options{Levels: 4, Nodes: 100, Games: 300})
	testkit.Check(t, err)
	mean := result.Levels[3].Elo / 3
	for _, level := range result.Levels[1:] {
		if math.Abs(level.Step.Elo-mean) > mean/2 || level.Step.EloLow <= 0 {
			t.Errorf("level %d is %v above the one below, and the mean step is %.0f", level.Level, level.Step, mean)
		}
	}
}

func TestTheManualHasTheShippedRatings(t *testing.T) {
	row := "| Elo |"
	for _, level := range Shipped().Levels {
		row += fmt.Sprintf(" %.0f |", level.Elo)
	}
	manual, err := os.ReadFile("../../docs/reference/levels.md")
	testkit.Check(t, err)
	if !strings.Contains(string(manual), row) {
		t.Errorf("docs/reference/levels.md lacks the row %s", row)
	}
}
