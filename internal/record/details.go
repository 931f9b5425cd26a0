package record

import (
	"fmt"

	"alquerque/game"
)

// Details holds the columns that only some games fill. Datasets, game files, the
// cluster and saved rooms carry every field of it without naming any.
//
// A new column is a slice at the end of the struct, and a higher [DetailsVersion]. It
// may hold numbers, strings, structs and further slices. A field of plain type string
// is free text, which anonymizing drops. A list of lists also needs the tag
// parquet-element:",list".
type Details struct {
	// Restarted lists the engines that were started again before the game.
	Restarted []Restart `json:"restarts,omitempty" parquet:"restarts,list"`
	// Visits is empty, or has a list for each move. That is empty too, unless a tree search chose
	// the move: then it has a count for each legal move, in the order of [game.Move.Compare].
	Visits [][]int32 `json:"visits,omitempty" parquet:"visits,list" parquet-element:",list"`
}

// DetailsVersion is the version of a dataset that has every column of [Details].
const DetailsVersion = 3

// Restart is an engine's failure between two games, as it is stored.
type Restart struct {
	Side   Colour      `json:"side" parquet:"side"`
	Ending game.Ending `json:"ending" parquet:"ending"`
	Note   string      `json:"note" parquet:"note"`
}

// Colour is a side by name, which is how a query wants it.
type Colour string

// Colours holds each side's name.
var Colours = [...]Colour{game.Black: "black", game.White: "white"}

// Check reports a value that no game can have.
func Check(d *Details) error {
	for _, r := range d.Restarted {
		if r.Side != Colours[game.Black] && r.Side != Colours[game.White] {
			return fmt.Errorf("the side of a restart is %.40q, not black or white", r.Side)
		}
	}
	return nil
}
