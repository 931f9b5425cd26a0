package gamefile

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/internal/record"
)

// Format is a way to write games.
type Format string

// The formats that [ExportSet] writes.
const (
	JSONL   Format = "jsonl"
	CSV     Format = "csv"
	PDN     Format = "pdn"
	Parquet Format = "parquet"
)

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f), nil }

// UnmarshalText reads a format's name, in any case.
func (f *Format) UnmarshalText(text []byte) error {
	name := Format(strings.ToLower(string(text)))
	if !slices.Contains(formats, name) {
		return notAFormat(string(text))
	}
	*f = name
	return nil
}

var formats = []Format{JSONL, CSV, PDN, Parquet}

func notAFormat(name string) error {
	return fmt.Errorf("%.40q is not a format (accepted: jsonl, csv, pdn, parquet)", name)
}

// ExportOptions says how games are written.
type ExportOptions struct {
	// Format is JSONL if empty.
	Format Format
	// Times includes the time of each move. Without them, equal games give equal text.
	Times bool
}

// ExportSet writes games so that [Read] gives them back. Every tag has a column in CSV and
// Parquet. In Parquet, a tag that is always a number is a column of numbers, and of over 200
// tags those that fewer than one game in 20 has are in the map "tags" instead.
func ExportSet(ctx context.Context, w io.Writer, set datasets.Set, options ExportOptions) (err error) {
	var list []tagColumn
	for _, name := range set.TagNames() {
		list = append(list, tagColumn{name: name})
	}
	columns := newTagColumns(list)
	if options.Format == Parquet && list != nil {
		if columns, err = columns.typed(ctx, set); err != nil {
			return err
		}
	}
	return export(ctx, w, set.Games(), options, columns)
}

func export(ctx context.Context, w io.Writer, games iter.Seq2[*datasets.Game, error], options ExportOptions, tags tagColumns) error {
	if options.Format != "" && !slices.Contains(formats, options.Format) {
		return notAFormat(string(options.Format))
	}
	out := bufio.NewWriterSize(w, 1<<16)
	write, finish := options.writer(out, tags)
	for g, err := range games {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := write(g); err != nil {
			return err
		}
	}
	return cmp.Or(finish(), out.Flush())
}

func (o ExportOptions) writer(out *bufio.Writer, tags tagColumns) (write gameWriter, finish func() error) {
	switch o.Format {
	case CSV:
		return csvWriter(out, o.Times, tags), out.Flush
	case PDN:
		return searchedPDNWriter(out, o.Times), out.Flush
	case Parquet:
		return parquetWriter(out, o.Times, tags)
	}
	return jsonWriter(out, o.Times), out.Flush
}

type gameWriter func(*datasets.Game) error

func searchedPDNWriter(out io.Writer, times bool) gameWriter {
	var p pdnWriter
	return func(g *datasets.Game) error {
		p.text = p.text[:0]
		p.game(g, func(ply int) Annotation { return Annotation{Comment: searchComment(searchAt(g, ply), times)} })
		_, err := out.Write(p.text)
		return err
	}
}

func searchAt(g *datasets.Game, ply int) datasets.Search {
	if ply < len(g.Searches) {
		return g.Searches[ply]
	}
	return datasets.Search{}
}

// exportedFields returns the keys of JSON Lines and the columns of CSV.
func exportedFields(times bool) []field {
	fields := []field{idField, pairField, blackField, whiteField, startField, movesField, openingField, resultField, endingField, noteField, scoresField, nodesField}
	if times {
		fields = append(fields, timesField)
	}
	return append(fields, limitField, versionField)
}

// textOf returns a field that holds text, and reports whether f is one.
func textOf(g *datasets.Game, f field) (string, bool) {
	switch f {
	case blackField:
		return g.Black, true
	case whiteField:
		return g.White, true
	case startField:
		return g.Start.String(), true
	case resultField:
		return g.Result.String(), true
	case endingField:
		return string(g.Ending), true
	case noteField:
		return g.Note, true
	}
	return "", false
}

// numberOf returns a field that holds a number, and reports whether f is one.
func numberOf(g *datasets.Game, f field) (int64, bool) {
	switch f {
	case idField:
		return g.ID, true
	case pairField:
		return g.Pair, true
	case openingField:
		return int64(g.OpeningPlies), true
	case limitField:
		return int64(g.Start.Rules().Limit()), true
	case versionField:
		return formatVersion, true
	}
	return 0, false
}

// appendJSON appends the value of a field that is a number or a list.
func appendJSON(b []byte, g *datasets.Game, f field) []byte {
	if n, ok := numberOf(g, f); ok {
		return strconv.AppendInt(b, n, 10)
	}
	b = append(b, '[')
	for ply, m := range g.Moves {
		if ply > 0 {
			b = append(b, ',')
		}
		switch search := searchAt(g, ply); {
		case f == movesField:
			b, _ = m.AppendText(append(b, '"'))
			b = append(b, '"')
		case f == nodesField:
			b = strconv.AppendInt(b, search.Nodes, 10)
		case f == timesField:
			b = strconv.AppendInt(b, int64(search.Time), 10)
		case search.Scored:
			b = strconv.AppendInt(b, int64(search.Score), 10)
		default:
			b = append(b, "null"...)
		}
	}
	return append(b, ']')
}

func jsonWriter(out io.Writer, times bool) gameWriter {
	var line []byte
	fields := exportedFields(times)
	return func(g *datasets.Game) error {
		line = append(line[:0], '{')
		for _, f := range fields {
			line = append(append(append(line, '"'), f.String()...), `":`...)
			if text, ok := textOf(g, f); ok {
				line = appendQuoted(line, text)
			} else {
				line = appendJSON(line, g, f)
			}
			line = append(line, ',')
		}
		for _, c := range record.Columns {
			if text := c.JSON(&g.Details); text != "" {
				line = append(append(append(appendQuoted(line, c.Name), ':'), text...), ',')
			}
		}
		for _, tag := range g.Tags {
			line = append(appendQuoted(line, exportedTagName(tag.Name)), ':')
			if isNumber(tag.Value) || tag.Value == "true" || tag.Value == "false" {
				line = append(line, tag.Value...)
			} else {
				line = appendQuoted(line, tag.Value)
			}
			line = append(line, ',')
		}
		line = append(line[:len(line)-1], "}\n"...)
		_, err := out.Write(line)
		return err
	}
}

func appendQuoted(b []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // Any string can be written.
	return append(b, quoted...)
}

// csvWriter needs no flushing of its own, because csv.Writer adopts out as its buffer.
func csvWriter(out *bufio.Writer, times bool, tags tagColumns) gameWriter {
	var value []byte
	rows, fields := csv.NewWriter(out), exportedFields(times)
	cells := make([]string, len(fields))
	for i, f := range fields {
		cells[i] = f.String()
	}
	for _, tag := range tags.list {
		cells = append(cells, format.Guarded(exportedTagName(tag.name)))
	}
	for _, c := range record.Columns {
		cells = append(cells, c.Name)
	}
	_ = rows.Write(cells) // The header only fills the buffer.
	return func(g *datasets.Game) error {
		for i, f := range fields {
			text, ok := textOf(g, f)
			if !ok {
				value = appendJSON(value[:0], g, f)
				text = string(value)
			}
			if f == movesField {
				text = plainList.Replace(text)
			}
			cells[i] = format.Guarded(text)
		}
		clear(cells[len(fields):])
		for i, tag := range tags.of(g) {
			if !isNumber(tag.Value) {
				tag.Value = format.Guarded(tag.Value)
			}
			if i != inMap {
				cells[len(fields)+i] = tag.Value
			}
		}
		for i, c := range record.Columns {
			cells[len(fields)+len(tags.list)+i] = c.JSON(&g.Details)
		}
		return rows.Write(cells)
	}
}

// plainList turns a JSON list of moves into moves with spaces between them.
var plainList = strings.NewReplacer("[", "", "]", "", `"`, "", ",", " ")
