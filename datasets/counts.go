package datasets

import (
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// countColumn is a column of details that has a list of counts for each move. A game has
// hundreds, so they are converted without the Parquet library's reflection.
type countColumn struct{ field, column int }

func countColumnsOf[T any](layout *parquet.Schema) (found []countColumn) {
	for i, field := range layout.Fields() {
		if reflect.TypeFor[T]().Field(i).Type == reflect.TypeFor[[][]int32]() {
			found = append(found, countColumn{i, slices.IndexFunc(layout.Columns(), func(path []string) bool { return path[0] == field.Name() })})
		}
	}
	return found
}

func holdsCounts(columns []countColumn, column int) bool {
	return slices.ContainsFunc(columns, func(c countColumn) bool { return c.column == column })
}

func (c countColumn) of(details reflect.Value) *[][]int32 {
	return details.Field(c.field).Addr().Interface().(*[][]int32)
}

// appendCounts appends a game's cell. A value's repetition level is 0 at the start of a game,
// 1 at that of a move and else 2. Its definition level is 0 for a game without lists, 1 for
// an empty list and 2 for a count.
func appendCounts(values []parquet.Value, lists [][]int32, column int) []parquet.Value {
	add := func(v parquet.Value, repetition, definition int) {
		values = append(values, v)
		last := &values[len(values)-1]
		last.SetColumnIndex(column)
		last.SetRepetitionLevel(repetition)
		last.SetDefinitionLevel(definition)
	}
	if len(lists) == 0 {
		add(parquet.NullValue(), 0, 0)
	}
	for ply, list := range lists {
		repetition := min(ply, 1)
		if len(list) == 0 {
			add(parquet.NullValue(), repetition, 1)
		}
		for _, count := range list {
			add(parquet.Int32Value(count), repetition, 2)
			repetition = 2
		}
	}
	return values
}

// readCounts returns the cell of each game, in memory of its own.
func readCounts(chunk parquet.ColumnChunk) ([][][]int32, error) {
	var cells [][][]int32
	var counts []int32
	var moves ends
	finish := func() {
		if len(moves) == 0 {
			return
		}
		lists, own := make([][]int32, len(moves)), slices.Clone(counts)
		for ply := range moves {
			if from, to := moves.span(ply); to > from {
				lists[ply] = own[from:to:to]
			}
		}
		cells[len(cells)-1], counts, moves = lists, counts[:0], moves[:0]
	}
	d := decoder{chunks: []parquet.ColumnChunk{chunk}}
	d.pages(0, func(page parquet.Page) {
		data, defined := page.Data(), page.DefinitionLevels()
		given := data.Int32()
		for i, repetition := range page.RepetitionLevels() {
			if repetition == 0 {
				finish()
				cells = append(cells, nil)
			}
			if repetition < 2 && defined[i] > 0 {
				moves = append(moves, len(counts))
			}
			if defined[i] == 2 {
				counts, given = append(counts, given[0]), given[1:]
				moves[len(moves)-1]++
			}
		}
	})
	finish()
	return cells, d.err
}
