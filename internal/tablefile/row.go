package tablefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"alquerque/internal/format"
)

// Row gives the cells of a row, by their column's index in [Table.Columns].
type Row struct {
	// Line is the row's number in a Parquet file.
	Line int
	// Fault, unless nil, is why the row has no cells. The rows after it can be read.
	Fault error

	width int
	// wanted ascends.
	wanted []int
	marks  decimalMarks
	// texts are the cells of CSV. Those of Parquet are under the cursors.
	texts   []string
	cursors []cursor
	// constants are the cells that follow the file's own width.
	constants []string
}

// Whole returns the row's Fault, or an error if it ends before a wanted column.
// The cells that it lacks are empty.
func (r *Row) Whole() error {
	if r.Fault == nil && r.cursors == nil && len(r.wanted) > 0 && len(r.texts) <= r.wanted[len(r.wanted)-1] {
		return fmt.Errorf("the header names %d columns, but this row has %d", r.width, len(r.texts))
	}
	return r.Fault
}

// Text returns a single value as CSV would hold it, without the apostrophe that guards
// a formula there. A null is empty.
func (r *Row) Text(column int) string {
	switch {
	case column >= r.width:
		return r.constants[column-r.width]
	case r.cursors != nil:
		return r.cursors[column].textOf(r.cursors[column].value())
	case column < len(r.texts):
		return plainCell(r.texts[column])
	}
	return ""
}

func plainCell(cell string) string { return format.Unguarded(strings.TrimSpace(cell)) }

// List returns the values of a cell whose column has a Depth, each as Text would.
// A list of nothing but one empty value is empty.
func (r *Row) List(column int) []string {
	if list := r.cursors[column].list; len(list) > 1 || list[0] != "" {
		return list
	}
	return nil
}

// Lists is List for a Depth of two, with the inner lists kept apart.
func (r *Row) Lists(column int) [][]string {
	c := &r.cursors[column]
	lists, rest := make([][]string, len(c.outer)), c.list
	for i, from := range slices.Backward(c.outer) {
		if list := rest[from:]; len(list) > 1 || list[0] != "" {
			lists[i] = list
		}
		rest = rest[:from]
	}
	return lists
}

// Number returns NaN for an empty cell. The row must be Whole.
func (r *Row) Number(column int) (float64, error) {
	if column >= r.width {
		return r.marks.number(r.Text(column))
	} else if r.cursors == nil {
		return r.marks.number(r.texts[column])
	}
	c := &r.cursors[column]
	if c.Depth > 0 {
		return 0, errors.New("it holds lists")
	}
	switch v := c.value(); {
	case v.IsNull():
		return math.NaN(), nil
	case c.number != nil:
		return c.number(v), nil
	case c.typeName != "":
		return 0, fmt.Errorf("its type is %s", c.typeName)
	default:
		return r.marks.number(c.text(v))
	}
}
