package regression

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

var fits = flag.Int("fits", 200, "the number of fits of each kind to simulate")

// thinData is a kind of data that says little about column 0, whose coefficient is 1.
type thinData struct {
	name            string
	groups, columns int
	// rows gives a group's size. Its rows share their luck, as those of a game do.
	rows func(group int) int
	// first gives column 0, from column 1 and the group's number.
	first func(second float64, group int, dice *rng.Source) float64
	// cautious says that the groups are too few for anything but a wide interval.
	cautious bool
}

func (k thinData) simulate(dice *rng.Source) Data {
	var rows [][]float64
	var targets []float64
	var opens []bool
	truth := make([]float64, k.columns)
	truth[0], truth[1] = 1, -0.7
	for group := range k.groups {
		luck, row := dice.Float64(), make([]float64, k.columns)
		for i := range k.rows(group) {
			row = append([]float64{}, row...)
			for column := 1; column < k.columns; column++ {
				if i == 0 || dice.IntN(3) == 0 {
					row[column] = float64(dice.IntN(5) - 2)
				}
			}
			row[0] = k.first(row[1], group, dice)
			rows, opens = append(rows, row), append(opens, i == 0)
			targets = append(targets, math.Ceil(Logistic(floats.Dot(row, truth))-luck))
		}
	}
	return Data{
		Rows: len(rows), Columns: k.columns, OpensGroup: func(i int) bool { return opens[i] },
		Row: func(i int, _ []float64) ([]float64, float64) { return rows[i], targets[i] },
	}
}

func TestIntervalsHoldTheTruthOfThinData(t *testing.T) {
	each := func(rows int) func(int) int { return func(int) int { return rows } }
	rare := func(groups int) func(float64, int, *rng.Source) float64 {
		return func(_ float64, group int, _ *rng.Source) float64 { return float64(min(1, max(0, groups-group))) }
	}
	differs := func(groups int) func(float64, int, *rng.Source) float64 {
		return func(second float64, group int, dice *rng.Source) float64 {
			return second + rare(groups)(0, group, nil)*float64(2*dice.IntN(2)-1)
		}
	}
	common := func(_ float64, group int, _ *rng.Source) float64 { return float64(group%3 - 1) }
	for _, k := range []thinData{
		{"equal but for 8 rows", 200, 2, each(1), differs(8), false},
		{"equal but for 30 rows", 200, 2, each(1), differs(30), false},
		{"equal but for noise", 300, 2, each(1), func(second float64, _ int, dice *rng.Source) float64 { return second + (dice.Float64()-0.5)/2 }, false},
		{"in 8 rows", 200, 2, each(1), rare(8), false},
		{"in 25 rows", 200, 2, each(1), rare(25), false},
		{"in 6 groups", 40, 2, each(10), rare(6), false},
		{"in 20 groups", 40, 2, each(10), rare(20), false},
		{"12 groups", 12, 3, each(20), common, true},
		{"16 columns in 50 groups", 50, 16, each(10), common, false},
		{"20 columns in 300 rows", 300, 20, each(1), common, false},
		{"a few large groups", 40, 3, func(group int) int { return 100 / (group + 1) }, common, true},
	} {
		if testing.Short() && k.groups != 200 {
			continue
		}
		var coverage testkit.Coverage
		var margins, squares float64
		dice := rng.Source(1)
		for range *fits {
			fit, err := Solve(t.Context(), k.simulate(&dice), Options{Workers: 1})
			testkit.Check(t, err)
			miss := fit.Coefficients[0] - 1
			coverage.Add(math.Abs(miss) <= fit.Margin(0))
			margins, squares = margins+fit.Margin(0), squares+miss*miss
		}
		name := fmt.Sprintf("%s (±%.2f for errors of %.2f)", k.name, margins/coverage.All, math.Sqrt(squares/coverage.All))
		if !k.cautious {
			coverage.Check(t, name)
		} else if t.Logf("%s: %v intervals hold the truth", name, coverage); coverage.Held < 0.95*coverage.All {
			t.Errorf("%s: want at least 95%%", name)
		}
	}
}

// The prior shares the weight of nearly equal columns evenly. The data cannot say that.
func TestAPriorLendsNoCertainty(t *testing.T) {
	k := thinData{groups: 300, columns: 2, rows: func(int) int { return 1 }}
	k.first = func(second float64, _ int, dice *rng.Source) float64 { return second + (dice.Float64()-0.5)/2 }
	var coverage testkit.Coverage
	dice := rng.Source(1)
	for range 100 {
		fit, err := Solve(t.Context(), k.simulate(&dice), Options{Ridge: 10, Workers: 1})
		testkit.Check(t, err)
		coverage.Add(math.Abs(fit.Coefficients[0]) < 0.6 && math.Abs(fit.Coefficients[0]-1) <= fit.Margin(0))
	}
	if coverage.Held < 93 {
		t.Errorf("%v coefficients are small, and have the truth in their interval", coverage)
	}
}
