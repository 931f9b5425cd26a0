package tablefile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"alquerque/internal/textfile"
)

// HeaderLines is how far down a header is looked for, below titles and notes.
const HeaderLines = 50

// Names is how a caller knows the header of a CSV file.
type Names struct {
	// Score is higher for the cells of a line that is more likely the header.
	Score func(cells []string) int
	// Same reports whether two names stand for one column. Where files were joined, a row
	// that has the same names is no data: it renames the columns.
	Same func(a, b string) bool
}

// Header is the line of a CSV file that names the columns.
type Header struct {
	Line, Score int

	offset    int
	delimiter rune
	same      func(a, b string) bool
}

// FindHeader takes the first line and delimiter of a text's head that have the best
// score, and of those the most cells.
func FindHeader(head []byte, names Names) Header { return findHeader(head, names, ",;\t|") }

// headerMark is what numpy puts before a header.
const headerMark = "# "

// findHeader takes a marked line for a comment if a plain one scores as well.
func findHeader(head []byte, names Names, delimiters string) Header {
	best, bestRank := Header{Line: 1, delimiter: ',', same: names.Same}, []int{0}
	line, end := 1, 0
	for whole := range bytes.Lines(head) {
		end += len(whole)
		unmarked, plain := bytes.TrimPrefix(whole, []byte(headerMark)), 1
		if len(unmarked) < len(whole) {
			plain = 0
		}
		for _, text := range slices.CompactFunc([][]byte{unmarked, whole}, bytes.Equal) {
			for _, delimiter := range delimiters {
				cells, _ := newCSVReader(bytes.NewReader(text), delimiter).Read()
				if delimiter == ' ' && len(text) > len(unmarked) { // The mark would be a column.
					continue
				}
				if rank := []int{names.Score(cells), plain, len(cells)}; slices.Compare(rank, bestRank) > 0 {
					best, bestRank = Header{line, rank[0], end - len(text), delimiter, names.Same}, rank
				}
			}
		}
		if line++; line > HeaderLines {
			break
		}
	}
	return best
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	return r
}

type csvFile struct {
	Table
	header  Header
	text    io.Reader
	records *csv.Reader
	// rowBytes counts what has been read since the last row ended.
	rowBytes int
}

// Open returns the table below the header, given the whole text that the header was found in.
func (h Header) Open(name string, text io.Reader) (*Table, error) {
	f := &csvFile{header: h, text: text}
	f.Table, f.records = Table{Name: name, rows: f.rows, place: "%s:%d"}, newCSVReader(f, h.delimiter)
	if _, err := io.CopyN(io.Discard, text, int64(h.offset)); err != nil {
		return nil, f.At(1, err)
	}
	names := &Row{Line: h.Line - 1}
	if err := f.next(names); err != nil {
		return nil, err
	} else if names.Fault != nil {
		return nil, f.At(names.Line, names.Fault)
	}
	f.Columns = make([]Column, len(names.texts))
	f.rename(names.texts)
	return &f.Table, nil
}

func (f *csvFile) rename(names []string) {
	for i, name := range names {
		f.Columns[i].Name = plainCell(name)
	}
}

// Read fails once a row has taken too much, as one with an unclosed quote does.
func (f *csvFile) Read(p []byte) (int, error) {
	if f.rowBytes > maxRowBytes {
		return 0, fmt.Errorf("the row is longer than the limit of %d MiB", maxRowBytes>>20)
	}
	n, err := f.text.Read(p)
	f.rowBytes += n
	return n, err
}

// next fills row with the next line that is not empty, and returns io.EOF after the last.
func (f *csvFile) next(row *Row) error {
	f.rowBytes = 0
	cells, err := f.records.Read()
	above := f.header.Line - 1
	switch broken, isBroken := errors.AsType[*csv.ParseError](err); {
	case isBroken && broken.StartLine != broken.Line:
		return f.At(above+broken.StartLine, errors.New("a quoted cell is never closed"))
	case isBroken:
		row.Line, row.texts, row.Fault = above+broken.Line, nil, fmt.Errorf("column %d: %w", broken.Column, broken.Err)
	case err != nil:
		return f.At(row.Line+1, err)
	default:
		line, _ := f.records.FieldPos(0)
		row.Line, row.texts, row.Fault = above+line, cells, nil
	}
	return nil
}

func (f *csvFile) rows(row *Row, emit func() error) error {
	for row.Line = f.header.Line; ; {
		if err := f.next(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		filled := len(row.texts)
		for filled > 0 && strings.TrimSpace(row.texts[filled-1]) == "" {
			filled--
		}
		switch {
		case row.Fault != nil:
		case filled == 0, (filled == 1 || f.header.delimiter == ' ') && textfile.IsRemark(row.texts[0]):
			continue
		case filled > len(f.Columns):
			row.texts, row.Fault = nil, fmt.Errorf("the row has %d cells, but the header names %d: quote cells that hold %q", filled, len(f.Columns), f.header.delimiter)
		case slices.EqualFunc(row.texts, f.Columns, func(cell string, c Column) bool { return strings.TrimPrefix(cell, headerMark) == c.Name }):
			continue
		case slices.EqualFunc(row.texts, f.Columns, func(cell string, c Column) bool { return f.header.same(plainCell(cell), c.Name) }):
			f.rename(row.texts)
			continue
		}
		if err := emit(); err != nil {
			return err
		}
	}
}
