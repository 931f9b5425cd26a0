package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"alquerque/internal/regression"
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

func designOf(t *table, rows []int32, workers int) *design {
	d := &design{table: t, leftOut: make([]string, len(t.names)), constant: -1}
	products := d.centre(rows, workers)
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
	basis := regression.NewBasis(products)
	for _, feature := range order {
		if d.deviation[feature] == 0 {
			d.addConstant(feature)
			continue
		}
		switch dependence, partners := basis.Add(feature); {
		case dependence == regression.NearlyDetermined:
			d.warnings = append(d.warnings, fmt.Sprintf("%q is nearly collinear with %s, so the rows cannot tell their weights apart.",
				d.names[feature], d.quoted(partners)))
		case dependence == regression.Independent:
		case len(partners) == 1 && products.At(feature, partners[0]) > 0 && d.sameMoments(feature, partners[0]):
			d.leaveOut(feature, "a duplicate of "+d.quoted(partners))
		default:
			d.leaveOut(feature, "collinear with "+d.quoted(partners))
		}
	}
	d.kept = basis.Columns
	return d
}

// centre sets the means and deviations, and returns the products of the centred features.
func (d *design) centre(rows []int32, workers int) *mat.SymDense {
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
	centred := regression.Data{Rows: len(rows), Columns: n, Row: func(row int, values []float64) ([]float64, float64) {
		for i, cell := range d.row(rows[row]) {
			values = append(values, float64(cell)-d.mean[i])
		}
		return values, 0
	}}
	products := regression.Products(centred, workers)
	for i := range n {
		d.deviation[i] = math.Sqrt(products.At(i, i) / float64(len(rows)))
	}
	return products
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
		d.scale[i] /= float64(len(rows)) * deviation * deviation
	}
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

func (d *design) sameMoments(a, b int) bool {
	return d.origin[a] == d.origin[b] && d.mean[a] == d.mean[b] && d.deviation[a] == d.deviation[b]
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
			return append(values, 1), float64(d.targets[rows[i]])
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
	return append(factors, 1)
}
