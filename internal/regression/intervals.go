package regression

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// scatter is how the groups' gradients vary at the minimum. A fit follows the groups that it
// leans on, and so hides their luck: that is put back here, by each group's leverage.
type scatter struct {
	sum *mat.SymDense
	// pulls sums the square of how far each group could move each coefficient, and
	// squaredPulls the fourth power.
	pulls, squaredPulls []float64
}

func newScatter(columns int) scatter {
	return scatter{mat.NewSymDense(columns, nil), make([]float64, columns), make([]float64, columns)}
}

// fitAt measures the errors of the coefficients at the minimum.
func (o *objective) fitAt(coefficients []float64) (*Fit, error) {
	const imaginedGroups = 5 // a result lies between 0 and 1, so its variance is never quite unknown
	d, hessian, extra := o.data, o.moveTo(coefficients).hessian, o.ridge-leastRidge
	for i := range d.Columns {
		hessian.SetSym(i, i, hessian.At(i, i)-extra)
	}
	var curvature mat.Cholesky
	if !curvature.Factorize(hessian) {
		return nil, errors.New("fitting the features: the loss has no single minimum")
	}
	var inverse mat.SymDense
	_ = curvature.InverseTo(&inverse) // it inverts even where it warns of the condition
	whole, dense := newScatter(d.Columns), mat.DenseCopyOf(&inverse)
	for _, block := range InBlocks(d, o.workers, func(from, to int) scatter { return d.scatter(from, to, coefficients, dense) }) {
		whole.sum.AddSym(whole.sum, block.sum)
		floats.Add(whole.pulls, block.pulls)
		floats.Add(whole.squaredPulls, block.squaredPulls)
	}
	fit := &Fit{Coefficients: coefficients, groups: make([]float64, d.Columns)}
	for i := range d.Columns {
		whole.sum.SetSym(i, i, whole.sum.At(i, i)+leastRidge) // where only the prior holds a coefficient, it is that unsure
		fit.groups[i] = imaginedGroups
		if whole.squaredPulls[i] > 0 {
			fit.groups[i] += whole.pulls[i] * whole.pulls[i] / whole.squaredPulls[i]
		}
	}
	fit.covariance = Sandwich(&curvature, whole.sum)
	fit.shrinkage.MulVec(dense, mat.NewVecDense(d.Columns, coefficients))
	fit.shrinkage.ScaleVec(extra, &fit.shrinkage)
	return fit, nil
}

func (d Data) scatter(from, to int, coefficients []float64, inverse *mat.Dense) scatter {
	vector := func() []float64 { return make([]float64, d.Columns) }
	// reversed is the gradient that a group would have with the opposite results.
	s, buffer, gradient, reversed, imagined := newScatter(d.Columns), vector()[:0], vector(), vector(), vector()
	pull, reversedPull := vector(), vector()
	for first, i := from, from; i < to; i++ {
		values, target := d.Row(i, buffer)
		predicted := Logistic(floats.Dot(values, coefficients))
		floats.AddScaled(gradient, predicted-target, values)
		floats.AddScaled(reversed, predicted-(1-target), values)
		if !d.endsGroup(i) {
			continue
		}
		for column := range d.Columns {
			x := floats.Dot(inverse.RawRowView(column), reversed)
			pull[column], reversedPull[column] = floats.Dot(inverse.RawRowView(column), gradient), x
			s.pulls[column] += x * x
			s.squaredPulls[column] += x * x * x * x
		}
		for ; first <= i; first++ {
			values, _ := d.Row(first, buffer)
			predicted := Logistic(floats.Dot(values, coefficients))
			weight := predicted * (1 - predicted)
			floats.AddScaled(gradient, weight*floats.Dot(values, pull)/2, values) // the first order of Bell and McCaffrey (2002)
			floats.AddScaled(imagined, weight*floats.Dot(values, reversedPull), values)
		}
		AddSquare(s.sum, 1, gradient)
		AddSquare(s.sum, 1, imagined) // or a few groups that were all won would look certain
		clear(gradient)
		clear(reversed)
		clear(imagined)
	}
	return s
}

// Sum returns the sum of the coefficients, each times its factor, and half its 95% interval.
func (f *Fit) Sum(factors []float64) (sum, margin float64) {
	var variances, perGroup float64
	for i, factor := range factors {
		own := factor * factor * f.covariance.At(i, i)
		variances, perGroup = variances+own, perGroup+own/f.groups[i]
	}
	if variances == 0 {
		return 0, 0
	}
	student := distuv.StudentsT{Sigma: 1, Nu: min(variances/perGroup, 1e6)}
	margin = student.Quantile(0.975) * math.Sqrt(Variance(f.covariance, factors))
	return floats.Dot(factors, f.Coefficients), math.Hypot(margin, floats.Dot(factors, f.shrinkage.RawVector().Data))
}
