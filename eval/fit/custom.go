package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"alquerque/eval"
	"alquerque/internal/panics"
	"alquerque/internal/regression"
)

// eachCount hands every custom feature's count in every sample to use, from several
// goroutines. A feature's panic is an error, with the position and the stack.
func eachCount(ctx context.Context, samples []sample, features []eval.CustomFeature, workers int, use func(row, feature, count int)) error {
	if len(features) == 0 {
		return nil
	}
	return cmp.Or(regression.InBlocks(groupsOf(samples), workers, func(from, to int) error {
		row, feature := from, 0
		err := panics.Catch(func() {
			for ; row < to && ctx.Err() == nil; row++ {
				for feature = range features {
					use(row, feature, features[feature].Count(samples[row].position()))
				}
			}
		})
		if err != nil {
			return fmt.Errorf("the feature %s fails in %v: %w", features[feature].Name, samples[row].asPlayed(), err)
		}
		return ctx.Err()
	})...)
}

// tryFeatures finds a custom feature's panic before an evaluation can run into it.
func tryFeatures(ctx context.Context, samples []sample, options Options) error {
	features := options.Features.Custom()
	if before := options.From.FeatureSet(); before != options.Features {
		features = append(features, before.Custom()...)
	}
	return eachCount(ctx, samples, features, options.Workers, func(_, _, _ int) {})
}

// columns is the values of a set's features in some samples, the built-in ones first.
// A user's may be slow, so they are counted once and kept.
type columns struct {
	samples []sample
	builtIn []eval.Feature
	custom  []eval.CustomFeature
	counts  []int16 // a row for each sample
	// units holds a divisor for each custom feature, which brings large counts to
	// the size that the regression suits.
	units []float64
}

func newColumns(ctx context.Context, samples []sample, options Options) (*columns, error) {
	c := &columns{samples: samples, builtIn: options.Features.BuiltIn(), custom: options.Features.Custom()}
	c.counts, c.units = make([]int16, len(samples)*len(c.custom)), make([]float64, len(c.custom))
	err := eachCount(ctx, samples, c.custom, options.Workers, func(row, feature, count int) {
		c.counts[row*len(c.custom)+feature] = int16(count)
	})
	if err != nil {
		return nil, err
	}
	for feature, f := range c.custom {
		squares := 0.0
		for i := feature; i < len(c.counts); i += len(c.custom) {
			squares += float64(c.counts[i]) * float64(c.counts[i])
		}
		if squares == 0 {
			return nil, fmt.Errorf("%w: the feature %s is zero in all %d positions, so they cannot show its worth", ErrTooLittleData, f.Name, len(samples))
		}
		c.units[feature] = max(1, math.Sqrt(squares/float64(len(samples))))
	}
	return c, c.checkIndependent(options.Workers)
}

func (c *columns) data() regression.Data {
	data := groupsOf(c.samples)
	data.Columns = len(c.builtIn) + len(c.custom)
	data.Row = func(row int, values []float64) ([]float64, float64) {
		var room [32]float64
		all := eval.AppendValues(room[:0], c.samples[row].position())
		for _, f := range c.builtIn {
			values = append(values, all[f])
		}
		for feature, unit := range c.units {
			values = append(values, float64(c.counts[row*len(c.units)+feature])/unit)
		}
		return values, c.samples[row].expected()
	}
	return data
}

func (c *columns) name(column int) string {
	if column < len(c.builtIn) {
		return c.builtIn[column].String()
	}
	return c.custom[column-len(c.builtIn)].Name
}

// checkIndependent refuses a custom feature that is a weighted sum of earlier ones.
// The prior alone would share a weight among them, and their intervals would not show it.
func (c *columns) checkIndependent(workers int) error {
	if len(c.custom) == 0 {
		return nil
	}
	basis := regression.NewBasis(regression.Products(c.data(), workers))
	for column := range len(c.builtIn) + len(c.custom) {
		dependence, partners := basis.Add(column)
		if dependence != regression.Determined || column < len(c.builtIn) {
			continue
		}
		var names []string
		for _, partner := range partners {
			names = append(names, c.name(partner))
		}
		return fmt.Errorf("the feature %s follows from %s in all %d positions, so their worths cannot be told apart: leave one of them out",
			c.name(column), strings.Join(names, ", "), len(c.samples))
	}
	return nil
}
