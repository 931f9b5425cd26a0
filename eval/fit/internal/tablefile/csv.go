package tablefile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"alquerque/internal/textfile"
)

const (
	// headerLines is how far down a header is looked for, below titles and notes.
	headerLines = 50
	maxRowBytes = 1 << 20
)

type csvSource struct {
	text       *bufio.Reader
	header     []string
	headerLine int
	delimiter  rune
	numbers    numberReader
	// rowBytes counts what has been read since the last row ended.
	rowBytes int
}

func openCSV(raw io.Reader, expected []string) (source, []string, error) {
	s := &csvSource{text: bufio.NewReaderSize(textfile.NewReader(raw), maxRowBytes)}
	head, err := s.text.Peek(maxRowBytes)
	if err != nil && err != io.EOF {
		return nil, nil, err
	}
	lines := strings.SplitAfterN(string(head), "\n", headerLines+1)
	s.findHeader(lines[:min(len(lines), headerLines)], expected)
	switch start := strings.TrimSpace(string(head)); {
	case start == "":
		return nil, nil, errors.New("the file is empty")
	case strings.HasPrefix(start, `{"`), strings.HasPrefix(start, `[{`):
		return nil, nil, errors.New("this is JSON, but a table must be CSV or Parquet")
	case s.header == nil:
		return nil, nil, errors.New("no line names the columns")
	}
	_, err = s.text.Discard(len(strings.Join(lines[:s.headerLine], "")))
	return s, s.header, err
}

// findHeader takes the first line and delimiter that give most of the expected names,
// and of those the most cells.
func (s *csvSource) findHeader(lines, expected []string) {
	wanted, mostFound := map[string]bool{}, 0
	for _, name := range expected {
		wanted[plainName(name)] = true
	}
	for i, line := range lines {
		for _, delimiter := range ",;\t|" {
			names, _ := newCSVReader(strings.NewReader(line), delimiter).Read()
			found := 0
			for j, name := range names {
				names[j] = strings.TrimSpace(name)
				if wanted[plainName(name)] {
					found++
				}
			}
			if found > mostFound || found == mostFound && len(names) > len(s.header) {
				s.header, s.headerLine, s.delimiter, mostFound = names, i+1, delimiter, found
			}
		}
	}
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = delimiter, -1, true
	r.TrimLeadingSpace = delimiter != '\t'
	return r
}

func (s *csvSource) place(line int64) string { return fmt.Sprint(":", line) }

// Read fails once a row has taken too much, as one with an unclosed quote does.
func (s *csvSource) Read(p []byte) (int, error) {
	if s.rowBytes > maxRowBytes {
		return 0, fmt.Errorf("the row is longer than the limit of %d KiB", maxRowBytes>>10)
	}
	n, err := s.text.Read(p)
	s.rowBytes += n
	return n, err
}

func (s *csvSource) read(row *Row, want Selection, emit func() error) error {
	records, needed := newCSVReader(s, s.delimiter), max(slices.Max(want.Numbers), want.Label)+1
	for row.at = int64(s.headerLine); ; s.rowBytes = 0 {
		cells, err := records.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			row.at = int64(s.headerLine + broken.StartLine)
			return broken.Err
		} else if err == io.EOF {
			row.at = 0
			return s.numbers.ambiguous()
		} else if err != nil {
			row.at++
			return err
		}
		line, _ := records.FieldPos(0)
		row.at = int64(s.headerLine + line)
		switch {
		case isBlank(cells), isBlank(cells[1:]) && strings.HasPrefix(cells[0], "#"), s.isHeader(cells):
			continue
		case len(cells) < needed, len(cells) > len(s.header) && !isBlank(cells[len(s.header):]):
			return fmt.Errorf("the header names %d columns, but this row has %d", len(s.header), len(cells))
		}
		s.fill(row, want, cells)
		if err := s.numbers.mixed(); err != nil {
			return err
		}
		if err := emit(); err != nil {
			return err
		}
	}
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// isHeader recognises the header again, where files were joined.
func (s *csvSource) isHeader(cells []string) bool {
	return slices.EqualFunc(cells, s.header, func(cell, name string) bool { return strings.TrimSpace(cell) == name })
}

func (s *csvSource) fill(row *Row, want Selection, cells []string) {
	for i, column := range want.Numbers {
		var err error
		if row.Numbers[i], err = s.numbers.number(cells[column], i == 0); err != nil {
			row.fail(i, row.at, err)
		}
	}
	if want.Label >= 0 {
		row.Label = strings.TrimSpace(cells[want.Label])
	}
}
