package tablefile

import (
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

// batchRows are read from each column at once.
const batchRows = 64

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
	row.spans = make([]span, len(f.Columns))
	batch := make([]parquet.Row, batchRows)
	for _, group := range f.file.RowGroups() {
		if err := f.groupRows(group, batch, row, emit); err != nil {
			return err
		}
	}
	return nil
}

func (f *parquetFile) groupRows(group parquet.RowGroup, batch []parquet.Row, row *Row, emit func() error) error {
	var reader parquet.RowReadSeekCloser
	err := f.guarded(func() error {
		var chunks []parquet.ColumnChunk
		for _, column := range row.wanted {
			chunks = append(chunks, group.ColumnChunks()[column])
		}
		reader = parquet.NewColumnChunkRowReader(chunks)
		return nil
	})
	if err != nil {
		return err
	}
	defer reader.Close()
	for left := group.NumRows(); left > 0; left -= batchRows {
		rows := batch[:min(left, batchRows)]
		err := f.guarded(func() error {
			if n, err := reader.ReadRows(rows); err != nil && err != io.EOF {
				return err
			} else if n < len(rows) {
				return errMisfit
			}
			return nil
		})
		for i := 0; err == nil && i < len(rows); i++ {
			if row.Line++; !row.split(rows[i]) {
				return f.guarded(func() error { return errMisfit })
			}
			err = emit()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// split finds the cells among a row's values, and reports whether there is one for each wanted column.
func (r *Row) split(values []parquet.Value) bool {
	r.values = values
	to := 0
	for _, column := range r.wanted {
		from := to
		if from == len(values) || values[from].Column() != column {
			return false
		}
		for to++; to < len(values) && values[to].RepetitionLevel() > 0; {
			to++
		}
		r.spans[column] = span{from, to}
	}
	return to == len(values)
}
