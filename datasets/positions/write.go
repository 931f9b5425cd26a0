package positions

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/solver"
)

// Format is a way to write rows.
type Format string

// The formats that [Write] knows.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
)

// FormatOf returns the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); f {
	case Parquet, CSV, JSONL:
		return f, nil
	case "ndjson":
		return JSONL, nil
	}
	return "", fmt.Errorf("%s: the name must end in .parquet, .csv or .jsonl, which says how to write it", path)
}

// WriteOptions says which rows and columns are written, and how.
type WriteOptions struct {
	Options
	// Format is JSONL if empty.
	Format Format
	// Features adds a column for each of [eval.Features].
	Features bool
	// HeldOut adds the columns opening and held_out.
	HeldOut bool
}

// Summary counts what was written.
type Summary struct {
	Rows int64 `json:"rows"`
	// Games have at least one row.
	Games int64 `json:"games"`
	// HeldOut rows are of the openings that fits hold out, and Valued ones have a true value.
	HeldOut int64 `json:"held_out_rows"`
	Valued  int64 `json:"valued_rows"`
	// Visited rows have visit counts, and Settled ones right moves. Both need [Options.Policy].
	Visited int64 `json:"rows_with_visits"`
	Settled int64 `json:"rows_with_right_moves"`
	// Columns are in the file's order.
	Columns []string `json:"columns"`
	// Warnings says whose scores were turned round.
	Warnings []string `json:"warnings,omitempty"`
}

// rowWriter is a format.
type rowWriter interface {
	write(*cursor) error
	close() error
}

// Write writes the [Rows] of some datasets as one table. The same games and options
// give the same bytes, unless proofs have a limit of time.
func Write(ctx context.Context, w io.Writer, set datasets.Set, options WriteOptions) (Summary, error) {
	if len(set) == 0 {
		return Summary{}, errors.New("no dataset is named")
	}
	var out rowWriter
	columns := columnsOf(set, options)
	switch options.Format {
	case Parquet:
		out = newParquetWriter(w, columns, set[0].Settings.Rules)
	case CSV:
		out = newCSVWriter(w, columns)
	case JSONL, "":
		out = newJSONWriter(w, columns)
	default:
		return Summary{}, fmt.Errorf("%q is not a format (accepted: parquet, csv, jsonl)", options.Format)
	}
	var summary Summary
	for _, c := range columns {
		summary.Columns = append(summary.Columns, c.name)
	}
	var at cursor
	for row, err := range Rows(ctx, set, options.Options) {
		if err != nil {
			return Summary{}, err
		}
		summary.add(row, row.Game != at.Game)
		if options.Policy {
			summary.addPolicy(row)
		}
		if row.Dataset != at.Dataset {
			summary.Warnings = append(summary.Warnings, row.reversed.Warnings(row.Dataset.Dir)...)
		}
		at.Row = row
		if options.Features {
			at.features = eval.AppendValues(at.features[:0], row.Position)
		}
		if err := out.write(&at); err != nil {
			return Summary{}, err
		}
	}
	return summary, out.close()
}

func (s *Summary) addPolicy(row Row) {
	if row.Visits() != nil {
		s.Visited++
	}
	if row.RightMoves != nil {
		s.Settled++
	}
}

func (s *Summary) add(row Row, opensGame bool) {
	s.Rows++
	if opensGame {
		s.Games++
	}
	if row.HeldOut() {
		s.HeldOut++
	}
	if row.Value != solver.Unknown {
		s.Valued++
	}
}
