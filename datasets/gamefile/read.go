// Package gamefile reads and writes games as PDN, JSON Lines, CSV, Parquet and plain
// move lists. Reading replays every move.
package gamefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/tablefile"
)

const (
	// maxGameBytes bounds one game's text. Files may be of any size.
	maxGameBytes = 1 << 20
	// maxNesting bounds variations in PDN, and lists and objects in JSON.
	maxNesting = 64
	// headBytes is how much of a file decides its format.
	headBytes = 1 << 16
	// maxPreambleBytes bounds the text before the first sign of a game.
	maxPreambleBytes = 16 << 20
	// formatVersion is written with every game. quietVersion takes its place in PDN
	// with a StartQuietCount tag, which a reader of the first version would pass over.
	formatVersion, quietVersion = 1, 2
)

var (
	errTooLarge = fmt.Errorf("a game is longer than the limit of %d MiB", maxGameBytes>>20)
	errTooDeep  = fmt.Errorf("the nesting is deeper than the limit of %d levels", maxNesting)
	errStopped  = errors.New("the caller wants no more games")
)

// ReadOptions supplies what a file may not state.
type ReadOptions struct {
	// Rules apply to games that do not state their quiet limit.
	Rules game.Rules
	// WhiteScoreFirst reads "1-0" as a win for White. Otherwise the first score is
	// that of Black, who moves first.
	WhiteScoreFirst bool
	// WhiteFirst is for files in which White starts on ranks 1 and 2 and moves first.
	// That player becomes Black: in names, results, positions and tags such as WhiteElo.
	// The first score is that player's, with or without WhiteScoreFirst.
	WhiteFirst bool
	// Mirrored is for files in which the first player starts with a3 and b3 instead of
	// d3 and e3. Left and right are swapped in their games.
	Mirrored bool
	// OnAnnotations, if set, is given the annotations of a PDN game just before the game is yielded.
	OnAnnotations func([]Annotation)
}

// InvalidGame is a game that cannot be read or breaks the rules. The games after
// it can still be read.
type InvalidGame struct {
	File string
	// Line is the row, in a Parquet file.
	Line int
	// Number counts the file's games from 1.
	Number int
	Cause  error
}

func (e *InvalidGame) Error() string {
	return fmt.Sprintf("%s:%d: game %d: %v", e.File, e.Line, e.Number, e.Cause)
}

func (e *InvalidGame) Unwrap() error { return e.Cause }

// ReadFile is [Read] for the file at path.
func ReadFile(path string, options ReadOptions) iter.Seq2[*datasets.Game, error] {
	return func(yield func(*datasets.Game, error) bool) {
		(&source{name: path, options: options, yield: yield}).readFile()
	}
}

// Read yields the games of a text in any of the formats and common encodings,
// which it tells by the content and by name. The sequence goes on after an
// [*InvalidGame], and ends after any other error. A text without games is an error.
// A game keeps the id and pair that the text states if they are higher than those
// before it, and otherwise gets the next free ones.
func Read(name string, r io.Reader, options ReadOptions) iter.Seq2[*datasets.Game, error] {
	return func(yield func(*datasets.Game, error) bool) {
		(&source{name: name, options: options, yield: yield}).read(r)
	}
}

// source is a text being read, and where its games go.
type source struct {
	name    string
	options ReadOptions
	yield   func(*datasets.Game, error) bool
	numbers numbering
	games   int
	// mayBeEmpty lets a table have no rows.
	mayBeEmpty, isTable bool
	partition           []tablefile.Constant
	// admit, if set, may refuse a game that is valid in itself.
	admit func(*draft, *datasets.Game) error
}

func (s *source) readFile() {
	file, err := os.Open(s.name)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		s.yield(nil, fmt.Errorf("%s: %w", s.name, cause.Err))
		return
	}
	defer file.Close()
	s.partition = tablefile.Partition(s.name)
	s.read(file)
}

func (s *source) read(r io.Reader) {
	err := s.options.Rules.Validate()
	if err == nil {
		err = s.readAny(r)
	}
	if err == nil && s.games == 0 && !(s.mayBeEmpty && s.isTable) {
		err = fmt.Errorf("%s holds no games in PDN, JSON Lines, CSV, Parquet or as a list of moves", s.name)
	}
	if err != nil && !errors.Is(err, errStopped) {
		s.yield(nil, err)
	}
}

// at adds the file and line to an error that ends the reading.
func (s *source) at(line int, err error) error { return fmt.Errorf("%s:%d: %w", s.name, line, err) }

func (s *source) newDraft(line int) *draft {
	return &draft{options: s.options, line: line, partition: s.partition}
}

// emit finishes a draft and hands over its game or its fault.
func (s *source) emit(d *draft) error {
	s.games++
	g := d.finish()
	if d.fault == nil && s.admit != nil {
		d.fail(d.line, s.admit(d, g))
	}
	var err error
	if d.fault != nil {
		g, err = nil, &InvalidGame{s.name, d.faultLine, s.games, d.fault}
	} else {
		statedID := g.ID
		s.numbers.assign(g)
		if g.ID != statedID && !d.isExported() {
			d.keepAsTag(idField)
		}
		g.Tags = d.finishTags()
	}
	if !s.yield(g, err) {
		return errStopped
	}
	return nil
}

// unnumbered is the id or pair of a game that states none.
const unnumbered = -1

// numbering makes ids and pairs ascend, and keeps those that do.
type numbering struct {
	nextID, nextPair int64
	// single is the stated pair of the last game, if it waits for its partner.
	single  int64
	waiting bool
}

func (n *numbering) assign(g *datasets.Game) {
	g.ID = max(g.ID, n.nextID)
	n.nextID = g.ID + 1
	if n.waiting && g.Pair == n.single {
		g.Pair, n.waiting = n.nextPair-1, false
		return
	}
	n.single, n.waiting = g.Pair, g.Pair != unnumbered
	g.Pair = max(g.Pair, n.nextPair)
	n.nextPair = g.Pair + 1
}
