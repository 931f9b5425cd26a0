package datasets

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"alquerque/game"
)

// encoder turns tables into Parquet files, and reuses its memory.
type encoder struct {
	file   bytes.Buffer
	writer *parquet.GenericWriter[any]
	values []parquet.Value
	text   []byte
}

// rowsAtOnce keeps the values on their way to a column within the processor's cache.
const rowsAtOnce = 64

// The lists' least and greatest values would help no query.
var writerOptions = []parquet.WriterOption{
	parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
	parquet.SkipPageBounds("moves", "list", "element"), parquet.SkipPageBounds("scores", "list", "element"),
	parquet.SkipPageBounds("nodes", "list", "element"), parquet.SkipPageBounds("times", "list", "element"),
}

// encode returns a file's content, which is valid until the next call.
func (e *encoder) encode(t *table) ([]byte, error) {
	e.file.Reset()
	if e.writer == nil {
		e.writer = parquet.NewGenericWriter[any](&e.file, append([]parquet.WriterOption{schema}, writerOptions...)...)
	} else {
		e.writer.Reset(&e.file)
	}
	for column, out := range e.writer.ColumnWriters()[:firstDetailColumn] {
		for first := 0; first < t.len(); first += rowsAtOnce {
			e.values, e.text = e.values[:0], e.text[:0]
			for row := first; row < min(first+rowsAtOnce, t.len()); row++ {
				e.addCell(t, row, column)
			}
			if _, err := out.WriteRowValues(e.values); err != nil {
				return nil, errors.Join(err, e.writer.Close())
			}
		}
	}
	err := errors.Join(writeDetails(e.writer.ColumnWriters(), firstDetailColumn, t.details), e.writer.Close())
	return e.file.Bytes(), err
}

func (e *encoder) addCell(t *table, row, column int) {
	var v parquet.Value
	switch column {
	case idColumn:
		v = parquet.Int64Value(t.ids[row])
	case pairColumn:
		v = parquet.Int64Value(t.pairs[row])
	case blackColumn:
		v = e.textValue(t.black[row])
	case whiteColumn:
		v = e.textValue(t.white[row])
	case startColumn:
		v = e.textValue(t.starts[row].String())
	case openingColumn:
		v = parquet.Int32Value(t.openings[row])
	case resultColumn:
		v = e.textValue(t.results[row].String())
	case endingColumn:
		v = e.textValue(string(t.endings[row]))
	case noteColumn:
		v = e.textValue(t.notes[row])
	case tagNamesColumn, tagValuesColumn:
		e.addTags(t.tagsOf(row), column)
		return
	default:
		e.addList(t, row, column)
		return
	}
	e.values = append(e.values, v.Level(0, 0, column))
}

// addList adds a row's list. In Parquet a value's first level says whether it
// continues a list, and its second how much of list and element is not null.
func (e *encoder) addList(t *table, row, column int) {
	from, to := t.searchEnds.span(row)
	if column == movesColumn {
		from, to = t.moveEnds.span(row)
	}
	if from == to {
		e.values = append(e.values, parquet.NullValue().Level(0, 0, column))
		return
	}
	first := len(e.values)
	e.values = slices.Grow(e.values, to-from)[:first+to-from]
	list := e.values[first:]
	switch column {
	case movesColumn:
		for i, m := range t.moves[from:to] {
			list[i] = e.moveValue(m)
		}
	case scoresColumn:
		for i, score := range t.scores[from:to] {
			list[i] = parquet.Int32Value(score)
		}
	case nodesColumn:
		fillNumbers(list, t.nodes[from:to])
	case timesColumn:
		fillNumbers(list, t.times[from:to])
	}
	// Setting the levels in place is much faster than Value.Level.
	for i := range list {
		list[i].SetColumnIndex(column)
		list[i].SetRepetitionLevel(min(i, 1))
		list[i].SetDefinitionLevel(1)
		if column == scoresColumn && t.scored[from+i] {
			list[i].SetDefinitionLevel(2)
		}
	}
}

func (e *encoder) addTags(tags Tags, column int) {
	if len(tags) == 0 {
		e.values = append(e.values, parquet.NullValue().Level(0, 0, column))
	}
	for i, tag := range tags {
		text := tag.Value
		if column == tagNamesColumn {
			text = tag.Name
		}
		e.values = append(e.values, e.textValue(text).Level(min(i, 1), 1, column))
	}
}

func fillNumbers(values []parquet.Value, numbers []int64) {
	for i, n := range numbers {
		values[i] = parquet.Int64Value(n)
	}
}

// validText repairs text that is not UTF-8, such as an engine's last output, because
// other programs refuse a whole file for it.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func (e *encoder) textValue(text string) parquet.Value {
	from := len(e.text)
	e.text = append(e.text, validText(text)...)
	return parquet.ByteArrayValue(e.text[from:])
}

func (e *encoder) moveValue(m game.Move) parquet.Value {
	from := len(e.text)
	e.text, _ = m.AppendText(e.text)
	return parquet.ByteArrayValue(e.text[from:])
}
