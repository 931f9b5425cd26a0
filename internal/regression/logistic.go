package regression

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"alquerque/internal/progress"
)

// Data is what a regression fits. Its functions are called from several goroutines,
// once a row in every pass, so the rows can be stored in any compact form.
//
// There is no intercept but a constant column. The prior and the test of convergence
// suit values of about the size of one.
type Data struct {
	Rows, Columns int
	// Row appends the values of row i to an empty buffer, and returns them with the
	// target, from 0 to 1.
	Row func(i int, buffer []float64) (values []float64, target float64)
	// OpensGroup reports whether row i is the first of a group. The rows of a group
	// are adjacent, and count as one observation. If it is nil, each row is a group.
	OpensGroup func(i int) bool
}

// Options configures [Solve]. The zero value works.
type Options struct {
	// Ridge is the precision of a prior that pulls each coefficient to zero, for a fit that must
	// be usable where the data say little. The intervals take no certainty from it.
	Ridge float64
	// Workers is the number of threads; zero means one for each core.
	Workers  int
	Progress progress.Func
}

// Fit is a solved regression.
type Fit struct {
	// Coefficients holds each column's log-odds per unit.
	Coefficients []float64

	// covariance is what the data alone allow, and shrinkage how far the prior has moved each coefficient.
	covariance *mat.Dense
	shrinkage  mat.VecDense
	// groups says, by column, how many groups of equal weight would tell as much about its error.
	groups []float64
}

// Solve finds the coefficients by Newton's method.
func Solve(ctx context.Context, data Data, options Options) (*Fit, error) {
	const maxSteps = 100
	return solve(ctx, data, options, maxSteps)
}

func solve(ctx context.Context, data Data, options Options, maxSteps int) (*Fit, error) {
	const tolerance, usualPasses = 1e-6, 8
	loss := &objective{data: data, workers: options.Workers, ridge: max(options.Ridge, leastRidge)}
	problem, passes := loss.problem(), int64(0)
	hessian := problem.Hess
	problem.Hess = func(h *mat.SymDense, x []float64) {
		hessian(h, x)
		passes++
		options.Progress.Report("fitting features", passes, max(passes, usualPasses))
	}
	problem.Status = func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() }
	settings := &optimize.Settings{GradientThreshold: tolerance * float64(data.Rows), MajorIterations: maxSteps}
	found, err := optimize.Minimize(problem, make([]float64, data.Columns), settings, &optimize.Newton{})
	if err != nil {
		return nil, fmt.Errorf("fitting the features: %w", err)
	}
	if found.Status.Early() { // gonum reports a limit as a status, with no error
		return nil, fmt.Errorf("fitting the features: the weights did not converge in %d steps", maxSteps)
	}
	return loss.fitAt(found.X)
}

// Margin returns half the 95% interval of a column's coefficient.
func (f *Fit) Margin(column int) float64 {
	factors := make([]float64, len(f.Coefficients))
	factors[column] = 1
	_, margin := f.Sum(factors)
	return margin
}

// Ratio returns a column's coefficient in units of another's, and half its 95%
// interval by the delta method. It means little unless the unit's own interval
// is well clear of zero.
func (f *Fit) Ratio(column, unit int) (ratio, margin float64) {
	if column == unit {
		return 1, 0
	}
	top, bottom := f.Coefficients[column], f.Coefficients[unit]
	factors := make([]float64, len(f.Coefficients))
	factors[column], factors[unit] = 1/bottom, -top/(bottom*bottom)
	_, margin = f.Sum(factors)
	return top / bottom, margin
}

// Logistic turns log-odds into an expected result.
func Logistic(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// CrossEntropy is the loss, in nats, of a logit when the result is expected.
func CrossEntropy(logit, expected float64) float64 {
	return max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit))) - expected*logit
}
