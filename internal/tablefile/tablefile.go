// Package tablefile is the one reader of users' CSV and Parquet files. It gives
// any cell as text or as a number, and refuses a column that it would misread.
// Writers of Parquet share its [Layout].
package tablefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"alquerque/internal/textfile"
)

const (
	// maxRowBytes bounds a row of CSV. Files may be of any size.
	maxRowBytes = 1 << 20
	// maxPipedBytes bounds Parquet that has to be held in memory, because it is read from its end.
	maxPipedBytes = 256 << 20
	// parquetStart is Parquet's mark and the first byte of the header that follows it.
	parquetStart = "PAR1\x15"
)

// Table is a file whose rows can be read once. Its errors name the file.
type Table struct {
	Name    string
	Columns []Column

	// rows fills row and calls emit, for each row of the file.
	rows func(row *Row, emit func() error) error
	// place spells a file and a row's line in a message.
	place string
}

// Column is a column of values. In Parquet, a list is one, and a record or a map is
// several: the column "a" with a field "b" is called "a_b".
type Column struct {
	Name string
	// Depth is 0 for single values, 1 for lists, and 2 for lists of lists.
	Depth int

	codec
}

func open(name string, r io.Reader, names Names) (*Table, error) {
	table, text, err := Detect(name, r)
	if text == nil {
		return table, err
	}
	buffered := bufio.NewReaderSize(text, maxRowBytes)
	head, err := buffered.Peek(maxRowBytes)
	switch start := bytes.TrimSpace(head); {
	case err != nil && err != io.EOF:
	case len(start) == 0:
		err = errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte(`{"`)), bytes.HasPrefix(start, []byte(`[{`)):
		err = errors.New("this is JSON, but a table must be CSV or Parquet")
	default:
		header := FindHeader(head, names)
		if spaced := findHeader(head, names, " "); spaced.Score > header.Score { // as numpy saves a table
			header = spaced
		}
		return header.Open(name, buffered)
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}

// Detect returns the table that a Parquet file holds, or the decoded text of any other file.
func Detect(name string, r io.Reader) (table *Table, text io.Reader, err error) {
	raw := bufio.NewReader(r)
	switch mark, err := raw.Peek(len(parquetStart)); {
	case err == io.EOF:
		return nil, textfile.NewReader(bytes.NewReader(mark)), nil // A terminal reports its end only once.
	case err != nil:
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	case string(mark) != parquetStart:
		return nil, textfile.NewReader(raw), nil
	}
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			table, err = openParquet(name, file, info.Size())
			return table, nil, err
		}
	}
	content, err := io.ReadAll(io.LimitReader(raw, maxPipedBytes+1))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(content) > maxPipedBytes {
		return nil, nil, fmt.Errorf("%s: Parquet from a pipe is longer than the limit of %d MiB: name a file instead", name, maxPipedBytes>>20)
	}
	table, err = openParquet(name, bytes.NewReader(content), int64(len(content)))
	return table, nil, err
}

// Read calls do for each row, which it overwrites for the next, and returns do's error
// as it is. Only the wanted columns, by their index in Columns, may be asked of a row:
// Parquet's others are never decoded.
func (t *Table) Read(wanted []int, do func(*Row) error) error {
	row := &Row{width: len(t.Columns), wanted: slices.Compact(slices.Sorted(slices.Values(wanted)))}
	err := t.rows(row, func() error {
		if err := do(row); err != nil {
			return err
		}
		return t.At(row.Line, row.marks.mixed())
	})
	if err == nil && row.marks.ambiguous() != nil {
		return fmt.Errorf("%s: %w", t.Name, row.marks.ambiguous())
	}
	return err
}

// At puts the file and a row's line before an error, unless it is nil.
func (t *Table) At(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf(t.place+": %w", t.Name, line, err)
}
