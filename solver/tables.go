package solver

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"

	"alquerque/game"
)

// The sizes of a set of tables, in pieces of both sides together.
const (
	MinTablePieces     = 2
	DefaultTablePieces = 6
	MaxTablePieces     = 10
)

// Tables holds the value of every position up to a number of pieces, for every
// quiet count. The files are mapped into memory, so processes share them. All
// methods but Close are safe for concurrent use. A nil *Tables holds nothing.
type Tables struct {
	set    tableSet
	pieces int
	rules  game.Rules
	files  []mmap.MMap
}

// OpenTables opens the largest complete set of tables in dir. It reads each
// file once to check it, and refuses one that is missing, damaged or for other rules.
func OpenTables(dir string, rules game.Rules) (*Tables, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	pieces := completePieces(dir)
	if err := checkNoGap(dir, pieces); err != nil {
		return nil, err
	}
	if pieces < MinTablePieces {
		return nil, fmt.Errorf("%s holds no endgame tables: make them with \"alquerque tables build --tables %[1]s\"", dir)
	}
	t := newTables(rules, pieces)
	for _, m := range filesUpTo(pieces) {
		if err := t.mapFile(dir, m); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	return t, nil
}

func newTables(rules game.Rules, pieces int) *Tables {
	return &Tables{rules: game.Rules{QuietLimit: rules.Limit()}, pieces: pieces}
}

// completePieces returns the most pieces for which dir has every file.
func completePieces(dir string) int {
	for _, m := range filesUpTo(MaxTablePieces) {
		if !m.existsIn(dir) {
			return m.mover + m.other - 1
		}
	}
	return MaxTablePieces
}

// checkNoGap tells a lost file from an unfinished build, which lacks only files of the next size.
func checkNoGap(dir string, complete int) error {
	files := filesUpTo(MaxTablePieces)
	for _, m := range slices.Backward(files) {
		if pieces := m.mover + m.other; pieces > complete+1 && m.existsIn(dir) {
			lost := files[slices.IndexFunc(files, func(m material) bool { return !m.existsIn(dir) })]
			return fmt.Errorf("%s is missing: make it with \"alquerque tables build --pieces %d --tables %s\"", lost.path(dir), pieces, dir)
		}
	}
	return nil
}

func (m material) existsIn(dir string) bool {
	_, err := os.Stat(m.path(dir))
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// Pieces returns the most pieces, both sides' together, that t covers.
func (t *Tables) Pieces() int {
	if t == nil {
		return 0
	}
	return t.pieces
}

// Probe returns the value of p at its quiet count. For a win or a loss, steps
// says how many of the steps left it needs: 0 if the mover is blocked, 1 if the
// mover must capture, and one more for each quiet step before that, with the
// winner hurrying and the loser delaying. The value is Unknown if p has too many
// pieces or another quiet limit. Probe does not allocate.
func (t *Tables) Probe(p game.Position) (value Value, steps int) {
	if t == nil || p.PieceCount() > t.pieces || p.Rules() != t.rules || p.Other() == 0 {
		return Unknown, 0
	}
	return t.set.scoreOf(p).valueWith(p.StepsLeft())
}

// Close releases the files. Afterwards t holds nothing.
func (t *Tables) Close() (err error) {
	if t == nil {
		return nil
	}
	for _, content := range t.files {
		err = errors.Join(err, content.Unmap())
	}
	*t = Tables{}
	return err
}

// Census counts the values, at quiet count 0, of every placement of some pieces
// with Black to move. Mirror images count separately.
type Census struct {
	MoverPieces int   `json:"mover_pieces"`
	OtherPieces int   `json:"other_pieces"`
	Positions   int64 `json:"positions"`
	Wins        int64 `json:"wins"`
	Draws       int64 `json:"draws"`
	Losses      int64 `json:"losses"`
	MostSteps   int   `json:"most_steps_needed"`
}

// Census yields a row for each material, by total pieces and then the mover's.
// It visits every position.
func (t *Tables) Census() iter.Seq[Census] {
	return func(yield func(Census) bool) {
		for pieces := MinTablePieces; pieces <= t.Pieces(); pieces++ {
			for mover := 1; mover < pieces; mover++ {
				if !yield(t.censusOf(material{mover, pieces - mover})) {
					return
				}
			}
		}
	}
}

func (t *Tables) censusOf(m material) Census {
	var byScore [256]int64
	table := &t.set[m.mover][m.other]
	for _, moverRanks := range profiles[m.mover] {
		for _, otherRanks := range profiles[m.other] {
			s := table.sliceOf(moverRanks, otherRanks)
			s.each(moverRanks, otherRanks, func(index uint32, mover, other game.Points) {
				images := int64(2)
				if mover == mover.Mirror() && other == other.Mirror() {
					images = 1
				}
				byScore[table.scores[s.start+index]] += images
			})
		}
	}
	row := Census{MoverPieces: m.mover, OtherPieces: m.other}
	totals := [...]*int64{Loss: &row.Losses, Draw: &row.Draws, Win: &row.Wins}
	for entry, n := range byScore {
		if value, steps := score(entry).valueWith(t.rules.Limit()); n > 0 {
			*totals[value] += n
			row.Positions += n
			row.MostSteps = max(row.MostSteps, steps)
		}
	}
	return row
}
