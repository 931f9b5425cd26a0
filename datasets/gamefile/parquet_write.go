package gamefile

import (
	"io"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"alquerque/datasets"
	"alquerque/internal/record"
	"alquerque/internal/tablefile"
)

// groupGames bounds the memory of the writer and of readers.
const groupGames = 1 << 14

func parquetSchema(fields []field, tags tagColumns) *parquet.Schema {
	text := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	var layout tablefile.Layout
	for _, f := range fields {
		node := text
		switch f {
		case idField, pairField:
			node = parquet.Int(64)
		case openingField, limitField, versionField:
			node = parquet.Int(32)
		case movesField:
			node = parquet.List(text)
		case scoresField:
			node = parquet.List(parquet.Optional(parquet.Int(32)))
		case nodesField, timesField:
			node = parquet.List(parquet.Int(64))
		}
		layout.Add(f.String(), node)
	}
	for _, tag := range tags.list {
		node := text
		switch tag.kind {
		case wholeValue:
			node = parquet.Int(64)
		case realValue:
			node = parquet.Leaf(parquet.DoubleType)
		}
		layout.Add(exportedTagName(tag.name), parquet.Optional(node))
	}
	for _, c := range record.Columns {
		layout.Add(c.Name, parquet.Optional(text))
	}
	if tags.hasMap {
		layout.Add("tags", parquet.Map(text, text))
	}
	return layout.Schema("games")
}

// parquetWriter writes the columns of CSV. The rules are a column too, and not
// the file's metadata, because other programs drop that when they filter a file.
func parquetWriter(out io.Writer, times bool, tags tagColumns) (write gameWriter, finish func() error) {
	fields := exportedFields(times)
	w := parquet.NewWriter(out, parquetSchema(fields, tags), parquet.Compression(&zstd.Codec{}), parquet.MaxRowsPerRowGroup(groupGames))
	var row parquet.Row
	return func(g *datasets.Game) error {
		row = row[:0]
		for column, f := range fields {
			row = appendCell(row, g, f, column)
		}
		first := len(row)
		for i := range tags.list {
			row = append(row, parquet.NullValue().Level(0, 0, len(fields)+i))
		}
		var rare datasets.Tags
		for i, tag := range tags.of(g) {
			if i == inMap {
				rare = append(rare, tag)
			} else {
				row[first+i] = tags.list[i].cell(tag.Value, len(fields)+i)
			}
		}
		for i, c := range record.Columns {
			row = append(row, tagColumn{kind: textValue}.cell(c.JSON(&g.Details), len(fields)+len(tags.list)+i))
		}
		if tags.hasMap {
			row = appendMap(row, rare, len(fields)+len(tags.list)+len(record.Columns))
		}
		_, err := w.WriteRows([]parquet.Row{row})
		return err
	}, w.Close
}

// appendMap fills a column of keys, and the next with their values.
func appendMap(row parquet.Row, tags datasets.Tags, column int) parquet.Row {
	if len(tags) == 0 {
		return append(row, parquet.NullValue().Level(0, 0, column), parquet.NullValue().Level(0, 0, column+1))
	}
	for i, tag := range tags {
		row = append(row, textCell(exportedTagName(tag.Name)).Level(min(i, 1), 1, column))
	}
	for i, tag := range tags {
		row = append(row, textCell(tag.Value).Level(min(i, 1), 1, column+1))
	}
	return row
}

func textCell(text string) parquet.Value {
	return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(text, "\uFFFD")))
}

func (c tagColumn) cell(text string, column int) parquet.Value {
	x, _ := strconv.ParseFloat(text, 64)
	switch {
	case text == "":
		return parquet.NullValue().Level(0, 0, column)
	case c.kind == wholeValue:
		return parquet.Int64Value(int64(x)).Level(0, 1, column)
	case c.kind == realValue:
		return parquet.DoubleValue(x).Level(0, 1, column)
	}
	return textCell(text).Level(0, 1, column)
}

func appendCell(row parquet.Row, g *datasets.Game, f field, column int) parquet.Row {
	if text, ok := textOf(g, f); ok {
		return append(row, textCell(text).Level(0, 0, column))
	}
	if n, ok := numberOf(g, f); ok && (f == idField || f == pairField) {
		return append(row, parquet.Int64Value(n).Level(0, 0, column))
	} else if ok {
		return append(row, parquet.Int32Value(int32(n)).Level(0, 0, column))
	}
	if len(g.Moves) == 0 {
		return append(row, parquet.NullValue().Level(0, 0, column))
	}
	for ply, m := range g.Moves {
		v, defined := parquet.NullValue(), 1
		switch search := searchAt(g, ply); {
		case f == movesField:
			v = textCell(m.String())
		case f == nodesField:
			v = parquet.Int64Value(search.Nodes)
		case f == timesField:
			v = parquet.Int64Value(int64(search.Time))
		case search.Scored:
			v, defined = parquet.Int32Value(search.Score), 2
		}
		row = append(row, v.Level(min(ply, 1), defined, column))
	}
	return row
}
