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
	// Ladder gives the levels' ratings. If it is nil, they are those that the records state, or else [Shipped].
	Ladder *Result
	// Progress, unless nil, is told how far each stage has come.
	Progress progress.Func
}

// RatePeople rates the people who played a ladder's levels in any datasets, such as a
// site's log. If it finds none, the result has no Players, and its Warnings may say why.
func RatePeople(ctx context.Context, set datasets.Set, options PeopleOptions) (*people.Result, error) {
	played := cmp.Or(options.Ladder, Shipped())
	if err := played.check(); err != nil {
		return nil, err
	}
	levels := played.ForPeople()
	levels.Assumed = options.Ladder == nil
	return people.Rate(ctx, set, levels, options.Progress)
}

// ForPeople returns what a site's records are compared with.
func (r *Result) ForPeople() people.Levels {
	levels := people.Levels{
		Hashes:  map[int]string{},
		Shipped: slices.EqualFunc(r.Levels, Shipped().Levels, func(a, b Level) bool { return a.Spec == b.Spec }),
	}
	for _, level := range r.Levels {
		levels.Elos = append(levels.Elos, level.Elo)
		// An engine's settings hold paths, which change with the folder that it is run from.
		if kind := level.Bot.Kind(); kind != "" && kind != "ugi" {
			levels.Hashes[level.Level] = people.BotHash(level.Bot)
		}
	}
	return levels
}
