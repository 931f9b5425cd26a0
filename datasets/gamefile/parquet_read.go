package gamefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// parquetStart is Parquet's mark and the first byte of the header that follows it.
const parquetStart = "PAR1\x15"

// parquetColumn is a column of values. A list is one, and a map or a struct several.
type parquetColumn struct {
	name  string
	field field
	leaf  parquet.LeafColumn
}

func columnsOf(schema *parquet.Schema) (columns []parquetColumn) {
	for _, path := range schema.Columns() {
		leaf, _ := schema.Lookup(path...)
		names := slices.DeleteFunc(slices.Clone(path[1:]), func(name string) bool {
			return slices.Contains([]string{"list", "element", "item", "key_value"}, name)
		})
		name := strings.Join(append([]string{path[0]}, names...), "_")
		columns = append(columns, parquetColumn{name, fieldNamed(name), leaf})
	}
	return columns
}

// guardParquet turns the library's panics on a damaged file into errors.
func guardParquet(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("its content does not fit its description")
		}
	}()
	return read()
}

func (s *source) readParquet(content io.ReaderAt, size int64) error {
	damaged := func(err error) error {
		return fmt.Errorf("%s is a damaged or unfinished Parquet file: %w", s.name, err)
	}
	var columns []parquetColumn
	var groups []parquet.RowGroup
	err := guardParquet(func() error {
		file, err := parquet.OpenFile(content, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err == nil {
			columns, groups = columnsOf(file.Schema()), file.RowGroups()
		}
		return err
	})
	if err != nil {
		return damaged(err)
	}
	if !slices.ContainsFunc(columns, func(c parquetColumn) bool { return c.field == movesField }) {
		return fmt.Errorf("%s holds no games: it has no column named moves", s.name)
	}
	for _, group := range groups {
		var rows parquet.Rows
		for row, more := make([]parquet.Row, 1), true; more; {
			var d *draft
			err := guardParquet(func() error {
				if rows == nil {
					rows = group.Rows()
				}
				n, err := rows.ReadRows(row)
				if n > 0 {
					d = s.parquetRow(columns, row[0])
				}
				if more = n > 0 && err == nil; err == io.EOF {
					return rows.Close()
				}
				return err
			})
			if err != nil {
				return damaged(err)
			}
			if d != nil {
				if err := s.emit(d); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// parquetRow reads a game. A row's number stands for its line.
func (s *source) parquetRow(columns []parquetColumn, row parquet.Row) *draft {
	d := s.newDraft(s.games + 1)
	var moves, tagNames []string
	size := 0
	for index, values := range row.Range {
		c := columns[index]
		texts := c.texts(values)
		for _, text := range texts {
			size += len(text) + 1
		}
		switch {
		case size > maxGameBytes:
			d.fail(d.line, errTooLarge)
			return d
		case c.field == movesField:
			moves = texts
		case len(texts) == 0:
		case c.leaf.MaxRepetitionLevel == 0:
			d.state(c.field, c.name, texts[0], d.line)
		case c.name == "tags_key":
			tagNames = texts
		case c.name == "tags_value":
			for i, name := range tagNames[:min(len(tagNames), len(texts))] {
				d.addTag(name, texts[i])
			}
		case c.name == "tags" && c.leaf.MaxRepetitionLevel == 2: // pandas writes a map back as a list of pairs.
			for i := 0; i+1 < len(texts); i += 2 {
				d.addTag(texts[i], texts[i+1])
			}
		case c.field == unknownField:
			list, _ := json.Marshal(texts) // Any strings can be written.
			d.addTag(c.name, string(list))
		default:
			for i := range texts {
				if texts[i] == "" {
					texts[i] = "null"
				}
			}
			d.set(c.field, strings.Join(texts, ","), d.line)
		}
	}
	if len(moves) == 1 {
		playMovetext(d, moves[0], d.line)
		return d
	}
	if moves == nil && len(d.results) == 0 && d.fields[startField].text == "" {
		d.fail(d.line, errors.New("the row has no moves"))
	}
	for _, move := range moves {
		d.play(tidyMove(move), d.line)
	}
	return d
}

// texts returns a cell's values. A null in a list is empty.
func (c parquetColumn) texts(values []parquet.Value) []string {
	if len(values) == 1 && values[0].IsNull() {
		return nil
	}
	texts := make([]string, len(values))
	for i, v := range values {
		if !v.IsNull() {
			texts[i] = valueText(c.leaf.Node.Type(), v)
		}
	}
	return texts
}
