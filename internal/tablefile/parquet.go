package tablefile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// batchValues are read from a column at once.
const batchValues = 128

// listLevels are the names that writers give to the levels inside a list or a map.
var listLevels = []string{"list", "element", "item", "key_value"}

var errMisfit = errors.New("its content does not fit its description")

type parquetFile struct {
	Table
	file *parquet.File
}

// guarded calls the Parquet library, which panics on some damaged files.
func (f *parquetFile) guarded(call func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errMisfit
		}
		if err != nil {
			err = fmt.Errorf("%s is a damaged or unfinished Parquet file: %w", f.Name, err)
		}
	}()
	return call()
}

func openParquet(name string, content io.ReaderAt, size int64) (*Table, error) {
	f := &parquetFile{}
	f.Table = Table{Name: name, rows: f.rows, place: "%s: row %d"}
	err := f.guarded(func() (err error) {
		if f.file, err = parquet.OpenFile(content, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err == nil {
			f.addColumns(f.file.Root(), nil, f.file.Metadata().Schema[1:])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &f.Table, nil
}

// addColumns adds the leaves below a group. The file's own schema lists them in the same
// order; what is left of it is returned.
func (f *parquetFile) addColumns(group *parquet.Column, path []string, schema []format.SchemaElement) []format.SchemaElement {
	for _, c := range group.Columns() {
		element, names := schema[0], path
		if path == nil || !slices.Contains(listLevels, c.Name()) {
			names = append(slices.Clip(path), c.Name())
		}
		if schema = f.addColumns(c, names, schema[1:]); c.Leaf() {
			f.Columns = append(f.Columns, Column{strings.Join(names, "_"), c.MaxRepetitionLevel(), codecOf(c.Type(), element)})
		}
	}
	return schema
}

// hasWideDeltas reports whether DuckDB may have stored a 32-bit column as differences of 33 bits,
// which the library reads as other numbers, with no error. Numbers less than 2³¹ apart are safe.
func (f *parquetFile) hasWideDeltas(column int) bool {
	file := f.file.Metadata()
	return strings.HasPrefix(file.CreatedBy, "DuckDB") && slices.ContainsFunc(file.RowGroups, func(group format.RowGroup) bool {
		chunk := group.Columns[column].MetaData
		least, most := chunk.Statistics.MinValue, chunk.Statistics.MaxValue
		if !slices.Contains(chunk.Encoding, format.DeltaBinaryPacked) || len(least) != 4 || len(most) != 4 {
			return false
		}
		low, high := binary.LittleEndian.Uint32(least), binary.LittleEndian.Uint32(most)
		return high-low > math.MaxInt32 || f.Columns[column].unsigned && high > math.MaxInt32
	})
}

func (f *parquetFile) rows(row *Row, emit func() error) error {
	if at := slices.IndexFunc(row.wanted, f.hasWideDeltas); at >= 0 {
		return fmt.Errorf("%s: column %.60q cannot be read: DuckDB's PARQUET_VERSION v2 stores such large 32-bit numbers in more than 32 bits; "+
			"cast the column to BIGINT, or leave that option out", f.Name, f.Columns[row.wanted[at]].Name)
	}
	row.cursors = make([]cursor, len(f.Columns))
	for _, group := range f.file.RowGroups() {
		if err := f.groupRows(group, row, emit); err != nil {
			return err
		}
	}
	return nil
}

func (f *parquetFile) groupRows(group parquet.RowGroup, row *Row, emit func() error) error {
	for _, i := range row.wanted {
		values := parquet.NewColumnChunkValueReader(group.ColumnChunks()[i])
		defer values.Close()
		row.cursors[i] = cursor{Column: &f.Columns[i], values: values, batch: make([]parquet.Value, batchValues)}
	}
	for range group.NumRows() {
		row.Line++
		err := f.guarded(func() error {
			for _, i := range row.wanted {
				if err := row.cursors[i].advance(); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil {
			err = emit()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cursor goes down a column, a cell at a time.
type cursor struct {
	*Column
	values parquet.ValueReader
	// batch has read values, of which some are used. Their bytes last until the next batch.
	batch      []parquet.Value
	used, read int
	list       []string
	// outer holds where each element of the outermost list begins in list.
	outer []int
}

// value is the cell, unless that is a list.
func (c *cursor) value() parquet.Value { return c.batch[c.used-1] }

func (c *cursor) advance() error {
	if c.Depth == 0 && c.used < c.read {
		c.used++
		return nil
	}
	c.list, c.outer = nil, c.outer[:0]
	for first := true; ; first = false {
		if c.used == c.read {
			n, err := c.values.ReadValues(c.batch)
			if n == 0 && err == io.EOF && !first {
				return nil
			} else if n == 0 {
				return cmp.Or(err, errMisfit)
			}
			c.used, c.read = 0, n
		}
		if !first && c.batch[c.used].RepetitionLevel() == 0 {
			return nil
		}
		if c.used++; c.Depth == 0 {
			return nil
		}
		if c.value().RepetitionLevel() <= 1 {
			c.outer = append(c.outer, len(c.list))
		}
		c.list = append(c.list, c.textOf(c.value()))
	}
}
