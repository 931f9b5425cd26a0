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
	"strconv"
	"strings"

	"alquerque/datasets"
)

// Format is a way to write games.
type Format string

// The formats that [Export] writes.
const (
	JSONL Format = "jsonl"
	CSV   Format = "csv"
	PDN   Format = "pdn"
)

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f), nil }

// UnmarshalText reads a format's name, in any case.
func (f *Format) UnmarshalText(text []byte) error {
	switch name := Format(strings.ToLower(string(text))); name {
	case JSONL, CSV, PDN:
		*f = name
		return nil
	}
	return fmt.Errorf("%.40q is not a format (accepted: jsonl, csv, pdn)", text)
}

// ExportOptions says how games are written.
type ExportOptions struct {
	// Format is JSONL if empty.
	Format Format
	// Times includes the time of each move. Without them, equal games give equal text.
	Times bool
}

// Export writes games so that [Read] gives them back.
func Export(ctx context.Context, w io.Writer, games iter.Seq2[*datasets.Game, error], options ExportOptions) error {
	out := bufio.NewWriterSize(w, 1<<16)
	var write gameWriter
	switch options.Format {
	case JSONL, "":
		write = jsonWriter(out, options.Times)
	case CSV:
		write = csvWriter(out, options.Times)
	case PDN:
		write = searchedPDNWriter(out, options.Times)
	default:
		return fmt.Errorf("%q is not a format (accepted: jsonl, csv, pdn)", options.Format)
	}
	for g, err := range games {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = write(g)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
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

// appendJSON appends the value of a field that is a number or a list.
func appendJSON(b []byte, g *datasets.Game, f field) []byte {
	switch f {
	case idField:
		return strconv.AppendInt(b, g.ID, 10)
	case pairField:
		return strconv.AppendInt(b, g.Pair, 10)
	case openingField:
		return strconv.AppendInt(b, int64(g.OpeningPlies), 10)
	case limitField:
		return strconv.AppendInt(b, int64(g.Start.Rules().Limit()), 10)
	case versionField:
		return strconv.AppendInt(b, formatVersion, 10)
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
				quoted, _ := json.Marshal(text) // Any string can be written.
				line = append(line, quoted...)
			} else {
				line = appendJSON(line, g, f)
			}
			line = append(line, ',')
		}
		line = append(line[:len(line)-1], "}\n"...)
		_, err := out.Write(line)
		return err
	}
}

// csvWriter needs no flushing of its own, because csv.Writer adopts out as its buffer.
func csvWriter(out *bufio.Writer, times bool) gameWriter {
	var value []byte
	rows, fields := csv.NewWriter(out), exportedFields(times)
	cells := make([]string, len(fields))
	for i, f := range fields {
		cells[i] = f.String()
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
			cells[i] = guarded(text)
		}
		return rows.Write(cells)
	}
}

// plainList turns a JSON list of moves into moves with spaces between them.
var plainList = strings.NewReplacer("[", "", "]", "", `"`, "", ",", " ")
