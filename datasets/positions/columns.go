package positions

import (
	"github.com/parquet-go/parquet-go"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

// kind is what a column holds.
type kind int

const (
	wholeKind kind = iota
	numberKind
	flagKind
	// wordKind is our own notation, which no format has to escape.
	wordKind
	// nameKind is a user's text.
	nameKind
)

// column describes a column to every format. Parquet's values serve as the cells.
type column struct {
	name string
	kind kind
	// optional says that a cell may be null, and varied that cells seldom repeat.
	optional, varied bool
	cell             func(*cursor) parquet.Value
	// list, in place of cell, appends the values of a list. A list without any is null.
	list func(*cursor, []parquet.Value) []parquet.Value
}

// cursor is the row that is being written.
type cursor struct {
	Row
	features []float64
	legal    []game.Move
	// text holds the words of the cells, until a format has used them.
	text []byte
}

func (c *cursor) words(text string) parquet.Value {
	return c.appended(append(c.text, text...), nil)
}

func (c *cursor) appended(text []byte, _ error) parquet.Value {
	cell := parquet.ByteArrayValue(text[len(c.text):])
	c.text = text
	return cell
}

func (c *cursor) fen(p game.Position) parquet.Value { return c.appended(p.AppendText(c.text)) }

func (c *cursor) score(proven bool) parquet.Value {
	if score, scored := c.Score(); scored && score.Decisive() == proven {
		return parquet.Int64Value(int64(score))
	}
	return parquet.NullValue()
}

func (c *cursor) result() parquet.Value {
	if result, finished := c.Result(); finished {
		return parquet.DoubleValue(result)
	}
	return parquet.NullValue()
}

func (c *cursor) value() parquet.Value {
	if c.Value == solver.Unknown {
		return parquet.NullValue()
	}
	return c.words(c.Value.String())
}

func columnsOf(set datasets.Set, options WriteOptions) []column {
	columns := []column{
		{name: "game", kind: wholeKind, cell: func(c *cursor) parquet.Value { return parquet.Int64Value(c.Game.ID) }},
		{name: "ply", kind: wholeKind, cell: func(c *cursor) parquet.Value { return parquet.Int64Value(int64(c.Ply)) }},
		{name: "fen", kind: wordKind, varied: true, cell: func(c *cursor) parquet.Value { return c.fen(c.Position) }},
		{name: "move", kind: wordKind, cell: func(c *cursor) parquet.Value { return c.appended(c.Move().AppendText(c.text)) }},
		{name: "given", kind: flagKind, cell: func(c *cursor) parquet.Value { return parquet.BooleanValue(c.Given()) }},
		{name: "score", kind: wholeKind, optional: true, cell: func(c *cursor) parquet.Value { return c.score(false) }},
		{name: "result", kind: numberKind, optional: true, cell: (*cursor).result},
	}
	if options.Values != nil {
		columns = append(columns, column{name: "value", kind: wordKind, optional: true, cell: (*cursor).value})
	}
	columns = append(columns,
		column{name: "proven_score", kind: wholeKind, optional: true, cell: func(c *cursor) parquet.Value { return c.score(true) }},
		column{name: "player", kind: nameKind, cell: func(c *cursor) parquet.Value { return c.words(c.Player()) }})
	if len(set) > 1 {
		columns = append(columns, column{name: "dataset", kind: nameKind, cell: func(c *cursor) parquet.Value { return c.words(c.Dataset.Dir) }})
	}
	if options.HeldOut {
		columns = append(columns,
			column{name: "opening", kind: wordKind, cell: func(c *cursor) parquet.Value { return c.fen(c.Opening) }},
			column{name: "held_out", kind: flagKind, cell: func(c *cursor) parquet.Value { return parquet.BooleanValue(c.HeldOut()) }})
	}
	if options.Policy {
		columns = append(columns, policyColumns(options)...)
	}
	if options.Features {
		for i, f := range eval.Features() {
			columns = append(columns, column{name: f.String(), kind: numberKind, cell: func(c *cursor) parquet.Value { return parquet.DoubleValue(c.features[i]) }})
		}
	}
	return columns
}
