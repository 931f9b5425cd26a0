package openings

import (
	"iter"
	"slices"
	"strings"

	"alquerque/game"
)

// FromStart returns the book that gives no move: its one opening is the start position.
// Its games differ only as far as their players vary.
func FromStart(rules game.Rules) *Book {
	only := []Opening{{Start: rules.Start()}}
	return &Book{name: "the start position", round: func(uint64) iter.Seq[Opening] { return slices.Values(only) }}
}

// IsGenerated reports whether a [Book.String], as a dataset records it, names a book of [Generate].
func IsGenerated(name string) bool {
	return slices.ContainsFunc(recipes, func(r recipe) bool { return strings.HasPrefix(name, string(r.kind)+", ") })
}
