package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"alquerque/datasets/gamefile"
	"alquerque/datasets/positions"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay"
)

// SelfPlay counts the results of the dataset in dir.
func SelfPlay(dir string, s selfplay.Summary) view.View {
	var table view.Table
	row := func(label string, n int64) {
		table.Add(label, fmt.Sprint(n), fmt.Sprintf("%.1f%%", 100*float64(n)/float64(max(1, s.Games))))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Wins)) {
		row(name+" wins", s.Wins[name])
	}
	row("draws", s.Draws)
	if s.Forfeits > 0 {
		row("of the wins, by forfeit", s.Forfeits)
	}
	return view.Of(s, view.Heading(fmt.Sprintf("%s: %d games, %d distinct, %.1f plies on average", dir, s.Games, s.Distinct, s.MeanPlies)), table)
}

// Merge says what the dataset in dir was joined from.
func Merge(dir string, games, shards int) view.View {
	return view.Of(struct {
		Games  int `json:"games"`
		Shards int `json:"shards"`
	}{games, shards}, view.Textf("%s: %s from %s", dir, format.Plural(games, "game"), format.Plural(shards, "shard")))
}

// Import counts the games imported into dir, and warns where the files were
// perhaps not read as the user meant.
func Import(dir string, r gamefile.Imported, options gamefile.ImportOptions) view.View {
	repeats := ""
	if r.Repeats > 0 {
		repeats = fmt.Sprintf(", %s of the same games left out", format.Plural(r.Repeats, "other record"))
	}
	v := view.Of(r, view.Textf("%s: %s (%d resigned, %d agreed, %d unfinished), %d skipped%s",
		dir, format.Plural(r.Games, "game"), r.Resigned, r.Agreed, r.Unfinished, r.Skipped, repeats))
	if r.WhiteFirst > 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("White moves first in %s, as the FEN says. In the standard game Black does.", format.Plural(r.WhiteFirst, "game")))
	}
	if r.WhiteNamedFirst > 0 && !options.WhiteFirst {
		v.Warnings = append(v.Warnings, fmt.Sprintf("White is named before Black in %s. The first move was read as Black's. "+
			"If White made it, the players are now swapped: import again with --white-first.", format.Plural(r.WhiteNamedFirst, "game")))
	}
	return v
}

// PositionRows describes the table of positions at path.
func PositionRows(path string, s positions.Summary, options positions.WriteOptions) view.View {
	warnings := s.Warnings
	blocks := []view.Block{view.Textf("Wrote %s from %s to %s.", format.Plural(s.Rows, "row"), format.Plural(s.Games, "game"), path)}
	if s.Rows < options.Sample {
		warnings = append(warnings, "Fewer rows pass the filters than --sample asks for, so all are written.")
	}
	if options.HeldOut {
		blocks = append(blocks, view.Textf("Held out: %s.", format.Plural(s.HeldOut, "row")))
		if s.HeldOut == 0 || s.HeldOut > s.Rows/2 {
			share := format.Percent(float64(s.HeldOut) / float64(s.Rows))
			warnings = append(warnings, share+" of the rows are held out, not a tenth: the games have too few different openings.")
		}
	}
	if options.Values != nil {
		blocks = append(blocks, view.Textf("With a true value: %s.", format.Plural(s.Valued, "row")))
	}
	if options.Policy {
		blocks = append(blocks, view.Textf("With visits: %s.", format.Plural(s.Visited, "row")))
		if options.Values != nil {
			blocks = append(blocks, view.Textf("With right moves: %s.", format.Plural(s.Settled, "row")))
		} else if s.Visited == 0 {
			warnings = append(warnings, "No row has visits to learn from. Play games with mcts, or add --values for the right moves.")
		}
	}
	v := view.Of(s, append(blocks, view.Text("Columns: "+strings.Join(s.Columns, ", ")))...)
	v.Warnings = warnings
	return v
}
