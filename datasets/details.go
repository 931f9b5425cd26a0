package datasets

import (
	"cmp"
	"io"
	"reflect"

	"github.com/parquet-go/parquet-go"

	"alquerque/internal/record"
)

// The columns of [record.Details] go through the Parquet library's reflection, so a new
// one needs no code here. Games that leave them empty skip it.

// writeDetails writes a struct for each game to the columns from first on.
func writeDetails[T any](out []*parquet.ColumnWriter, first int, details []T) error {
	layout := parquet.SchemaOf(new(T))
	empty := layout.Deconstruct(nil, new(T))
	columns := make([][]parquet.Value, len(out)-first)
	var filled parquet.Row
	rest, counted := new(T), countColumnsOf[T](layout)
	fields := reflect.ValueOf(rest).Elem()
	for i := range details {
		*rest = details[i]
		for _, c := range counted {
			lists := c.of(fields)
			columns[c.column], *lists = appendCounts(columns[c.column], *lists, first+c.column), nil
		}
		row := empty
		if !fields.IsZero() {
			filled = layout.Deconstruct(filled[:0], rest)
			row = filled
		}
		for _, v := range row {
			if c := v.Column(); !holdsCounts(counted, c) {
				v.SetColumnIndex(first + c)
				columns[c] = append(columns[c], v)
			}
		}
		if (i+1)%rowsAtOnce != 0 && i+1 != len(details) {
			continue
		}
		for c, values := range columns {
			if _, err := out[first+c].WriteRowValues(values); err != nil {
				return err
			}
			columns[c] = values[:0]
		}
	}
	return nil
}

// readDetails reads a struct for each game. A file from before its last columns has fewer chunks.
func readDetails[T any](chunks []parquet.ColumnChunk, games int) ([]T, error) {
	layout, details := parquet.SchemaOf(new(T)), make([]T, games)
	cursors, counted := make([]cursor, len(layout.Columns())), countColumnsOf[T](layout)
	for c, chunk := range chunks {
		if holdsCounts(counted, c) {
			continue
		}
		values := parquet.NewColumnChunkValueReader(chunk)
		defer values.Close()
		cursors[c] = cursor{values: values, column: c, buffer: make([]parquet.Value, 256)}
	}
	var row parquet.Row
	for i := range details {
		row = row[:0]
		for c := range cursors {
			var err error
			if cursors[c].values == nil {
				row = append(row, parquet.NullValue().Level(0, 0, c))
			} else if row, err = cursors[c].appendCell(row); err != nil {
				return nil, err
			}
		}
		if isEmpty(row) {
			continue
		}
		if err := layout.Reconstruct(&details[i], row); err != nil {
			return nil, err
		}
		record.Detach(&details[i], validText)
	}
	for _, c := range counted {
		if c.column >= len(chunks) {
			break
		}
		cells, err := readCounts(chunks[c.column])
		if err != nil || len(cells) != games {
			return nil, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		for i, cell := range cells {
			*c.of(reflect.ValueOf(&details[i]).Elem()) = cell
		}
	}
	return details, nil
}

func isEmpty(row parquet.Row) bool {
	for i := range row {
		if row[i].DefinitionLevel() > 0 {
			return false
		}
	}
	return true
}

// cursor reads a column a game at a time.
type cursor struct {
	values        parquet.ValueReader
	column        int
	buffer, ahead []parquet.Value
}

func (c *cursor) appendCell(row parquet.Row) (parquet.Row, error) {
	for from := len(row); ; c.ahead = c.ahead[1:] {
		if len(c.ahead) == 0 {
			n, err := c.values.ReadValues(c.buffer)
			switch {
			case err != nil && err != io.EOF:
				return nil, err
			case n == 0 && len(row) == from:
				return nil, io.ErrUnexpectedEOF
			case n == 0:
				return row, nil
			}
			c.ahead = c.buffer[:n]
		}
		if len(row) > from && c.ahead[0].RepetitionLevel() == 0 {
			return row, nil
		}
		// A text's page may be reused before the row is complete.
		row = append(row, c.ahead[0].Clone())
		row[len(row)-1].SetColumnIndex(c.column)
	}
}
