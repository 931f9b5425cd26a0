package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/format"
	"alquerque/internal/progress"
	"alquerque/internal/regression"
)

// TableOptions says which columns of a table to fit. Target and Features are required.
type TableOptions struct {
	// Target is the column of results, from 0 to 1 or as win, draw and loss. A draw is 0.5.
	Target string
	// Features are the columns to weigh. A name that is no column's may be a pattern, such as "f_*".
	Features []string
	// Group is a column whose equal cells mark rows that belong together,
	// such as those of an opening. A group is held out whole, and counts once in the
	// intervals. A FEN is held out exactly when [Games] holds out that opening.
	// If it is empty, a column named opening or game is taken.
	Group string
	// Unit, unless empty, is the feature in whose units the weights are given, and
	// UnitWorth is its own weight; zero means 1. Otherwise they are in log-odds.
	Unit      string
	UnitWorth float64
	// Workers is the number of threads; zero means one for each core.
	Workers int
	// Progress, unless nil, is told how far each stage has come.
	Progress progress.Func
}

// Table fits a weight to each of a user's own features, from a CSV or Parquet file,
// with the regression and the intervals of [Games]. One group in ten is held out.
// It takes about four bytes for each cell that it uses.
//
// An intercept is always fitted. Rows with an empty cell are left out, and so are
// features that others determine; the result's warnings name both.
func Table(ctx context.Context, path string, options TableOptions) (*TableResult, error) {
	if options.Target == "" || len(options.Features) == 0 {
		return nil, errors.New("a fit of a table needs a target and at least one feature")
	}
	if options.UnitWorth = cmp.Or(options.UnitWorth, 1); !(options.UnitWorth > 0) || math.IsInf(options.UnitWorth, 0) {
		return nil, fmt.Errorf("the unit's worth is %v (accepted: a number above 0)", options.UnitWorth)
	}
	t, err := readTable(ctx, path, options)
	if err != nil {
		return nil, err
	}
	result, err := t.fit(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	result.Table = path
	return result, nil
}

func (t *table) fit(ctx context.Context, options TableOptions) (*TableResult, error) {
	training, heldOut := t.split()
	result := &TableResult{
		Format: tableFormat, Version: 1, Target: t.target, Group: t.group,
		Rows: len(training), HeldOut: len(heldOut), Incomplete: t.incomplete, Groups: t.countGroups(training),
	}
	if err := t.check(training, result.Groups); err != nil {
		return nil, err
	}
	d := designOf(t, training, options.Workers)
	solved, err := regression.Solve(ctx, d.data(training), regression.Options{Workers: options.Workers, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	if err := result.setTerms(d, solved, options.UnitWorth); err != nil {
		return nil, err
	}
	result.measure(d, solved, training, heldOut, options.Workers)
	result.Warnings = slices.Concat(t.warnings(result), d.warnings)
	return result, nil
}

func (t *table) check(training []int32, groups int) error {
	const fewestGroups = 5
	fewestRows := max(20, 2*len(t.names))
	switch {
	case len(training) < fewestRows && t.incomplete > 0:
		return fmt.Errorf("%w: only %s left to fit. %s", ErrTooLittleData, format.Plural(len(training), "row"), t.incompleteText())
	case len(training) < fewestRows:
		return fmt.Errorf("%w: the fit needs at least %d rows besides those held out, and there are %d", ErrTooLittleData, fewestRows, len(training))
	case groups < fewestGroups:
		return fmt.Errorf("%w: the fit needs at least %d groups besides those held out, and column %q gives %d", ErrTooLittleData, fewestGroups, t.group, groups)
	case !slices.ContainsFunc(training, func(row int32) bool { return t.targets[row] != t.targets[training[0]] }):
		return fmt.Errorf("%w: the target %q is constant (%v), which cannot show what wins", ErrTooLittleData, t.target, t.targets[training[0]])
	}
	return nil
}

func (t *table) warnings(r *TableResult) (warnings []string) {
	if t.incomplete > 0 {
		warnings = append(warnings, t.incompleteText())
	}
	if t.group == "" {
		warnings = append(warnings, `No column "opening" or "game" tells the rows apart, so each counts as independent. If rows share a game, add such a column.`)
	}
	if r.HeldOut == 0 {
		warnings = append(warnings, "No group happens to be held out, so the fit is not measured.")
	}
	return warnings
}

// setTerms carries the coefficients back from the design's columns to the user's.
func (r *TableResult) setTerms(d *design, solved *regression.Fit, unitWorth float64) error {
	unit, perUnit := make([]float64, d.columns()), 1.0
	if d.unit >= 0 {
		r.Unit, r.UnitWorth, unit = d.names[d.unit], unitWorth, d.factorsOf(d.unit)
		coefficient, margin := solved.Sum(unit)
		if reason := d.leftOut[d.unit]; reason != "" {
			return fmt.Errorf("%q cannot be the unit: it is %s", r.Unit, reason)
		} else if math.Abs(coefficient) <= margin {
			return fmt.Errorf("%w: the rows do not show that %q is worth anything (%.2g ± %.2g log-odds), so it cannot be the unit", ErrTooLittleData, r.Unit, coefficient, margin)
		}
		floats.Scale(1/coefficient, unit)
		perUnit = unitWorth / math.Abs(coefficient) // a higher sum stays better
	}
	term := func(name string, factors []float64) TableTerm {
		t := TableTerm{Feature: name}
		t.Coefficient, t.CoefficientError = solved.Sum(factors)
		floats.AddScaled(factors, -t.Coefficient, unit) // the delta method for a ratio
		_, margin := solved.Sum(factors)
		t.Weight, t.Error = t.Coefficient*perUnit, margin*perUnit
		return t
	}
	r.Coefficients, r.Scale = map[string]float64{}, perUnit
	for feature, name := range d.names {
		t := term(name, d.factorsOf(feature))
		if feature == d.unit {
			t.Weight, t.Error = math.Copysign(unitWorth, t.Weight), 0
		}
		t.LeftOut = d.leftOut[feature]
		r.Terms, r.Coefficients[name] = append(r.Terms, t), t.Coefficient
	}
	if d.constant < 0 {
		intercept := term("intercept", d.interceptFactors())
		r.Intercept = &intercept
	}
	return nil
}

func (r *TableResult) measure(d *design, solved *regression.Fit, training, heldOut []int32, workers int) {
	mean := 0.0
	for _, row := range training {
		mean += float64(d.targets[row]) / float64(len(training))
	}
	var measured Result
	data, before := d.data(heldOut), math.Log(mean/(1-mean))
	measured.measureRows(data, workers, func(i int) prediction {
		values, target := data.Row(i, make([]float64, 0, data.Columns))
		return prediction{before, floats.Dot(values, solved.Coefficients), target}
	})
	r.LossBefore, r.LossAfter, r.LossFloor, r.Calibration = measured.LossBefore, measured.LossAfter, measured.LossFloor, measured.Calibration
}
