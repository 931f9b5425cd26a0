package fit

import (
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/holdout"
)

// groupColumns are those that group a table's rows unasked, each with the fewest groups at
// which it does. The first that has enough is taken: a few openings stand back for their games.
var groupColumns = []struct {
	name   string
	fewest int
}{{"opening", enoughGroups}, {"game", 2}, {"opening", 8}}

// grouping sorts a table's rows by the cells of a column. Without one, every row is a group.
type grouping struct {
	group string
	// groupOf numbers each row's group, and heldOut is by that number.
	groupOf []int32
	heldOut []bool
	numbers map[string]int32
}

func newGrouping(column string) *grouping {
	return &grouping{group: column, numbers: map[string]int32{}}
}

// addRow starts a group if the name is new or empty.
func (g *grouping) addRow(name string) {
	number, known := g.numbers[name]
	if !known {
		number = int32(len(g.heldOut))
		if name == "" {
			g.heldOut = append(g.heldOut, holdout.Number(int64(number)))
		} else {
			g.numbers[strings.Clone(name)], g.heldOut = number, append(g.heldOut, holdsOut(name))
		}
	}
	g.groupOf = append(g.groupOf, number)
}

// holdsOut agrees with [Games] for an opening's FEN and for a pair's number.
func holdsOut(group string) bool {
	if n, err := strconv.ParseInt(strings.TrimSuffix(group, ".0"), 10, 64); err == nil {
		return holdout.Number(n)
	}
	if p, err := (game.Rules{QuietLimit: game.MaxQuietLimit}).ParseFEN(group); err == nil {
		return holdout.Opening(p)
	}
	return holdout.Name(group)
}

// chooseGrouping takes one of the candidates, once all rows are read.
func (t *table) chooseGrouping() {
	if t.group != "" {
		return
	}
	for _, column := range groupColumns {
		for _, g := range t.candidates {
			if plainName(g.group) == column.name && len(g.numbers) >= column.fewest {
				t.grouping, t.candidates = g, nil
				return
			}
		}
	}
}
