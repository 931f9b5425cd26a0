package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/holdout"
)

const (
	maxTableFeatures = 500
	maxTableCells    = 1 << 30
	// largestCell leaves room for differences in 32 bits.
	largestCell = 1e30
	// chunkRows are allocated at once, so that growing never copies the cells.
	chunkRows = 1 << 12
)

// table holds the complete rows of a user's file.
type table struct {
	target, group string
	// names are the features', and unit is an index in them, or -1.
	names []string
	unit  int
	// chunks hold each cell less origin, which is the first row, so that 32 bits are enough.
	chunks  [][]float32
	origin  []float64
	targets []float32
	// groupOf numbers each row's group, and heldOut is by that number.
	groupOf []int32
	heldOut []bool
	groups  map[string]int32
	// incomplete counts the rows left out, and empty their empty cells by column.
	incomplete int
	empty      map[string]int
}

func (t *table) add(target float64, values []float64, group string) error {
	if target < 0 || target > 1 {
		return fmt.Errorf("the target %q is %v (accepted: 0 to 1, where a draw is 0.5, or win, draw and loss)", t.target, target)
	}
	for i, x := range values {
		if math.Abs(x) > largestCell {
			return fmt.Errorf("column %q holds %v (accepted: up to ±%v)", t.names[i], x, largestCell)
		}
	}
	if math.IsNaN(target) || t.group != "" && group == "" || slices.ContainsFunc(values, math.IsNaN) {
		t.countEmpty(target, values, group)
		return nil
	}
	if len(t.targets)*(len(values)+2) > maxTableCells {
		return fmt.Errorf("the table has more than the limit of %s cells: fit a sample", format.Count(maxTableCells))
	}
	if t.origin == nil {
		t.origin = slices.Clone(values)
	}
	if len(t.targets)%chunkRows == 0 {
		t.chunks = append(t.chunks, make([]float32, chunkRows*len(values)))
	}
	cells := t.row(int32(len(t.targets)))
	for i, x := range values {
		cells[i] = float32(x - t.origin[i])
	}
	t.targets, t.groupOf = append(t.targets, float32(target)), append(t.groupOf, t.groupNumber(group))
	return nil
}

func (t *table) row(row int32) []float32 {
	return t.chunks[row/chunkRows][int(row%chunkRows)*len(t.names):][:len(t.names)]
}

func (t *table) countEmpty(target float64, values []float64, group string) {
	t.incomplete++
	if math.IsNaN(target) {
		t.empty[t.target]++
	}
	if t.group != "" && group == "" {
		t.empty[t.group]++
	}
	for i, x := range values {
		if math.IsNaN(x) {
			t.empty[t.names[i]]++
		}
	}
}

func (t *table) incompleteText() string {
	var counts []string
	for _, name := range append([]string{t.target, t.group}, t.names...) {
		if t.empty[name] > 0 {
			counts = append(counts, fmt.Sprintf("%s in %q", format.Count(t.empty[name]), name))
		}
	}
	return fmt.Sprintf("Left out %s with empty cells: %s.", format.Plural(t.incomplete, "row"), strings.Join(counts, ", "))
}

// groupNumber starts a group if the name is new. Without groups, every row is one.
func (t *table) groupNumber(name string) int32 {
	number, known := t.groups[name]
	if known {
		return number
	}
	number = int32(len(t.heldOut))
	if t.group == "" {
		t.heldOut = append(t.heldOut, holdout.Number(int64(number)))
	} else {
		t.groups[strings.Clone(name)], t.heldOut = number, append(t.heldOut, holdsOut(name))
	}
	return number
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

// split returns the rows' numbers, with those of each group together.
func (t *table) split() (training, heldOut []int32) {
	for row, group := range t.groupOf {
		if t.heldOut[group] {
			heldOut = append(heldOut, int32(row))
		} else {
			training = append(training, int32(row))
		}
	}
	byGroup := func(a, b int32) int { return cmp.Or(cmp.Compare(t.groupOf[a], t.groupOf[b]), cmp.Compare(a, b)) }
	slices.SortFunc(training, byGroup)
	slices.SortFunc(heldOut, byGroup)
	return training, heldOut
}

func (t *table) opensGroup(rows []int32, i int) bool {
	return i == 0 || t.groupOf[rows[i]] != t.groupOf[rows[i-1]]
}

func (t *table) countGroups(rows []int32) (groups int) {
	for i := range rows {
		if t.opensGroup(rows, i) {
			groups++
		}
	}
	return groups
}
