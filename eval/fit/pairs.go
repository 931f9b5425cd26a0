package fit

import (
	"cmp"
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/holdout"
	"alquerque/internal/rng"
)

// pair is the samples of the games that were played together from one opening.
type pair struct {
	samples []sample
	// hash is equal for pairs that are the same move for move. opening is zero for the start position.
	hash, opening   uint64
	games, decisive int32
	heldOut         bool
	group           int32
}

// enoughGroups is the fewest openings that can stand for all. Of fewer, a fit describes just those.
const enoughGroups = 30

func readPairs(ctx context.Context, part datasets.Part, l *labeller, byOpening bool) (pairs []pair, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lastPair := int64(-1)
	for g, err := range part.Games() {
		if err != nil {
			return nil, err
		}
		if g.Result == game.Unfinished || g.Forfeited() {
			continue
		}
		next, from := pair{heldOut: holdout.Number(g.Pair)}, g.After(g.OpeningPlies)
		if byOpening {
			next.heldOut = holdout.Opening(from)
		}
		if from != from.Rules().Start() {
			next.opening = datasets.OpeningHash(g)
		}
		if g.Pair != lastPair || next.opening != pairs[len(pairs)-1].opening {
			pairs, lastPair = append(pairs, next), g.Pair
		}
		p := &pairs[len(pairs)-1]
		p.samples = slices.Concat(p.samples, l.label(g))
		p.hash += rng.Derive(datasets.PairHash(g), uint64(g.OpeningPlies)) // the samples start there
		if p.games++; g.Result != game.Draw {
			p.decisive++
		}
	}
	return pairs, nil
}

// join puts the samples of each opening together, as one group. A pair that comes again
// counts again: leaving it out would keep the bots' rare play and drop their usual play.
func join(pairs []pair) *corpus {
	openings := map[uint64]bool{}
	for i := 0; i < len(pairs) && len(openings) < enoughGroups; i++ {
		openings[pairs[i].opening] = true
	}
	c, groups, heldOut, sizes := &corpus{}, map[uint64]int32{}, map[uint64]bool{}, map[bool]int{}
	for i := range pairs {
		p := &pairs[i]
		c.games += int(p.games)
		if first, seen := heldOut[p.hash]; seen {
			p.heldOut, c.repeats = first, c.repeats+int(p.games)
		} else {
			heldOut[p.hash], c.decisive = p.heldOut, c.decisive+int(p.decisive)
		}
		key := p.hash
		if len(openings) == enoughGroups {
			key = cmp.Or(p.opening, p.hash)
		}
		if groups[key] == 0 {
			groups[key] = int32(len(groups) + 1)
		}
		p.group = groups[key]
		sizes[p.heldOut] += len(p.samples)
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.group, b.group) })
	c.training, c.heldOut = make([]sample, 0, sizes[false]), make([]sample, 0, sizes[true])
	latest := map[bool]int32{}
	for _, p := range pairs {
		if len(p.samples) > 0 {
			c.add(p.samples, p.heldOut, p.group != latest[p.heldOut])
			latest[p.heldOut] = p.group
		}
	}
	return c
}
