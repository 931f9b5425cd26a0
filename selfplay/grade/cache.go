package grade

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"alquerque/game"
	"alquerque/internal/usercache"
	"alquerque/internal/version"
	"alquerque/solver"
)

// A cache file is a line of text and then records, which are only ever appended.
// Each has a checksum, so a write that was cut off loses nothing else.
const (
	cacheHeader  = "alquerque-values %d quiet-limit %d\n"
	cacheVersion = 1
	recordSize   = 20
)

// record is stored little-endian.
type record struct {
	Board       uint64 // the key of the canonical position
	StepsLeft   uint8
	Value       solver.Value
	TablePieces uint16 // of a search that failed
	Nodes       uint32 // that it was given
	Checksum    uint32 // CRC-32 of the rest
}

func (r record) bytes() []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, r) // fails only for a type of no fixed size
	return binary.LittleEndian.AppendUint32(b[:recordSize-4], crc32.ChecksumIEEE(b[:recordSize-4]))
}

// knowledge is what is proved about a board. A win or a loss stays one with more
// steps left, and a draw with fewer.
type knowledge struct {
	decisive     solver.Value
	decisiveFrom uint8
	drawnBelow   uint8
}

type attempt struct {
	board     uint64
	stepsLeft uint8
}

// Cache keeps proved values in a file, which several processes may share. It is
// safe for concurrent use. A nil *Cache keeps nothing.
type Cache struct {
	mu       sync.Mutex
	file     *os.File
	lock     *flock.Flock
	boards   map[uint64]knowledge
	failures map[attempt]record
	unsaved  []byte
}

// DefaultCachePath returns the file for these rules in the user's cache.
func DefaultCachePath(rules game.Rules) (string, error) {
	return usercache.Path(fmt.Sprintf("values-%d.cache", rules.Limit()))
}

// OpenCache reads the cache at path, or starts one.
func OpenCache(path string, rules game.Rules) (*Cache, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	c := &Cache{file: file, boards: map[uint64]knowledge{}, failures: map[attempt]record{}}
	c.lock = flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if err := c.locked(func() error { return c.load(rules) }); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return c, nil
}

func (c *Cache) locked(do func() error) error {
	if err := c.lock.Lock(); err != nil {
		return err
	}
	return errors.Join(do(), c.lock.Unlock())
}

func (c *Cache) load(rules game.Rules) error {
	content := bufio.NewReader(c.file)
	header, err := content.ReadSlice('\n')
	if len(header) == 0 && err == io.EOF {
		_, err = fmt.Fprintf(c.file, cacheHeader, cacheVersion, rules.Limit())
		return err
	}
	var format, limit int
	switch n, _ := fmt.Sscanf(string(header), cacheHeader, &format, &limit); {
	case format > cacheVersion:
		return version.FormatTooNew(int64(format), cacheVersion)
	case n < 2 || err != nil:
		return errors.New("this is not a cache of values: choose another name")
	case limit != rules.Limit():
		return fmt.Errorf("the cache is for a quiet limit of %d, not %d: choose another name", limit, rules.Limit())
	}
	for {
		stored, err := content.Peek(recordSize)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		skip := 1 // past damage, until records line up again
		if crc32.ChecksumIEEE(stored[:recordSize-4]) == binary.LittleEndian.Uint32(stored[recordSize-4:]) {
			var r record
			skip, _ = binary.Decode(stored, binary.LittleEndian, &r) // the size is right
			c.learn(r)
		}
		_, _ = content.Discard(skip) // these bytes are buffered
	}
}

func (c *Cache) learn(r record) {
	k := c.boards[r.Board]
	switch r.Value {
	case solver.Draw:
		k.drawnBelow = max(k.drawnBelow, r.StepsLeft+1)
	case solver.Win, solver.Loss:
		if k.decisive == solver.Unknown || r.StepsLeft < k.decisiveFrom {
			k.decisive, k.decisiveFrom = r.Value, r.StepsLeft
		}
	default:
		c.failures[attempt{r.Board, r.StepsLeft}] = r
		return
	}
	c.boards[r.Board] = k
}

// lookUp returns the value of p, and whether a search with these means would add nothing.
func (c *Cache) lookUp(p game.Position, tablePieces int, limits solver.Limits) (value solver.Value, final bool) {
	if c == nil {
		return solver.Unknown, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	board, left := p.Canonical().Key(), uint8(p.StepsLeft())
	switch k := c.boards[board]; {
	case left < k.drawnBelow:
		return solver.Draw, true
	case k.decisive != solver.Unknown && left >= k.decisiveFrom:
		return k.decisive, true
	}
	failed := c.failures[attempt{board, left}]
	return solver.Unknown, limits.Nodes > 0 && limits.Nodes <= int64(failed.Nodes) && tablePieces <= int(failed.TablePieces)
}

// add notes a proof, or a search that ran out of nodes, so that a resumed run repeats neither.
func (c *Cache) add(p game.Position, s solver.Solution, tablePieces int, limits solver.Limits) {
	if c == nil || s.Value == solver.Unknown && s.Spent != solver.OutOfNodes {
		return
	}
	r := record{Board: p.Canonical().Key(), StepsLeft: uint8(p.StepsLeft()), Value: s.Value}
	if s.Value == solver.Unknown {
		r.TablePieces, r.Nodes = uint16(tablePieces), uint32(min(limits.Nodes, math.MaxUint32))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.learn(r)
	c.unsaved = append(c.unsaved, r.bytes()...)
}

func (c *Cache) save() error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unsaved) == 0 {
		return nil
	}
	return c.locked(func() error {
		if _, err := c.file.Seek(0, io.SeekEnd); err != nil {
			return err
		}
		_, err := c.file.Write(c.unsaved)
		c.unsaved = c.unsaved[:0]
		return err
	})
}

// Close saves what is new and closes the file.
func (c *Cache) Close() error {
	if c == nil {
		return nil
	}
	return errors.Join(c.save(), c.file.Close())
}
