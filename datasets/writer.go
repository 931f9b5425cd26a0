package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"
)

const (
	// A part is full at this many games or plies, which bounds the memory of
	// readers and writers.
	partGames = 8192
	partPlies = 1 << 19
	// saveEvery is the most play that a crash can cost.
	saveEvery = 2 * time.Second
)

// Writer adds games to a dataset. It saves them in the background every two
// seconds, and is safe for concurrent use.
type Writer struct {
	mu     sync.Mutex
	tail   table // the last part
	index  int   // its number
	games  int
	closed bool

	// saving is held while folder and spare are in use. It is taken with mu held
	// and released by the goroutine that saves, so saves happen in order.
	saving sync.Mutex
	folder folder
	spare  table

	failure sync.Mutex
	err     error
	stop    chan struct{}
}

// Append opens the dataset in dir for writing, and creates it if dir is missing
// or empty. It refuses other settings than those of the games there, a damaged
// dataset, a folder that holds other things, and a second writer.
func Append(dir string, settings Settings) (*Writer, error) {
	if err := settings.Rules.Validate(); err != nil {
		return nil, err
	}
	settings.Rules.QuietLimit = settings.Rules.Limit()
	lock, err := claimFolder(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{folder: folder{dir: dir, lock: lock}, stop: make(chan struct{})}
	existing, err := w.folder.load(settings)
	if err == nil && existing.Len() > 0 {
		w.games, w.index = existing.Len(), len(existing.parts)-1
		w.tail, err = existing.parts[w.index].decode()
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	go w.saveRegularly()
	return w, nil
}

// Len returns the number of games in the dataset, those of earlier runs included.
func (w *Writer) Len() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.games
}

// holdManifest keeps writes and saves waiting until release is called.
func (w *Writer) holdManifest() (m *manifest, release func()) {
	w.mu.Lock()
	w.saving.Lock()
	return &w.folder.manifest, func() {
		w.saving.Unlock()
		w.mu.Unlock()
	}
}

// Expect records how many games all shards of the run will hold together, so that
// [Merge] can tell an unfinished one. It ignores a number that is already exceeded.
func (w *Writer) Expect(runGames int64) error {
	m, release := w.holdManifest()
	defer release()
	if err := w.failed(nil); err != nil || w.closed || m.Settings.Shard.Count == 0 || m.Settings.Shard.Len(runGames) < int64(w.games) {
		return err
	}
	m.RunGames = runGames
	return m.write(w.folder.dir)
}

// AddBot adds a bot to the end of the dataset's settings, unless they list it. From
// then on, [Append] needs the longer list.
func (w *Writer) AddBot(b Bot) error {
	m, release := w.holdManifest()
	defer release()
	switch err := w.failed(nil); {
	case err != nil || slices.Contains(m.Settings.Bots, b):
		return err
	case w.closed:
		return fs.ErrClosed
	}
	m.Settings.Bots = append(slices.Clip(m.Settings.Bots), b)
	return w.failed(m.write(w.folder.dir))
}

// Write adds a copy of g, whose ID must be larger than all before it. It does not
// replay the moves; see [Game.Check]. Once saving has failed, so does every Write.
func (w *Writer) Write(g *Game) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.checkNext(g); err != nil {
		return fmt.Errorf("%s: cannot store game %d: %w", w.folder.dir, g.ID, err)
	}
	if err := w.failed(nil); err != nil {
		return err
	}
	if w.startsPart(g) {
		w.saving.Lock()
		full, index := w.tail, w.index
		w.tail, w.spare, w.index = w.spare.emptied(), full, index+1
		go w.save(full, index)
	}
	w.tail.add(g)
	w.games++
	return nil
}

func (w *Writer) checkNext(g *Game) error {
	if err := g.checkShape(); err != nil {
		return err
	}
	switch limit, ids := w.folder.manifest.Settings.Rules.Limit(), w.tail.ids; {
	case w.closed:
		return fs.ErrClosed
	case len(ids) > 0 && g.ID <= ids[len(ids)-1]:
		return fmt.Errorf("ids must ascend, and the last was %d", ids[len(ids)-1])
	case g.Start.Rules().Limit() != limit:
		return fmt.Errorf("its quiet limit is %d, but the dataset's is %d", g.Start.Rules().Limit(), limit)
	}
	return nil
}

// startsPart depends on the games alone, so a resumed run has the same parts as
// an unbroken one.
func (w *Writer) startsPart(g *Game) bool {
	n := w.tail.len()
	if n < partGames && len(w.tail.moves) < partPlies {
		return false
	}
	completesPair := g.Pair == w.tail.pairs[n-1] && (n == 1 || g.Pair != w.tail.pairs[n-2])
	return !completesPair
}

// save stores a part and releases w.saving.
func (w *Writer) save(t table, index int) error {
	defer w.saving.Unlock()
	if err := w.failed(nil); err != nil {
		return err
	}
	return w.failed(w.folder.store(&t, index))
}

// failed notes err, and returns the first error noted.
func (w *Writer) failed(err error) error {
	w.failure.Lock()
	defer w.failure.Unlock()
	if w.err == nil {
		w.err = err
	}
	return w.err
}

func (w *Writer) saveRegularly() {
	ticks := time.Tick(saveEvery)
	for {
		select {
		case <-ticks:
			_ = w.Flush() // The next Write or Close reports it.
		case <-w.stop:
			return
		}
	}
}

// Flush returns when every game written so far is on disk.
func (w *Writer) Flush() error {
	w.mu.Lock()
	w.saving.Lock()
	tail, index := w.tail, w.index
	w.mu.Unlock()
	return w.save(tail, index)
}

// Close saves the last games and frees the dataset for another writer. Calling
// it again returns the same error.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return w.failed(nil)
	}
	w.closed = true
	close(w.stop)
	w.saving.Lock()
	defer w.saving.Unlock()
	if w.failed(nil) == nil && w.failed(w.folder.store(&w.tail, w.index)) == nil {
		w.failed(w.folder.manifest.write(w.folder.dir))
	}
	return w.failed(w.folder.lock.Close())
}
