package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"alquerque/eval/fit/internal/regression"
)

// design is a table as the regression sees it: the features that say something new,
// centred and scaled so that their units cannot matter, and last a constant.
type design struct {
	*table
	// By feature: the mean and standard deviation of the stored cells, and what the
	// regression multiplies them by.
	mean, deviation, scale []float64
	// kept lists the feature of each column, and leftOut says by feature why it has none.
	kept    []int
	leftOut []string
	// constant is the feature that stands for the intercept, or -1.
	constant int
	warnings []string
}

const (
	// spread is the usual size of a scaled cell. With it the regression's prior gives such
	// a cell about one log-odds either way, which a few rows outweigh.
	spread = 3
	// A feature is determined by others if they leave less than this share of its variance
	// unexplained, and nearly so below nearlyDetermined.
	determined, nearlyDetermined = 1e-9, 1e-3
)

func designOf(t *table, rows []int32, workers int) *design {
	d := &design{table: t, leftOut: make([]string, len(t.names)), constant: -1}
	correlation := d.correlate(rows, workers)
	d.setScales(rows)
	// The unit comes first, so that it is never the one to be left out.
	var order []int
	for feature := range t.names {
		if feature == t.unit {
			order = slices.Insert(order, 0, feature)
		} else {
			order = append(order, feature)
		}
	}
	var factors mat.Cholesky
	for _, feature := range order {
		if d.deviation[feature] == 0 {
			d.addConstant(feature)
		} else {
			d.addVaried(feature, correlation, &factors)
		}
	}
	return d
}

// correlate sets the means and deviations, and returns the features' correlations.
func (d *design) correlate(rows []int32, workers int) *mat.SymDense {
	n := len(d.names)
	d.mean, d.deviation = make([]float64, n), make([]float64, n)
	// Summing differences from a row gives a constant feature exactly its value as the mean.
	first := d.row(rows[0])
	for _, row := range rows {
		for i, cell := range d.row(row) {
			d.mean[i] += float64(cell) - float64(first[i])
		}
	}
	for i := range d.mean {
		d.mean[i] = float64(first[i]) + d.mean[i]/float64(len(rows))
	}
	sums := mat.NewSymDense(n, nil)
	for _, block := range regression.InBlocks(regression.Data{Rows: len(rows)}, workers, func(from, to int) *mat.SymDense { return d.products(rows[from:to]) }) {
		sums.AddSym(sums, block)
	}
	for i := range n {
		d.deviation[i] = math.Sqrt(sums.At(i, i) / float64(len(rows)))
	}
	for i := range n {
		for j := range i + 1 {
			sums.SetSym(i, j, sums.At(i, j)/(float64(len(rows))*d.deviation[i]*d.deviation[j]))
		}
	}
	return sums
}

// setScales takes the mean square over the mean size as a cell's usual size. The
// deviation would be tiny for a rare feature, and so leave its weight without a prior.
func (d *design) setScales(rows []int32) {
	d.scale = make([]float64, len(d.names))
	for _, row := range rows {
		for i, cell := range d.row(row) {
			d.scale[i] += math.Abs(float64(cell) - d.mean[i])
		}
	}
	for i, deviation := range d.deviation {
		d.scale[i] *= spread / (float64(len(rows)) * deviation * deviation)
	}
}

func (d *design) products(rows []int32) *mat.SymDense {
	const rowsAtOnce = 256
	sums, centred := mat.NewSymDense(len(d.names), nil), mat.NewDense(len(d.names), rowsAtOnce, nil)
	for batch := range slices.Chunk(rows, rowsAtOnce) {
		centred.Zero()
		for j, row := range batch {
			for i, cell := range d.row(row) {
				centred.Set(i, j, float64(cell)-d.mean[i])
			}
		}
		sums.SymRankK(sums, 1, centred)
	}
	return sums
}

func (d *design) addConstant(feature int) {
	value := d.origin[feature] + d.mean[feature]
	if value == 0 || d.constant >= 0 || feature == d.unit {
		d.leaveOut(feature, fmt.Sprintf("constant (%.6g in every fitted row)", value))
		return
	}
	d.constant = feature
	d.warnings = append(d.warnings, fmt.Sprintf("%q is constant (%.6g in every fitted row), so it takes the place of the intercept.", d.names[feature], value))
}

func (d *design) leaveOut(feature int, reason string) {
	d.leftOut[feature] = reason
	d.warnings = append(d.warnings, fmt.Sprintf("%q is %s, so it is left out and its weight is 0.", d.names[feature], reason))
}

// addVaried regresses a feature on those kept so far, whose correlations factors holds.
func (d *design) addVaried(feature int, correlation *mat.SymDense, factors *mat.Cholesky) {
	n := len(d.kept)
	if n == 0 {
		d.kept = append(d.kept, feature)
		factors.Factorize(mat.NewSymDense(1, []float64{1}))
		return
	}
	with, slopes := make([]float64, n), make([]float64, n)
	for i, other := range d.kept {
		with[i] = correlation.At(feature, other)
	}
	_ = factors.SolveVecTo(mat.NewVecDense(n, slopes), mat.NewVecDense(n, with)) // it solves even where it warns of the condition
	unexplained := 1 - floats.Dot(with, slopes)
	if unexplained < determined || !factors.ExtendVecSym(factors, mat.NewVecDense(n+1, append(with, 1))) {
		d.leaveOut(feature, d.dependence(feature, slopes))
		return
	}
	if unexplained < nearlyDetermined {
		d.warnings = append(d.warnings, fmt.Sprintf("%q is nearly collinear with %s, so the rows cannot tell their weights apart.",
			d.names[feature], d.quoted(d.partners(slopes, 0.05))))
	}
	d.kept = append(d.kept, feature)
}

func (d *design) dependence(feature int, slopes []float64) string {
	partners := d.partners(slopes, 1e-4)
	if other := partners[0]; len(partners) == 1 && slices.Max(slopes) > 0.5 &&
		d.origin[feature] == d.origin[other] && d.mean[feature] == d.mean[other] && d.deviation[feature] == d.deviation[other] {
		return "a duplicate of " + d.quoted(partners)
	}
	return "collinear with " + d.quoted(partners)
}

// partners returns the kept features whose slope is at least a share of the steepest.
func (d *design) partners(slopes []float64, share float64) (features []int) {
	for i, slope := range slopes {
		if math.Abs(slope) >= share*floats.Norm(slopes, math.Inf(1)) {
			features = append(features, d.kept[i])
		}
	}
	return features
}

func (d *design) quoted(features []int) string {
	var names []string
	for _, feature := range features {
		names = append(names, strconv.Quote(d.names[feature]))
	}
	return strings.Join(names, ", ")
}

func (d *design) columns() int { return len(d.kept) + 1 }

func (d *design) data(rows []int32) regression.Data {
	return regression.Data{
		Rows: len(rows), Columns: d.columns(),
		OpensGroup: func(i int) bool { return d.opensGroup(rows, i) },
		Row: func(i int, values []float64) ([]float64, float64) {
			cells := d.row(rows[i])
			for _, feature := range d.kept {
				values = append(values, (float64(cells[feature])-d.mean[feature])*d.scale[feature])
			}
			return append(values, spread), float64(d.targets[rows[i]])
		},
	}
}

// factorsOf returns a feature's log-odds per unit, as a sum over the columns' coefficients.
func (d *design) factorsOf(feature int) []float64 {
	factors := make([]float64, d.columns())
	if feature == d.constant {
		floats.AddScaled(factors, 1/(d.origin[feature]+d.mean[feature]), d.interceptFactors())
	} else if column := slices.Index(d.kept, feature); column >= 0 {
		factors[column] = d.scale[feature]
	}
	return factors
}

// interceptFactors is factorsOf for the log-odds of a row of zeros.
func (d *design) interceptFactors() (factors []float64) {
	for _, feature := range d.kept {
		factors = append(factors, -(d.origin[feature]+d.mean[feature])*d.scale[feature])
	}
	return append(factors, spread)
}
