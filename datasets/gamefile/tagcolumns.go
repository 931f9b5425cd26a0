package gamefile

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"alquerque/datasets"
)

// valueKind is the narrowest type that gives a tag's text back, but for a final ".0".
type valueKind int

const (
	noValue valueKind = iota
	wholeValue
	realValue
	textValue
)

func kindOf(text string) valueKind {
	if text == "" {
		return noValue
	}
	// pandas writes a column of whole numbers as "3.0" if one is missing.
	if whole, ok := strings.CutSuffix(text, ".0"); ok && kindOf(whole) == wholeValue {
		return realValue
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || !(-maxID < x && x < maxID) || text == "-0" || strconv.FormatFloat(x, 'f', -1, 64) != text:
		return textValue
	case strings.Contains(text, "."):
		return realValue
	}
	return wholeValue
}

func isNumber(text string) bool {
	kind := kindOf(text)
	return kind == wholeValue || kind == realValue
}

// tagColumn is a tag as a column of CSV or Parquet.
type tagColumn struct {
	name string
	kind valueKind
	// games counts those that have the tag.
	games int
}

// tagColumns finds each tag's column in a time that does not grow with their number.
type tagColumns struct {
	list []tagColumn
	// places is by key, and by each spelling that was met.
	places map[string]int
	// hasMap says that some tags have no column, and go to the map "tags".
	hasMap bool
}

func newTagColumns(list []tagColumn) tagColumns {
	c := tagColumns{list: list, places: map[string]int{}}
	for i, column := range list {
		c.places[datasets.TagKey(column.name)] = i
	}
	return c
}

// inMap is the place of a tag without a column.
const inMap = -1

// of yields each tag of a game with its column.
func (c tagColumns) of(g *datasets.Game) iter.Seq2[int, datasets.Tag] {
	return func(yield func(int, datasets.Tag) bool) {
		for _, tag := range g.Tags {
			place, found := c.places[tag.Name]
			if !found {
				if place, found = c.places[datasets.TagKey(tag.Name)]; !found {
					place = inMap
				}
				c.places[tag.Name] = place
			}
			if !yield(place, tag) {
				return
			}
		}
	}
}

// Of more than manyTags, a rare one gets no column in Parquet, where each costs time in every row.
const manyTags, rareOneIn = 200, 20

// typed reads the games, to give each column its kind and to take out those of rare tags.
func (c tagColumns) typed(ctx context.Context, set datasets.Set) (tagColumns, error) {
	for g, err := range set.Games() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return c, err
		}
		for i, tag := range c.of(g) {
			if i != inMap {
				c.list[i].kind = max(c.list[i].kind, kindOf(tag.Value))
				c.list[i].games++
			}
		}
	}
	games := set.Len()
	isRare := func(column tagColumn) bool { return column.games*rareOneIn < games }
	if len(c.list) > manyTags && slices.ContainsFunc(c.list, isRare) {
		c = newTagColumns(slices.DeleteFunc(c.list, func(column tagColumn) bool { return isRare(column) || strings.EqualFold(column.name, "tags") }))
		c.hasMap = true
	}
	return c, nil
}
