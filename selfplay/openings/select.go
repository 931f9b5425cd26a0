package openings

import (
	"context"
	"slices"

	"alquerque/internal/parallel"
	"alquerque/internal/progress"
	"alquerque/solver"
)

// SelectOptions says which openings to take from a book. The zero value takes all.
type SelectOptions struct {
	// Count is the most to take; zero sets no limit.
	Count int
	// Values, unless empty, lists the true values that the side to move may have.
	// Oracle says how they are proved.
	Values []solver.Value
	Oracle solver.OracleOptions
	// Progress, if set, is told the openings taken and Count.
	Progress func(stage string, done, total int64)
}

// Select returns the first openings of b that fit, and the number that it left
// out because they could not be solved.
func (b *Book) Select(ctx context.Context, options SelectOptions) (selected []Opening, unsolved int, err error) {
	type candidate struct {
		opening Opening
		value   solver.Value
	}
	solve := func(ctx context.Context, oracle *solver.Oracle, opening Opening) candidate {
		if len(options.Values) == 0 {
			return candidate{opening: opening}
		}
		return candidate{opening, oracle.Value(ctx, opening.Position())}
	}
	if len(options.Values) == 0 {
		options.Oracle = solver.OracleOptions{Workers: 1}
	}
	for c, err := range solver.Map(ctx, options.Oracle, parallel.Jobs(b.All()), solve) {
		switch {
		case err != nil:
			return nil, 0, err
		case len(options.Values) == 0 || slices.Contains(options.Values, c.value):
			selected = append(selected, c.opening)
		case c.value == solver.Unknown:
			unsolved++
		}
		progress.Func(options.Progress).Report("openings", int64(len(selected)), int64(options.Count))
		if options.Count > 0 && len(selected) == options.Count {
			break
		}
	}
	return selected, unsolved, nil
}
