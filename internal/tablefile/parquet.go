package tablefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// batchValues are read from a column at once.
const batchValues = 128

var errMisfit = errors.New("its content does not fit its description")

type parquetFile struct {
	Table
	file *parquet.File
	wide func() (*parquet.File, error)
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
	f.wide = sync.OnceValues(func() (*parquet.File, error) { return widened(f.file) })
	err := f.guarded(func() (err error) {
		if f.file, err = openFile(content, size); err == nil {
			f.addColumns(f.file.Root(), nil, 0, f.file.Metadata().Schema[1:])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &f.Table, nil
}

func openFile(content io.ReaderAt, size int64) (*parquet.File, error) {
	return parquet.OpenFile(content, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
}

// addColumns adds the leaves below a group. The file's own schema lists them in the same
// order; what is left of it is returned. The next levels that only wrap a list's values, of
// which there are as many as unnamed, are no part of a name.
func (f *parquetFile) addColumns(group *parquet.Column, path []string, unnamed int, schema []format.SchemaElement) []format.SchemaElement {
	for _, c := range group.Columns() {
		element, names := schema[0], path
		if unnamed == 0 {
			names = append(slices.Clip(path), c.Name())
		}
		if schema = f.addColumns(c, names, max(unnamed-1, wrappers(c, element)), schema[1:]); c.Leaf() {
			f.Columns = append(f.Columns, Column{strings.Join(names, "_"), c.MaxRepetitionLevel(), codecOf(c.Type(), element)})
		}
	}
	return schema
}

// wrappers counts the levels inside a list or a map that hold no field of the user's. Their
// names differ among writers, and older ones give a list one level instead of two.
func wrappers(c *parquet.Column, element format.SchemaElement) int {
	if len(c.Columns()) != 1 || !c.Columns()[0].Repeated() {
		return 0
	}
	inner := c.Columns()[0]
	converted, isConverted := element.ConvertedType.Get()
	_, isList := element.LogicalType.Value.(*format.ListType)
	switch {
	case !isConverted && element.LogicalType.Value == nil:
		return 0
	case (isList || converted == deprecated.List) && len(inner.Columns()) == 1 && inner.Name() != "array" && inner.Name() != c.Name()+"_tuple":
		return 2
	}
	return 1
}

func (f *parquetFile) rows(row *Row, emit func() error) error {
	row.cursors = make([]cursor, len(f.Columns))
	for group := range f.file.RowGroups() {
		if err := f.groupRows(group, row, emit); err != nil {
			return err
		}
	}
	return nil
}

func (f *parquetFile) groupRows(group int, row *Row, emit func() error) error {
	var readers []parquet.ColumnChunkValueReader
	defer func() {
		for _, r := range readers {
			r.Close()
		}
	}()
	err := f.guarded(func() (err error) {
		for _, i := range row.wanted {
			file := f.file
			if hasNarrowDeltas(file.Metadata().RowGroups[group].Columns[i]) {
				if file, err = f.wide(); err != nil {
					return err
				}
			}
			values := parquet.NewColumnChunkValueReader(file.RowGroups()[group].ColumnChunks()[i])
			readers, row.cursors[i] = append(readers, values), cursor{Column: &f.Columns[i], values: values, batch: make([]parquet.Value, batchValues)}
			if file != f.file {
				row.cursors[i].values = narrowed{values}
			}
		}
		return nil
	})
	for left := f.file.RowGroups()[group].NumRows(); left > 0 && err == nil; left-- {
		row.Line++
		err = f.guarded(func() error {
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
	}
	return err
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
