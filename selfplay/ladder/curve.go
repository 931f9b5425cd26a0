package ladder

import (
	"cmp"
	"slices"
)

// point is the rating of the bot at a place of a scale.
type point struct{ place, elo float64 }

// curve joins points, in order of place, by straight lines. It is level beyond its ends.
type curve []point

func (c curve) elo(place float64) float64 {
	i, _ := slices.BinarySearchFunc(c, place, func(p point, place float64) int { return cmp.Compare(p.place, place) })
	if i == 0 || i == len(c) {
		return c[min(i, len(c)-1)].elo
	}
	a, b := c[i-1], c[i]
	return a.elo + (b.elo-a.elo)*(place-a.place)/(b.place-a.place)
}

// place returns where a rising curve first reaches a rating, or its nearer end.
func (c curve) place(elo float64) float64 {
	i := slices.IndexFunc(c, func(p point) bool { return p.elo >= elo })
	switch i {
	case -1:
		return c[len(c)-1].place
	case 0:
		return c[0].place
	}
	a, b := c[i-1], c[i]
	return a.place + (b.place-a.place)*(elo-a.elo)/(b.elo-a.elo)
}

// corrected moves c by a share of the way towards new measurements. Between those it keeps its shape.
func (c curve) corrected(measured curve, share float64) curve {
	var misses, moved curve
	for _, p := range measured {
		misses = append(misses, point{p.place, p.elo - c.elo(p.place)})
	}
	for _, p := range slices.Concat(c, measured) {
		moved = append(moved, point{p.place, c.elo(p.place) + share*misses.elo(p.place)})
	}
	slices.SortFunc(moved, func(a, b point) int { return cmp.Compare(a.place, b.place) })
	return slices.Compact(moved).rising()
}

// rising returns the nearest curve that never falls, by pooling adjacent violators.
func (c curve) rising() curve {
	c = slices.Clone(c)
	var starts []int // of the runs that share a rating
	for i := range c {
		starts = append(starts, i)
		for n := len(starts); n > 1 && c[starts[n-2]].elo > c[i].elo; n-- {
			from, split := starts[n-2], starts[n-1]
			mean := (c[from].elo*float64(split-from) + c[i].elo*float64(i+1-split)) / float64(i+1-from)
			for j := from; j <= i; j++ {
				c[j].elo = mean
			}
			starts = starts[:n-1]
		}
	}
	return c
}

func (c curve) shifted(by float64) (moved curve) {
	for _, p := range c {
		moved = append(moved, point{p.place, p.elo + by})
	}
	return moved
}

func (c curve) span() float64 { return c[len(c)-1].elo - c[0].elo }

// steepest returns the two neighbours whose ratings differ most.
func (c curve) steepest() curve {
	steepest := c[:2]
	for i := 1; i+1 < len(c); i++ {
		if c[i:i+2].span() > steepest.span() {
			steepest = c[i : i+2]
		}
	}
	return steepest
}
