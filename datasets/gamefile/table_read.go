package gamefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/tablefile"
)

// headerNames takes the line that names the moves and most other fields for the header.
var headerNames = tablefile.Names{
	Score: func(cells []string) (known int) {
		hasMoves := false
		for _, cell := range cells {
			if f := fieldNamed(cell); f != unknownField {
				known, hasMoves = known+1, hasMoves || f == movesField
			}
		}
		if !hasMoves {
			return 0
		}
		return known
	},
	Same: func(a, b string) bool { return fieldNamed(a) == fieldNamed(b) },
}

// readTable reads a game from each row of CSV or Parquet.
func (s *source) readTable(table *tablefile.Table) error {
	all, fields := make([]int, len(table.Columns)), make([]field, len(table.Columns))
	for i, c := range table.Columns {
		all[i], fields[i] = i, fieldNamed(c.Name)
	}
	if !slices.Contains(fields, movesField) {
		return fmt.Errorf("%s holds no games: it has no column named moves", s.name)
	}
	s.isTable = true
	return table.Read(all, func(row *tablefile.Row) error {
		d := s.newDraft(row.Line)
		if d.fail(d.line, row.Fault); row.Fault == nil {
			d.readRow(row, table.Columns, fields)
		}
		return s.emit(d)
	})
}

func (d *draft) readRow(row *tablefile.Row, columns []tablefile.Column, fields []field) {
	var moves, tagNames []string
	size := 0
	for i, c := range columns {
		if c.Depth == 0 {
			text := row.Text(i)
			if size += len(text); size <= maxGameBytes {
				d.state(fields[i], c.Name, text, d.line)
			}
			continue
		}
		list := row.List(i)
		for _, text := range list {
			size += len(text) + 1
		}
		switch {
		case size > maxGameBytes, len(list) == 0:
		case fields[i] == movesField:
			moves = list
		case c.Name == "tags_key":
			tagNames = list
		case c.Name == "tags_value":
			for i, name := range tagNames[:min(len(tagNames), len(list))] {
				d.addTag(name, list[i])
			}
		case c.Depth == 2 && c.Name != "tags" && fields[i] == unknownField:
			d.addTag(c.Name, nestedJSON(row.Lists(i)))
		default:
			d.stateList(fields[i], c, list)
		}
	}
	movetext := d.fields[movesField].text
	switch {
	case size > maxGameBytes:
		d.fail(d.line, errTooLarge)
	case moves == nil && movetext == "" && len(d.results) == 0 && d.fields[startField].text == "":
		d.fail(d.line, errors.New("the row has no moves"))
	case moves == nil:
		playMovetext(d, movetext, d.line)
	case len(moves) == 1:
		playMovetext(d, moves[0], d.line)
	default:
		for _, move := range moves {
			d.play(tidyMove(move), d.line)
		}
	}
}

func (d *draft) stateList(f field, c tablefile.Column, list []string) {
	switch {
	case c.Name == "tags" && c.Depth == 2: // pandas writes a map back as a list of pairs.
		for i := 0; i+1 < len(list); i += 2 {
			d.addTag(list[i], list[i+1])
		}
	case f == unknownField:
		text, _ := json.Marshal(list) // Any strings can be written.
		d.addTag(c.Name, string(text))
	default:
		for i := range list {
			if list[i] == "" {
				list[i] = "null"
			}
		}
		d.set(f, strings.Join(list, ","), d.line)
	}
}
