// Package gamesource loads the game or the positions that a command line names.
package gamesource

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/internal/fenfile"
	"alquerque/internal/textfile"
)

// Source names a game or a position, as a user gives it.
type Source struct {
	// Text is a FEN, moves, a FEN and moves, the path of a game file, a list of
	// positions or a dataset, or "-" for Input. Empty text is the start position.
	Text  string
	Input io.Reader
	gamefile.ReadOptions
	// Number chooses a game by its place, from 1, unless it is zero.
	Number int64
	// ID chooses a game by its id, unless it is nil.
	ID *int64
}

// Load returns the game, which has no moves if the source is a position. Unless a
// game is chosen it is the first, and others says whether more follow.
func (s Source) Load() (found *datasets.Game, others bool, err error) {
	games, err := s.games()
	if err != nil {
		return nil, false, err
	}
	var count int64
	for g, err := range games {
		_, invalid := errors.AsType[*gamefile.InvalidGame](err)
		count++
		chosen := s.ID == nil && count == max(1, s.Number) || s.ID != nil && err == nil && g.ID == *s.ID
		switch {
		case found != nil:
			return found, true, nil
		case chosen && (err != nil || s.ID != nil || s.Number > 0), err != nil && !invalid:
			return g, false, err
		case chosen:
			found = g
		}
	}
	switch {
	case found != nil:
		return found, false, nil
	case s.ID != nil:
		return nil, false, fmt.Errorf("%.80s holds no valid game with the id %d", s.Text, *s.ID)
	}
	return nil, false, fmt.Errorf("%.80s has no game %d: it holds %d", s.Text, max(1, s.Number), count)
}

func (s Source) games() (iter.Seq2[*datasets.Game, error], error) {
	info, missing := os.Stat(s.Text)
	switch {
	case s.Text == "-":
		return gamefile.Read("standard input", s.Input, s.ReadOptions), nil
	case missing == nil && info.IsDir():
		d, err := datasets.Open(s.Text)
		if err != nil {
			return nil, err
		}
		return d.Games(), nil
	case missing == nil, looksLikePath(s.Text):
		return s.fileGames, nil
	}
	start := s.Rules.Start()
	if s.Text != "" {
		var err error
		if start, err = s.Rules.ParseFEN(s.Text); err != nil && strings.Contains(s.Text, "/") && !strings.ContainsAny(s.Text, "-xX:") {
			return nil, err
		} else if err != nil {
			return gamefile.Read("the command line", strings.NewReader(s.Text), s.ReadOptions), nil
		}
	}
	return func(yield func(*datasets.Game, error) bool) { yield(&datasets.Game{Start: start}, nil) }, nil
}

// fileGames reads a game file or, if the file is none, a list of positions.
func (s Source) fileGames(yield func(*datasets.Game, error) bool) {
	first := true
	for g, err := range gamefile.ReadFile(s.Text, s.ReadOptions) {
		_, invalid := errors.AsType[*gamefile.InvalidGame](err)
		if first && err != nil && !invalid && s.listedPositions(yield) {
			return
		}
		if !yield(g, err) {
			return
		}
		first = false
	}
}

// listedPositions reports whether the file is a list of positions, and if so yields them.
func (s Source) listedPositions(yield func(*datasets.Game, error) bool) bool {
	text, err := textfile.Open(s.Text)
	if err != nil {
		return false
	}
	defer text.Close()
	list, _, err := fenfile.Positions(s.Text, text, s.Rules)
	for i, p := range list {
		if !yield(&datasets.Game{ID: int64(i), Start: p}, nil) {
			break
		}
	}
	return err == nil
}

// looksLikePath reports whether a text is better taken for a missing file than
// for a faulty FEN or move.
func looksLikePath(text string) bool {
	extension := strings.ToLower(filepath.Ext(text))
	if len(extension) > 2 && strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz") == "" {
		return true
	}
	return !strings.ContainsAny(text, " \n") && strings.Trim(strings.ToLower(text), "abcdewx:-./0123456789") != ""
}
