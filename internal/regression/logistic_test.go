package regression

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

var truth = []float64{0.8, -0.4, 0}

// simulated returns groups of equal rows, with results drawn from the truth.
func simulated(seed uint64, groups, repeats int) Data {
	dice, rows, targets := rng.Source(seed), make([][]float64, groups), make([]float64, groups)
	for i := range rows {
		for range truth {
			rows[i] = append(rows[i], float64(dice.IntN(7)-3))
		}
		if dice.Float64() < Logistic(floats.Dot(rows[i], truth)) {
			targets[i] = 1
		}
	}
	return Data{
		Rows: groups * repeats, Columns: len(truth),
		Row:        func(i int, _ []float64) ([]float64, float64) { return rows[i/repeats], targets[i/repeats] },
		OpensGroup: func(i int) bool { return i%repeats == 0 },
	}
}

func TestDerivativesAgreeWithFiniteDifferences(t *testing.T) {
	problem, x := (&objective{data: simulated(1, 300, 2), ridge: 10}).problem(), []float64{0.4, 0.1, -0.3}
	gradient, hessian, numeric := make([]float64, len(x)), mat.NewSymDense(len(x), nil), mat.NewDense(len(x), len(x), nil)
	problem.Grad(gradient, x)
	problem.Hess(hessian, x)
	if want := fd.Gradient(nil, problem.Func, x, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(gradient, want, 1e-5) {
		t.Errorf("gradient %v, want %v", gradient, want)
	}
	if fd.Jacobian(numeric, problem.Grad, x, &fd.JacobianSettings{Formula: fd.Central}); !mat.EqualApprox(hessian, numeric, 1e-5) {
		t.Errorf("Hessian\n%v\nwant\n%v", mat.Formatted(hessian), mat.Formatted(numeric))
	}
}

func TestIntervalsHoldTheTruth19TimesIn20(t *testing.T) {
	const trials = 300
	var coefficients, ratios float64
	for seed := range uint64(trials) {
		fit, err := Solve(t.Context(), simulated(seed, 1000, 2), Options{Workers: 1})
		testkit.Check(t, err)
		if math.Abs(fit.Coefficients[0]-truth[0]) <= fit.Margin(0) {
			coefficients += 1.0 / trials
		}
		if ratio, margin := fit.Ratio(1, 0); math.Abs(ratio-truth[1]/truth[0]) <= margin {
			ratios += 1.0 / trials
		}
	}
	if math.Abs(coefficients-0.95) > 0.035 || math.Abs(ratios-0.95) > 0.035 {
		t.Errorf("the intervals held %.3f of the coefficients and %.3f of the ratios", coefficients, ratios)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	data := simulated(1, 20_000, 3)
	one, err := Solve(t.Context(), data, Options{Workers: 1})
	testkit.Check(t, err)
	three, err := Solve(t.Context(), data, Options{Workers: 3})
	testkit.Check(t, err)
	if !slices.Equal(one.Coefficients, three.Coefficients) || one.Margin(1) != three.Margin(1) {
		t.Errorf("one worker found %v, and three %v", one.Coefficients, three.Coefficients)
	}
}

func TestTheLimitOfStepsIsNotConvergence(t *testing.T) {
	if _, err := solve(t.Context(), simulated(1, 1000, 1), Options{}, 2); err == nil || !strings.Contains(err.Error(), "did not converge in 2 steps") {
		t.Errorf("got %v", err)
	}
}
