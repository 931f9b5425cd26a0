package datasets

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"alquerque/game"
	"alquerque/internal/record"
)

// importAdvice is for a Parquet file that another program put into a dataset.
const importAdvice = "`alquerque import` makes a new dataset of another program's Parquet file"

var errForeign = errors.New("it is not laid out as alquerque writes it (" + importAdvice + ")")

// decodeTable reads a Parquet file that must hold the given number of games.
func decodeTable(content []byte, rules game.Rules, games int) (t table, err error) {
	defer func() {
		// The Parquet library panics on a column of an unexpected type.
		if recover() != nil {
			err = errForeign
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return table{}, err
	}
	if len(file.RowGroups()) != 1 || !hasLayout(file) {
		return table{}, errForeign
	}
	if file.NumRows() != int64(games) {
		return table{}, fmt.Errorf("it has %d games, but %s lists %d", file.NumRows(), manifestName, games)
	}
	d := decoder{chunks: file.RowGroups()[0].ColumnChunks()}
	t = d.table(rules)
	if d.err != nil {
		return table{}, d.err
	}
	if err := t.checkShape(games); err != nil {
		return table{}, err
	}
	if len(d.chunks) > firstDetailColumn {
		t.details, err = readDetails[record.Details](d.chunks[firstDetailColumn:], games)
		return t, err
	}
	t.details = make([]record.Details, games)
	for row, note := range t.notes {
		t.notes[row] = record.TakeRestarts(&t.details[row], note)
	}
	return t, nil
}

// hasLayout accepts the first columns of the schema, which are those of some version. It
// compares types and null levels too: the decoder would misread others.
func hasLayout(file *parquet.File) bool {
	paths, all := file.Schema().Columns(), schema.Columns()
	n := len(paths)
	if n < tagNamesColumn || n > len(all) || n < len(all) && all[n][0] == all[n-1][0] {
		return false
	}
	return slices.EqualFunc(paths, all[:n], slices.Equal) && !slices.ContainsFunc(paths, func(path []string) bool {
		got, _ := file.Schema().Lookup(path...)
		want, _ := schema.Lookup(path...)
		return got.MaxDefinitionLevel != want.MaxDefinitionLevel || got.Node.Type().Kind() != want.Node.Type().Kind()
	})
}

// decoder reads a file's columns, and keeps the first error.
type decoder struct {
	chunks []parquet.ColumnChunk
	err    error
}

func (d *decoder) table(rules game.Rules) (t table) {
	t.ids, _ = readInt64s(d, idColumn)
	t.pairs, _ = readInt64s(d, pairColumn)
	t.black, _ = readText(d, blackColumn, asText[string])
	t.white, _ = readText(d, whiteColumn, asText[string])
	t.notes, _ = readText(d, noteColumn, asText[string])
	t.endings, _ = readText(d, endingColumn, asText[game.Ending])
	t.starts, _ = readText(d, startColumn, func(fen []byte) (game.Position, error) { return rules.ParseFEN(string(fen)) })
	t.results, _ = readText(d, resultColumn, func(text []byte) (r game.Result, err error) { err = r.UnmarshalText(text); return })
	t.moves, t.moveEnds = readText(d, movesColumn, func(text []byte) (m game.Move, err error) { err = m.UnmarshalText(text); return })
	t.nodes, t.searchEnds = readInt64s(d, nodesColumn)
	t.times, _ = readInt64s(d, timesColumn)
	d.pages(openingColumn, func(page parquet.Page) {
		data := page.Data()
		t.openings = append(t.openings, data.Int32()...)
	})
	t.scores, t.scored = d.scores()
	t.tags, t.tagEnds = d.tags(len(t.ids))
	return t
}

func (d *decoder) tags(games int) (Tags, ends) {
	if len(d.chunks) <= tagNamesColumn {
		return nil, make(ends, games)
	}
	names, rows := readText(d, tagNamesColumn, asText[string])
	values, _ := readText(d, tagValuesColumn, asText[string])
	tags := make(Tags, min(len(names), len(values)))
	for i := range tags {
		tags[i] = Tag{names[i], values[i]}
	}
	return tags, rows
}

func asText[T ~string](text []byte) (T, error) { return T(text), nil }

// pages visits a column's pages and, for a list, returns where its rows end.
func (d *decoder) pages(column int, visit func(parquet.Page)) (rows ends) {
	pages := d.chunks[column].Pages()
	defer pages.Close()
	for elements := 0; d.err == nil; {
		page, err := pages.ReadPage()
		if err != nil {
			if err != io.EOF {
				d.err = err
			}
			break
		}
		defined := page.DefinitionLevels()
		for i, continues := range page.RepetitionLevels() {
			if continues == 0 {
				rows = append(rows, 0)
			}
			elements += int(min(defined[i], 1))
			rows[len(rows)-1] = elements
		}
		if page.Dictionary() != nil && d.chunks[column].Type().Kind() != parquet.ByteArray {
			d.err = errForeign // Its numbers would be indexes.
		} else {
			visit(page)
		}
		parquet.Release(page)
	}
	return rows
}

// room returns how many values to allocate for a column.
func (d *decoder) room(column int) int64 { return min(d.chunks[column].NumValues(), 2*partPlies) }

func readInt64s(d *decoder, column int) ([]int64, ends) {
	numbers := make([]int64, 0, d.room(column))
	rows := d.pages(column, func(page parquet.Page) {
		data := page.Data()
		numbers = append(numbers, data.Int64()...)
	})
	return numbers, rows
}

// readText reads a dictionary-encoded column, and parses each distinct text once.
func readText[T any](d *decoder, column int, parse func([]byte) (T, error)) ([]T, ends) {
	var words []T
	values := make([]T, 0, d.room(column))
	rows := d.pages(column, func(page parquet.Page) {
		if page.NumValues() == page.NumNulls() {
			return
		}
		if page.Dictionary() == nil {
			d.err = errForeign
			return
		}
		for dictionary := page.Dictionary(); len(words) < dictionary.Len(); {
			word, err := parse(dictionary.Index(int32(len(words))).ByteArray())
			if err != nil {
				d.err = err
				return
			}
			words = append(words, word)
		}
		data := page.Data()
		for _, index := range data.Int32() {
			values = append(values, words[index])
		}
	})
	return values, rows
}

func (d *decoder) scores() (scores []int32, scored []bool) {
	scores, scored = make([]int32, 0, d.room(scoresColumn)), make([]bool, 0, d.room(scoresColumn))
	d.pages(scoresColumn, func(page parquet.Page) {
		data := page.Data()
		given := data.Int32()
		for _, defined := range page.DefinitionLevels() {
			switch defined {
			case 1:
				scores, scored = append(scores, 0), append(scored, false)
			case 2:
				scores, scored, given = append(scores, given[0]), append(scored, true), given[1:]
			}
		}
	})
	return scores, scored
}

func (t *table) checkShape(games int) error {
	for _, n := range []int{
		len(t.ids), len(t.pairs), len(t.black), len(t.white), len(t.notes), len(t.starts),
		len(t.openings), len(t.results), len(t.endings), len(t.moveEnds), len(t.searchEnds), len(t.tagEnds),
	} {
		if n != games {
			return fmt.Errorf("a column has %d rows, not %d", n, games)
		}
	}
	searches := t.searchEnds[games-1]
	if len(t.moves) != t.moveEnds[games-1] || len(t.tags) != t.tagEnds[games-1] ||
		len(t.nodes) != searches || len(t.times) != searches || len(t.scores) != searches {
		return errors.New("its lists differ in length")
	}
	for row, opening := range t.openings {
		from, to := t.moveEnds.span(row)
		first, last := t.searchEnds.span(row)
		if opening < 0 || int(opening) > to-from || last != first && last-first != to-from {
			return fmt.Errorf("the opening or the searches of game %d do not fit its moves", t.ids[row])
		}
	}
	return nil
}
