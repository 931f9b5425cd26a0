package tablefile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// batchRows are read from each column at once.
const batchRows = 512

type parquetSource struct {
	file    *parquet.File
	numbers numberReader
	cells   [batchRows]parquet.Value
}

// damaged turns a panic into an error: the Parquet library panics on some broken files.
func damaged(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", cause)
	}
}

func openParquet(file *os.File) (_ source, names []string, err error) {
	defer damaged(&err)
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	s := &parquetSource{}
	if s.file, err = parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
		return nil, nil, fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
	}
	for _, column := range s.file.Root().Columns() {
		names = append(names, column.Name())
	}
	return s, names, nil
}

func (s *parquetSource) place(row int64) string {
	if row == 0 {
		return ""
	}
	return fmt.Sprint(": row ", row)
}

// converter turns a cell that is not null into a number.
type converter func(parquet.Value) (float64, error)

func (s *parquetSource) read(row *Row, want Selection, emit func() error) (err error) {
	defer damaged(&err)
	columns, converters := s.file.Root().Columns(), make([]converter, len(want.Numbers))
	for i, column := range want.Numbers {
		var cause error
		if converters[i], cause = s.converterOf(columns[column], i == 0); cause != nil {
			row.fail(i, 0, cause)
			err = cause
		}
	}
	if want.Label >= 0 && isNested(columns[want.Label]) {
		return fmt.Errorf("column %.60q cannot name groups: %w", columns[want.Label].Name(), errNested)
	}
	for _, column := range append([]int{want.Label}, want.Numbers...) {
		if err == nil && column >= 0 && s.hasWideDeltas(columns[column]) {
			return fmt.Errorf("column %.60q cannot be read: DuckDB's PARQUET_VERSION v2 stores such large 32-bit numbers in more than 32 bits; "+
				"cast the column to BIGINT, or leave that option out", columns[column].Name())
		}
	}
	for _, group := range s.file.RowGroups() {
		if err == nil {
			err = s.readGroup(group, row, want, converters, emit)
		}
	}
	if err != nil {
		return err
	}
	row.at = 0
	return s.numbers.ambiguous()
}

func (s *parquetSource) readGroup(group parquet.RowGroup, row *Row, want Selection, converters []converter, emit func() error) error {
	readers := map[int]parquet.ColumnChunkValueReader{}
	for i, column := range append([]int{want.Label}, want.Numbers...) {
		if column >= 0 {
			readers[i-1] = parquet.NewColumnChunkValueReader(group.ColumnChunks()[s.file.Root().Columns()[column].Index()])
			defer readers[i-1].Close()
		}
	}
	width := len(converters)
	numbers, labels := make([]float64, batchRows*width), make([]string, batchRows)
	for left := group.NumRows(); left > 0; left -= batchRows {
		rows := int(min(left, batchRows))
		for i, convert := range converters {
			err := s.readCells(readers[i], rows, func(at int, cell parquet.Value) {
				numbers[at*width+i] = math.NaN()
				if cell.IsNull() {
					return
				}
				var err error
				if numbers[at*width+i], err = convert(cell); err != nil {
					row.fail(i, row.at+int64(at)+1, err)
				}
			})
			if err != nil {
				return err
			}
		}
		if want.Label >= 0 {
			if err := s.readCells(readers[-1], rows, func(at int, cell parquet.Value) { labels[at] = labelOf(cell) }); err != nil {
				return err
			}
		}
		for at := range rows {
			row.at, row.Numbers, row.Label = row.at+1, numbers[at*width:][:width], labels[at]
			if err := emit(); err != nil {
				return err
			}
		}
	}
	return nil
}

// readCells visits a column's next cells, each while its page is in memory.
func (s *parquetSource) readCells(column parquet.ValueReader, rows int, visit func(at int, cell parquet.Value)) error {
	for done := 0; done < rows; {
		n, err := column.ReadValues(s.cells[:rows-done])
		if n == 0 || err != nil && err != io.EOF {
			return fmt.Errorf("the Parquet file is damaged after this row: %w", cmp.Or(err, io.ErrUnexpectedEOF))
		}
		for i, cell := range s.cells[:n] {
			visit(done+i, cell)
		}
		done += n
	}
	return nil
}

func labelOf(cell parquet.Value) string {
	switch {
	case cell.IsNull():
		return ""
	case cell.Kind() == parquet.Double:
		return strconv.FormatFloat(cell.Double(), 'f', -1, 64) // String keeps only 32 bits
	}
	return cell.String()
}
