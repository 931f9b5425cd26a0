package ladder

import (
	"cmp"
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/internal/people"
	"alquerque/internal/progress"
)

// PeopleOptions says how to rate people. The zero value works.
type PeopleOptions struct {
	// Ladder gives the levels' ratings. If it is nil, [Shipped] is assumed.
	Ladder *Result
	// Progress, unless nil, is told how far each stage has come.
	Progress progress.Func
}

// RatePeople rates the people who played a ladder's levels in any datasets, such as a
// site's log. If it finds none, the result has no Players, and its Warnings may say why.
func RatePeople(ctx context.Context, set datasets.Set, options PeopleOptions) (*people.Result, error) {
	shipped := Shipped()
	played := cmp.Or(options.Ladder, shipped)
	if err := played.check(); err != nil {
		return nil, err
	}
	levels := people.Levels{
		Shipped: slices.EqualFunc(played.Levels, shipped.Levels, func(a, b Level) bool { return a.Spec == b.Spec }),
		Assumed: options.Ladder == nil,
	}
	for _, level := range played.Levels {
		levels.Elos = append(levels.Elos, level.Elo)
	}
	return people.Rate(ctx, set, levels, options.Progress)
}
