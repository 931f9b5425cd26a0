package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"alquerque/internal/format"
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
	target string
	// names are the features', and unit is an index in them, or -1.
	names []string
	unit  int
	// chunks hold each cell less origin, which is the first row, so that 32 bits are enough.
	chunks  [][]float32
	origin  []float64
	targets []float32
	// grouping is the one in force. candidates are those by a column, asked for or not.
	*grouping
	candidates []*grouping
	// incomplete counts the rows left out, and empty their empty cells by column.
	incomplete int
	empty      map[string]int
}

func (t *table) add(target float64, values []float64, groups []string) error {
	ungrouped := t.group != "" && groups[0] == ""
	if target < 0 || target > 1 {
		return fmt.Errorf("the target %q is %v (accepted: 0 to 1, where a draw is 0.5, or win, draw and loss)", t.target, target)
	}
	for i, x := range values {
		if math.Abs(x) > largestCell {
			return fmt.Errorf("column %q holds %v (accepted: up to ±%v)", t.names[i], x, largestCell)
		}
	}
	if math.IsNaN(target) || ungrouped || slices.ContainsFunc(values, math.IsNaN) {
		t.countEmpty(target, values, ungrouped)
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
	t.targets = append(t.targets, float32(target))
	for i, g := range t.candidates {
		g.addRow(groups[i])
	}
	if t.group == "" {
		t.addRow("")
	}
	return nil
}

func (t *table) row(row int32) []float32 {
	return t.chunks[row/chunkRows][int(row%chunkRows)*len(t.names):][:len(t.names)]
}

func (t *table) countEmpty(target float64, values []float64, ungrouped bool) {
	t.incomplete++
	if math.IsNaN(target) {
		t.empty[t.target]++
	}
	if ungrouped {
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
