package gamefile

import (
	"context"
	"io"
	"iter"

	"alquerque/datasets"
)

// ExportGames spares a test the storing of its games. CSV and Parquet get no tags.
func ExportGames(ctx context.Context, w io.Writer, games iter.Seq2[*datasets.Game, error], options ExportOptions) error {
	return export(ctx, w, games, options, newTagColumns(nil))
}
