// Package tablefile reads columns of numbers from a user's CSV or Parquet file.
package tablefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"alquerque/internal/format"
)

// File is an open table.
type File struct {
	// Columns holds the names in the header.
	Columns []string

	path   string
	file   *os.File
	source source
}

// source is a format.
type source interface {
	// read fills row and calls emit for each row of the file.
	read(row *Row, want Selection, emit func() error) error
	// place names a row in a message.
	place(at int64) string
}

// Selection names the columns to read, by their index in [File.Columns].
type Selection struct {
	// Numbers are read as numbers. The first is a result, which may be a word such as "draw".
	Numbers []int
	// Label is read as text, unless it is negative.
	Label int
}

// Row is what a [Selection] finds in a row. An empty cell is NaN, or an empty label.
type Row struct {
	Numbers []float64
	Label   string

	at int64
	// faults holds the first cell of each of Numbers that is no number.
	faults     []fault
	firstFault int64
}

type fault struct {
	at    int64
	cause error
}

func (r *Row) fail(column int, at int64, cause error) {
	if r.faults[column].cause == nil {
		r.faults[column] = fault{at, cause}
	}
	if r.firstFault == 0 {
		r.firstFault = at
	}
}

// Open tells the format by the content. In a CSV file, the header is the line that
// has most of the expected names.
func Open(path string, expected []string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f, raw := &File{path: path, file: file}, bufio.NewReader(file)
	if magic, _ := raw.Peek(4); string(magic) == "PAR1" {
		f.source, f.Columns, err = openParquet(file)
	} else {
		f.source, f.Columns, err = openCSV(raw, expected)
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Find returns the index of a column. Letter case and the kind of space count only
// where they tell two columns apart.
func (f *File) Find(name string) (int, error) {
	for _, matches := range []func(string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return plainName(column) == plainName(name) },
	} {
		if i := slices.IndexFunc(f.Columns, matches); i >= 0 && slices.ContainsFunc(f.Columns[i+1:], matches) {
			return 0, fmt.Errorf("%s: the name %.60q is duplicated: two columns have it", f.path, name)
		} else if i >= 0 {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%s has no column %.60q (it has: %.1000s)", f.path, name, format.Printable(strings.Join(f.Columns, ", ")))
}

func plainName(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, "_", " "))), " ")
}

// rowsAfterFault is how far reading goes on after a cell that is no number, to name
// the other such columns in the same message.
const rowsAfterFault = 1000

// Read calls do for each row, which it overwrites for the next. An error of do gets
// the file and the line put before it.
func (f *File) Read(want Selection, do func(*Row) error) error {
	row := &Row{Numbers: make([]float64, len(want.Numbers)), faults: make([]fault, len(want.Numbers))}
	err := f.source.read(row, want, func() error {
		switch {
		case row.firstFault == 0:
			return do(row)
		case row.at > row.firstFault+rowsAfterFault:
			return io.EOF // stops reading; the faults are reported below
		}
		return nil
	})
	var lines []string
	for i, fault := range row.faults {
		if fault.cause != nil {
			lines = append(lines, fmt.Sprintf("%s%s: column %.60q is not numeric: %v", f.path, f.source.place(fault.at), f.Columns[want.Numbers[i]], fault.cause))
		}
	}
	switch {
	case lines != nil:
		return errors.New(strings.Join(lines, "\n"))
	case err != nil && row.at == 0:
		return fmt.Errorf("%s: %w", f.path, err)
	case err != nil:
		return fmt.Errorf("%s%s: %w", f.path, f.source.place(row.at), err)
	}
	return nil
}
