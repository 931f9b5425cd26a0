package datasets

import (
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/format"
)

// markBiased finds the games that were selected by their outcome. A match or tournament of
// version 1 may lack the pairs that repeated an earlier one, which leaves gaps in its ids.
// Up to the last gap, a reused opening then shows only its unusual games, and just the
// first pair from each opening is a fair sample.
func (d *Dataset) markBiased(version int) error {
	if kind := d.Settings.Kind; version > 1 || len(d.parts) == 0 || kind != "match" && kind != "tournament" {
		return nil
	}
	last, err := d.parts[len(d.parts)-1].decode()
	if err != nil || last.ids[last.len()-1] < int64(d.Len()) {
		return err
	}
	d.hasGaps = true
	type seating struct {
		black, white string
		opening      game.Position
	}
	type place struct{ part, row int }
	seen := map[seating]bool{}
	var reused []place // those since the last gap
	next, afterGap := int64(0), int64(0)
	for i, part := range d.parts {
		row := 0
		for g, err := range part.Games() {
			if err != nil {
				return err
			}
			if g.ID != next {
				afterGap = g.Pair
			}
			key := seating{g.Black, g.White, g.After(g.OpeningPlies)}
			if seen[key] {
				reused = append(reused, place{i, row})
			}
			// The pair that ends a gap was stored for being new, too.
			if g.Pair == afterGap {
				for _, at := range reused {
					d.parts[at.part].biased = append(d.parts[at.part].biased, int32(at.row))
				}
				reused = reused[:0]
			}
			seen[key], next, row = true, g.ID+1, row+1
		}
	}
	return nil
}

// Unbiased returns a view for estimates of strength. It leaves out games that were stored
// only for being unusual, with a warning for each dataset that has any.
func (s Set) Unbiased() (fair Set, warnings []string) {
	for _, d := range s {
		view := d.view()
		for i, part := range view.parts {
			if part.biased == nil {
				continue
			}
			view.parts[i].rows = []int32{}
			for row := range part.visibleRows() {
				if _, biased := slices.BinarySearch(part.biased, int32(row)); !biased {
					view.parts[i].rows = append(view.parts[i].rows, int32(row))
				}
			}
		}
		if lost := d.Len() - view.Len(); lost > 0 {
			warnings = append(warnings, fmt.Sprintf("Not counted: %s from reused openings. They were stored only "+
				"if they differed from those before, which would bias the result.", format.Plural(lost, "game")))
		}
		fair = append(fair, view)
	}
	return fair, warnings
}
