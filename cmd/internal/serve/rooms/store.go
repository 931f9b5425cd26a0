package rooms

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"alquerque/datasets"
	"alquerque/internal/atomicfile"
)

// retryTime is how long a write that has failed waits for its next try.
const retryTime = time.Second

// store keeps a lobby on disk. A nil store keeps nothing.
//
// All rooms are in one file, and all changes made during one write share the next,
// so a busy server syncs no more often than the disk can. A finished game gets its
// id in that file first and leaves it once the dataset has it: wherever the
// process dies, the game is stored exactly once.
type store struct {
	lobby  *Lobby
	path   string
	writer *datasets.Writer

	// The lobby's lock guards these.
	bots     []datasets.Bot
	finished []finishedGame
	nextID   int64
	// saved is closed when the next write is over.
	saved chan struct{}

	wake chan struct{}
	// batches takes finished games to the dataset, whose slower writes no move waits for.
	batches                     chan []finishedGame
	done                        chan struct{}
	archived                    atomic.Int64
	saveFailing, archiveFailing atomic.Bool
}

func openStore(l *Lobby) (*store, error) {
	writer, err := openDataset(l.options)
	if err != nil {
		return nil, err
	}
	s := &store{
		lobby: l, path: filepath.Join(l.options.Dir, savedName), writer: writer, nextID: int64(writer.Len()),
		saved: make(chan struct{}), wake: make(chan struct{}, 1), batches: make(chan []finishedGame, 1), done: make(chan struct{}),
	}
	if err := s.load(); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	go s.saveOnRequest()
	go s.archiveOnRequest()
	return s, nil
}

func openDataset(options Options) (*datasets.Writer, error) {
	return datasets.Append(options.Dir, datasets.Settings{Kind: "serve", Rules: options.Rules})
}

func (s *store) load() error {
	l := s.lobby
	file, err := readSaved(s.path, l.options.Rules)
	if err != nil {
		return err
	}
	l.started, s.bots = file.Started, file.Bots
	for _, old := range file.Bots {
		if now, ok := l.bots.named[old.Name]; ok && now != old {
			return fmt.Errorf("%s holds games of a bot named %q with other settings, weights or files (%s): give this one another name with name=TEXT, or use another folder",
				l.options.Dir, old.Name, old.Spec)
		}
	}
	for i, saved := range file.Rooms {
		if l.rooms[saved.ID] != nil {
			return fmt.Errorf("%s is damaged: room %d has the id of an earlier one", s.path, i+1)
		}
		if l.rooms[saved.ID], err = saved.restore(l.options.Rules); err != nil {
			return fmt.Errorf("%s is damaged: room %d: %w", s.path, i+1, err)
		}
	}
	missing := slices.DeleteFunc(file.Finished, func(f finishedGame) bool { return f.ID < s.nextID })
	for i := range missing {
		missing[i].ID = s.nextID
		s.nextID++
	}
	if err := s.archive(missing); err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return nil
}

// addBot notes that a named bot has a game in the folder. The zero Bot is none.
func (s *store) addBot(b datasets.Bot) {
	if s != nil && b != (datasets.Bot{}) && !slices.Contains(s.bots, b) {
		s.bots = append(s.bots, b)
	}
}

// finish takes a game for the dataset, and returns its id there.
func (s *store) finish(g *datasets.Game) (id int64) {
	if s == nil {
		return 0
	}
	id = s.nextID
	s.finished = append(s.finished, finishedGame{id, g.Black, g.White, saveGame(g)})
	s.nextID++
	return id
}

// request asks for a write, and returns a channel that is closed when it is over.
// The caller holds the lobby's lock.
func (s *store) request() <-chan struct{} {
	if s == nil {
		return nil
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return s.saved
}

func (s *store) failing() bool { return s != nil && (s.saveFailing.Load() || s.archiveFailing.Load()) }

func (s *store) saveOnRequest() {
	defer close(s.batches)
	for s.awaitWork() {
		finished, err := s.save()
		if err != nil || len(finished) == 0 {
			continue
		}
		// A batch that still waits is part of this one.
		select {
		case <-s.batches:
		default:
		}
		s.batches <- finished
	}
}

// awaitWork waits for a request, or for the time to repeat what has failed. It returns false once the store is closed.
func (s *store) awaitWork() bool {
	for ticks := time.Tick(retryTime); ; {
		select {
		case _, open := <-s.wake:
			return open
		case <-ticks:
			if s.failing() {
				return true
			}
		}
	}
}

// save writes the file, and returns the finished games in it.
func (s *store) save() ([]finishedGame, error) {
	file, saved, err := s.snapshot()
	defer close(saved)
	if err == nil {
		err = atomicfile.WriteFrom(s.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(file) })
	}
	s.report(&s.saveFailing, err, "games go on unsaved")
	return file.Finished, err
}

// report tells the visitors when a kind of write begins to fail or works again, and warns of the first.
func (s *store) report(failing *atomic.Bool, err error, consequence string) {
	if failing.Swap(err != nil) == (err != nil) {
		return
	}
	s.lobby.announceAll()
	if err != nil {
		s.lobby.options.Warn(fmt.Errorf("%s until this is fixed: %w", consequence, err))
	}
}

func (s *store) snapshot() (file savedFile[json.RawMessage], saved chan struct{}, err error) {
	l := s.lobby
	l.mu.Lock()
	defer l.mu.Unlock()
	saved, s.saved = s.saved, make(chan struct{})
	archived := s.archived.Load()
	s.finished = slices.DeleteFunc(s.finished, func(f finishedGame) bool { return f.ID < archived })
	file = savedFile[json.RawMessage]{
		Format: savedFormat, Version: savedVersion, QuietLimit: l.options.Rules.Limit(), Started: l.started,
		Bots: slices.Clone(s.bots), Rooms: make([]json.RawMessage, len(l.rooms)), Finished: slices.Clone(s.finished),
	}
	for i, id := range slices.Sorted(maps.Keys(l.rooms)) {
		if file.Rooms[i], err = l.rooms[id].encode(); err != nil {
			break
		}
	}
	return file, saved, err
}

func (s *store) archiveOnRequest() {
	defer close(s.done)
	for batch := range s.batches {
		var err error
		if s.archiveFailing.Load() {
			err = s.reopen()
		}
		if err == nil {
			err = s.archive(batch)
		}
		s.report(&s.archiveFailing, err, "finished games wait in "+s.path)
	}
}

// reopen replaces the writer, which stays broken after a failure.
func (s *store) reopen() error {
	_ = s.writer.Close() // it repeats that failure
	writer, err := openDataset(s.lobby.options)
	if err != nil {
		return err
	}
	// The ids of the games that wait would not fit such a dataset.
	if int64(writer.Len()) < s.archived.Load() || writer.Len() > s.writer.Len() {
		return errors.Join(fmt.Errorf("another program has changed the dataset in %s", s.lobby.options.Dir), writer.Close())
	}
	s.writer = writer
	return nil
}

// archive adds to the dataset those of the games that it lacks.
func (s *store) archive(batch []finishedGame) error {
	for _, finished := range batch {
		if finished.ID < int64(s.writer.Len()) {
			continue
		}
		g, err := finished.restore(s.lobby.options.Rules)
		if err != nil {
			return err
		}
		if err := s.writer.Write(g); err != nil {
			return err
		}
	}
	if err := s.writer.Flush(); err != nil {
		return err
	}
	s.archived.Store(int64(s.writer.Len()))
	return nil
}

// close must be called after the last change of the lobby.
func (s *store) close() error {
	if s == nil {
		return nil
	}
	s.lobby.mu.Lock()
	s.request()
	s.lobby.mu.Unlock()
	close(s.wake)
	<-s.done
	_, err := s.save()
	return errors.Join(err, s.writer.Close())
}
