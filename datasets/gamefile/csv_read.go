package gamefile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"alquerque/internal/format"
)

// headerLines is how far down a header is looked for, below titles and notes.
const headerLines = 50

// header is a table's row of column names.
type header struct {
	line      int
	delimiter rune
	columns   []field
	names     []string
}

func fieldsNamed(names []string) []field {
	fields := make([]field, len(names))
	for i, name := range names {
		fields[i] = fieldNamed(name)
	}
	return fields
}

func (h header) knownColumns() (n int) {
	for _, f := range h.columns {
		if f != unknownField {
			n++
		}
	}
	return n
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	return rows
}

// findHeader returns the line and delimiter that name the moves and most other columns.
func findHeader(head string) (best header, found bool) {
	lines := strings.SplitN(head, "\n", headerLines+1)
	for i, line := range lines[:min(len(lines), headerLines)] {
		for _, delimiter := range ",;\t|" {
			names, _ := newCSVReader(strings.NewReader(line), delimiter).Read()
			h := header{i + 1, delimiter, fieldsNamed(names), names}
			if slices.Contains(h.columns, movesField) && h.knownColumns() > best.knownColumns() {
				best, found = h, true
			}
		}
	}
	return best, found
}

// rowLimiter fails once a row has taken more than a game may.
type rowLimiter struct {
	text io.Reader
	size int
}

func (r *rowLimiter) Read(p []byte) (int, error) {
	if r.size > maxGameBytes {
		return 0, errTooLarge
	}
	n, err := r.text.Read(p)
	r.size += n
	return n, err
}

func (s *source) readCSV(text *bufio.Reader, h header) error {
	for line := 1; line <= h.line; line++ {
		if _, err := readLine(text); err != nil {
			return s.at(line, err)
		}
	}
	limiter := &rowLimiter{text: text}
	rows := newCSVReader(limiter, h.delimiter)
	for line := h.line; ; {
		limiter.size = 0
		cells, err := rows.Read()
		broken, isBroken := errors.AsType[*csv.ParseError](err)
		switch {
		case err == io.EOF:
			return nil
		case isBroken && broken.StartLine != broken.Line:
			return s.at(h.line+broken.StartLine, errors.New("a quoted cell is never closed"))
		case isBroken:
			d := s.newDraft(h.line + broken.Line)
			d.fail(d.line, fmt.Errorf("column %d: %w", broken.Column, broken.Err))
			err = s.emit(d)
		case err != nil:
			return s.at(line+1, err)
		default:
			below, _ := rows.FieldPos(0)
			line = h.line + below
			err = s.readRow(&h, cells, line)
		}
		if err != nil {
			return err
		}
	}
}

func (s *source) readRow(h *header, cells []string, line int) error {
	if len(cells) == len(h.columns) && fieldNamed(cells[0]) == h.columns[0] && slices.Equal(fieldsNamed(cells), h.columns) {
		h.names = cells // Joined files repeat the header.
		return nil
	}
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 || len(cells) == 1 && isRemark(cells[0]) {
		return nil
	}
	d := s.newDraft(line)
	if len(cells) > len(h.columns) {
		d.fail(line, fmt.Errorf("the row has %d cells, but the header names %d: quote cells that hold %q", len(cells), len(h.columns), h.delimiter))
		return s.emit(d)
	}
	for i, cell := range cells {
		d.state(h.columns[i], format.Unguarded(h.names[i]), format.Unguarded(strings.TrimSpace(cell)), line)
	}
	moves := d.fields[movesField].text
	if moves == "" && len(d.results) == 0 && d.fields[startField].text == "" {
		d.fail(line, errors.New("the row has no moves"))
	}
	playMovetext(d, moves, line)
	return s.emit(d)
}
