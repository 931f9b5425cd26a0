package solver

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
	"alquerque/internal/outdir"
	"alquerque/internal/usercache"
	"alquerque/internal/version"
)

// A cache file is a line of text and then records, which are only ever appended.
// Each has a checksum, so a write that was cut off loses nothing else.
const (
	cacheHeader  = "alquerque-values %d quiet-limit %d\n"
	cacheVersion = 1
	recordSize   = 20
)

// cacheRecord is stored little-endian.
type cacheRecord struct {
	Board       uint64 // the key of the canonical position
	StepsLeft   uint8
	Value       Value
	TablePieces uint16 // of a search that failed
	Nodes       uint32 // that it was given
	Checksum    uint32 // CRC-32 of the rest
}

func (r cacheRecord) bytes() []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, r) // fails only for a type of no fixed size
	return binary.LittleEndian.AppendUint32(b[:recordSize-4], crc32.ChecksumIEEE(b[:recordSize-4]))
}

// knowledge is what is proved about a board. A win or a loss stays one with more
// steps left, and a draw with fewer.
type knowledge struct {
	decisive     Value
	decisiveFrom uint8
	drawnBelow   uint8
}

func (k knowledge) with(value Value, stepsLeft uint8) knowledge {
	if value == Draw {
		k.drawnBelow = max(k.drawnBelow, stepsLeft+1)
	} else if k.decisive == Unknown || stepsLeft < k.decisiveFrom {
		k.decisive, k.decisiveFrom = value, stepsLeft
	}
	return k
}

func (k knowledge) valueWith(stepsLeft int) Value {
	switch {
	case stepsLeft < int(k.drawnBelow):
		return Draw
	case stepsLeft >= int(k.decisiveFrom):
		return k.decisive
	}
	return Unknown
}

type attempt struct {
	board     uint64
	stepsLeft uint8
}

// Cache keeps proved values in a file, which several processes may share. It is
// safe for concurrent use. It serves one quiet limit, and ignores positions under
// another. A nil *Cache keeps nothing.
type Cache struct {
	limit    int // the quiet limit
	mu       sync.Mutex
	file     *os.File
	lock     *flock.Flock
	boards   map[uint64]knowledge
	failures map[attempt]cacheRecord
	unsaved  []byte
}

// OpenCache reads the cache at path, or starts one. An empty path means the file
// for these rules in the user's cache folder, or under $ALQUERQUE_CACHE if that is set.
func OpenCache(path string, rules game.Rules) (_ *Cache, err error) {
	if path == "" {
		if path, err = usercache.Path(fmt.Sprintf("values-%d.cache", rules.Limit())); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	c := &Cache{limit: rules.Limit(), file: file, boards: map[uint64]knowledge{}, failures: map[attempt]cacheRecord{}}
	c.lock = outdir.LockFile(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if err := c.locked(c.load); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return c, nil
}

// Path returns the name of the cache's file.
func (c *Cache) Path() string { return c.file.Name() }

func (c *Cache) serves(p game.Position) bool { return c != nil && p.Rules().Limit() == c.limit }

func (c *Cache) locked(do func() error) error {
	if err := c.lock.Lock(); err != nil {
		return err
	}
	return errors.Join(do(), c.lock.Unlock())
}

func (c *Cache) load() error {
	content := bufio.NewReader(c.file)
	header, err := content.ReadSlice('\n')
	if len(header) == 0 && err == io.EOF {
		_, err = fmt.Fprintf(c.file, cacheHeader, cacheVersion, c.limit)
		return err
	}
	var format, limit int
	switch n, _ := fmt.Sscanf(string(header), cacheHeader, &format, &limit); {
	case format > cacheVersion:
		return version.FormatTooNew(int64(format), cacheVersion)
	case n < 2 || err != nil:
		return errors.New("this is not a cache of values: choose another name")
	case limit != c.limit:
		return fmt.Errorf("the cache is for a quiet limit of %d, not %d: choose another name", limit, c.limit)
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
			var r cacheRecord
			skip, _ = binary.Decode(stored, binary.LittleEndian, &r) // the size is right
			c.learn(r)
		}
		_, _ = content.Discard(skip) // these bytes are buffered
	}
}

func (c *Cache) learn(r cacheRecord) {
	switch r.Value {
	case Loss, Draw, Win:
		c.boards[r.Board] = c.boards[r.Board].with(r.Value, r.StepsLeft)
	default:
		c.failures[attempt{r.Board, r.StepsLeft}] = r
	}
}

// lookUp returns the value of p, and whether a search with these tables and limits would add nothing.
func (c *Cache) lookUp(p game.Position, tablePieces int, limits Limits) (value Value, final bool) {
	if !c.serves(p) {
		return Unknown, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	board, left := p.Canonical().Key(), uint8(p.StepsLeft())
	if value := c.boards[board].valueWith(int(left)); value != Unknown {
		return value, true
	}
	failed := c.failures[attempt{board, left}]
	return Unknown, limits.Nodes > 0 && limits.Nodes <= int64(failed.Nodes) && tablePieces <= int(failed.TablePieces)
}

// add notes a proof, or a search that ran out of nodes, so that a resumed run repeats neither.
func (c *Cache) add(p game.Position, s Solution, tablePieces int, limits Limits) {
	if !c.serves(p) || s.Value == Unknown && s.Spent != OutOfNodes {
		return
	}
	r := cacheRecord{Board: p.Canonical().Key(), StepsLeft: uint8(p.StepsLeft()), Value: s.Value}
	if s.Value == Unknown {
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
