package tablefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"alquerque/internal/format"
)

// Row gives the cells of a row, by their column's index in [Table.Columns].
type Row struct {
	// Line is the row's number in a Parquet file.
	Line int
	// Fault, unless nil, is why the row has no cells. The rows after it can be read.
	Fault error

	columns []Column
	wanted  []int
	marks   decimalMarks
	// texts are the cells of CSV. Those of Parquet are spans of values.
	texts  []string
	values []parquet.Value
	spans  []span
}

type span struct{ from, to int }

// Whole returns the row's Fault, or an error if it ends before a wanted column.
// The cells that it lacks are empty.
func (r *Row) Whole() error {
	if r.Fault == nil && r.spans == nil && len(r.texts) < len(r.columns) && len(r.texts) <= slices.Max(r.wanted) {
		return fmt.Errorf("the header names %d columns, but this row has %d", len(r.columns), len(r.texts))
	}
	return r.Fault
}

// Text returns a single value as CSV would hold it, without the apostrophe that guards
// a formula there. A null is empty.
func (r *Row) Text(column int) string {
	switch {
	case r.spans != nil:
		return r.columns[column].textOf(r.values[r.spans[column].from])
	case column < len(r.texts):
		return plainCell(r.texts[column])
	}
	return ""
}

func plainCell(cell string) string { return format.Unguarded(strings.TrimSpace(cell)) }

// List returns the values of a cell whose column has a Depth, each as Text would.
func (r *Row) List(column int) []string {
	values := r.values[r.spans[column].from:r.spans[column].to]
	if len(values) == 1 && values[0].IsNull() {
		return nil
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = r.columns[column].textOf(v)
	}
	return texts
}

// Number returns NaN for an empty cell. The row must be Whole.
func (r *Row) Number(column int) (float64, error) {
	if r.spans == nil {
		return r.marks.number(r.texts[column])
	}
	switch c, v := &r.columns[column], r.values[r.spans[column].from]; {
	case c.Depth > 0:
		return 0, errors.New("it holds lists")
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
