// Package runstore lets a run go on where it was stopped. A run's games follow from
// its settings, so it replays those that are stored, and plays and adds the rest.
package runstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"alquerque/datasets"
	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
)

// Store is a run's dataset. That of a run without a folder keeps nothing.
type Store struct {
	dir    string
	writer *datasets.Writer
	// next yields the stored games. It is nil until the first Replay.
	next func() (*datasets.Game, error, bool)
	stop func()
	// replayed is the id after that of the last game replayed.
	replayed int64
}

// With opens or creates the dataset in dir, calls run, and closes the dataset
// whatever run returns. Dir may be empty.
func With(dir string, settings datasets.Settings, run func(*Store) error) (err error) {
	s := &Store{dir: dir, stop: func() {}}
	if dir == "" {
		return run(s)
	}
	if s.writer, err = datasets.Append(dir, settings); err != nil {
		return err
	}
	defer func() {
		s.stop()
		// After a failed Add, Close returns the same error.
		if failure := s.writer.Close(); !errors.Is(err, failure) {
			err = errors.Join(err, failure)
		}
	}()
	return run(s)
}

// MakeRoom makes dir a dataset that a run with these settings can add to. If it holds
// another run of the same kind, it is first renamed, and MakeRoom returns the new name.
func MakeRoom(dir string, settings datasets.Settings) (movedTo string, err error) {
	open := func() error { return With(dir, settings, func(*Store) error { return nil }) }
	refusal := open()
	if refusal == nil {
		return "", nil
	}
	if stored, _ := Stored(dir); stored == nil || stored.Settings.Kind != settings.Kind {
		return "", refusal
	}
	lock, err := outdir.TryLock(dir) // it may have been refused because it is in use
	if err != nil {
		return "", err
	}
	lock.Close()
	for n := 1; err == nil; n++ {
		movedTo = fmt.Sprintf("%s.%d", filepath.Clean(dir), n)
		_, err = os.Lstat(movedTo)
	}
	if atomicfile.Rename(filepath.Clean(dir), movedTo) != nil {
		return "", refusal
	}
	return movedTo, open()
}

// Skip is for a run that needs only the number of stored games, in place of Replay.
// It records runGames as [datasets.Writer.Expect] does.
func (s *Store) Skip(runGames int64) (stored int64, err error) {
	if s.writer == nil {
		return 0, nil
	}
	return int64(s.writer.Len()), s.writer.Expect(runGames)
}

// Replay hands the next stored games to take, no more than limit, and returns how
// many there were. Call it before the first Add, and again as often as needed.
func (s *Store) Replay(ctx context.Context, limit int, take func(*datasets.Game) error) (games int, err error) {
	if s.writer == nil {
		return 0, nil
	}
	if s.next == nil {
		stored, err := datasets.Open(s.dir)
		if err != nil {
			return 0, err
		}
		s.next, s.stop = iter.Pull2(stored.Games())
	}
	for ; games < limit; games++ {
		g, err, ok := s.next()
		if err = cmp.Or(err, ctx.Err()); err != nil || !ok {
			return games, err
		}
		s.replayed = g.ID + 1
		if err := take(g); err != nil {
			return games, err
		}
	}
	return games, nil
}

// Replayed reports whether g came from Replay.
func (s *Store) Replayed(g *datasets.Game) bool { return g.ID < s.replayed }

// Add stores g unless it was replayed, so one function can take both kinds of game.
func (s *Store) Add(g *datasets.Game) error {
	if s.writer == nil || s.Replayed(g) {
		return nil
	}
	return s.writer.Write(g)
}

// AddBot lists one more bot in the dataset's settings, unless it is there.
func (s *Store) AddBot(b datasets.Bot) error {
	if s.writer == nil {
		return nil
	}
	return s.writer.AddBot(b)
}

// Stored returns the dataset in dir, or nil if there is none with games. Dir may be empty.
func Stored(dir string) (*datasets.Dataset, error) {
	if dir == "" {
		return nil, nil
	}
	d, err := datasets.Open(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && d.Len() == 0 {
		return nil, nil
	}
	return d, err
}
