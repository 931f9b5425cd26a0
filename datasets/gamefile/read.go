// Package gamefile reads and writes games as text: PDN, JSON Lines, CSV and plain
// move lists. Reading replays every move.
package gamefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/textfile"
)

const (
	// maxGameBytes bounds one game's text. Files may be of any size.
	maxGameBytes = 1 << 20
	// maxNesting bounds variations in PDN, and lists and objects in JSON.
	maxNesting = 64
	// headBytes is how much of a file decides its format.
	headBytes = 1 << 16
	// formatVersion is written with every game.
	formatVersion = 1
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
}

// InvalidGame is a game that cannot be read or breaks the rules. The games after
// it can still be read.
type InvalidGame struct {
	File string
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
		(&source{name: name, options: options, yield: yield}).read(textfile.NewReader(r))
	}
}

// source is a text being read, and where its games go.
type source struct {
	name    string
	options ReadOptions
	yield   func(*datasets.Game, error) bool
	numbers numbering
	games   int
	// admit, if set, may refuse a game that is valid in itself.
	admit func(*datasets.Game) error
}

func (s *source) readFile() {
	text, err := textfile.Open(s.name)
	if err != nil {
		s.yield(nil, err)
		return
	}
	defer text.Close()
	s.read(text)
}

func (s *source) read(text io.Reader) {
	err := s.options.Rules.Validate()
	if err == nil {
		err = s.parse(bufio.NewReaderSize(text, headBytes))
	}
	if err == nil && s.games == 0 {
		err = fmt.Errorf("%s holds no games in PDN, JSON Lines, CSV or as a list of moves", s.name)
	}
	if err != nil && !errors.Is(err, errStopped) {
		s.yield(nil, err)
	}
}

var (
	jsonStart = regexp.MustCompile(`^[\s\[]*\{\s*"[^"]*"\s*:`)
	tagLine   = regexp.MustCompile(`(?m)^\s*\[\s*\w+\s*"`)
	moveStart = regexp.MustCompile(`^[\s"]*(\d+\.\s*)?[a-eA-E][1-5][-xX:]`)
)

func (s *source) parse(text *bufio.Reader) error {
	head, err := text.Peek(headBytes)
	if err != nil && err != io.EOF {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	extension := strings.ToLower(filepath.Ext(s.name))
	tabular := extension == ".csv" || extension == ".tsv"
	header, found := findHeader(string(head))
	switch {
	case jsonStart.Match(head):
		return s.readJSON(text)
	case found && (tabular || header.knownColumns() > 1 && header.line < firstTagLine(head)):
		return s.readCSV(text, header)
	case extension == ".jsonl" || extension == ".ndjson" || extension == ".json":
		return s.readJSON(text)
	case tabular && len(bytes.TrimSpace(head)) > 0 && !moveStart.Match(head) && !tagLine.Match(head):
		return s.at(1, fmt.Errorf("none of the first %d lines is a header with a column named moves", headerLines))
	}
	return s.readPDN(text)
}

func firstTagLine(head []byte) int {
	if at := tagLine.FindIndex(head); at != nil {
		return textfile.LineAt(head, at[1])
	}
	return math.MaxInt
}

// at adds the file and line to an error that ends the reading.
func (s *source) at(line int, err error) error { return fmt.Errorf("%s:%d: %w", s.name, line, err) }

func (s *source) newDraft(line int) *draft { return &draft{options: s.options, line: line} }

// emit finishes a draft and hands over its game or its fault.
func (s *source) emit(d *draft) error {
	s.games++
	g := d.finish()
	if d.fault == nil && s.admit != nil {
		d.fail(d.line, s.admit(g))
	}
	var err error
	if d.fault != nil {
		g, err = nil, &InvalidGame{s.name, d.faultLine, s.games, d.fault}
	} else {
		s.numbers.assign(g)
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
