package solver

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/version"
)

// A table file is a header, the scores of its material, and then those of the
// colour swap if that differs. Numbers are little-endian.
type tableHeader struct {
	Magic        [16]byte
	Version      uint16
	QuietLimit   uint16
	Mover, Other uint16
	Entries      uint64
	Checksum     uint32 // CRC-32C of the header so far and the scores
}

const (
	tableMagic   = "alquerque table\n"
	tableVersion = 1
	headerSize   = 36
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (m material) path(dir string) string { return filepath.Join(dir, m.String()+".table") }

func headerFor(m material, limit int, scores []byte) tableHeader {
	h := tableHeader{[16]byte([]byte(tableMagic)), tableVersion, uint16(limit), uint16(m.mover), uint16(m.other), uint64(len(scores)), 0}
	h.Checksum = crc32.Update(crc32.Checksum(h.bytes()[:headerSize-4], castagnoli), castagnoli, scores)
	return h
}

func (h tableHeader) bytes() []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, h) // fails only for a type of no fixed size
	return b
}

func writeTable(dir string, m material, rules game.Rules, scores []byte) error {
	return atomicfile.WriteFrom(m.path(dir), func(w io.Writer) error {
		if _, err := w.Write(headerFor(m, rules.Limit(), scores).bytes()); err != nil {
			return err
		}
		_, err := w.Write(scores)
		return err
	})
}

// mapFile maps the file of m into memory, checks all of it, and adds it to t.
func (t *Tables) mapFile(dir string, m material) error {
	file, err := os.Open(m.path(dir))
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() < headerSize {
		return fmt.Errorf("%s: %w", m.path(dir), damaged("it has no header"))
	}
	content, err := mmap.Map(file, mmap.RDONLY, 0)
	if err == nil {
		t.files = append(t.files, content) // for Close, even if it is damaged
		err = checkTable(content, m, t.rules)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", m.path(dir), err)
	}
	t.set.install(m, content[headerSize:])
	return nil
}

func checkTable(content []byte, m material, rules game.Rules) error {
	var h tableHeader
	if _, err := binary.Decode(content, binary.LittleEndian, &h); err != nil {
		return damaged("it has no header")
	}
	scores := content[headerSize:]
	switch {
	case string(h.Magic[:]) != tableMagic:
		return damaged("it does not start like a table")
	case h.Version > tableVersion:
		return version.FormatTooNew(int64(h.Version), tableVersion)
	case int(h.Mover) != m.mover || int(h.Other) != m.other:
		return damaged(fmt.Sprintf("it holds %v", material{int(h.Mover), int(h.Other)}))
	case int64(len(scores)) != m.entries():
		return damaged(fmt.Sprintf("it has %d bytes, not %d", len(content), headerSize+m.entries()))
	case h != headerFor(m, int(h.QuietLimit), scores):
		return damaged("its checksum is wrong")
	case int(h.QuietLimit) != rules.Limit():
		return fmt.Errorf("the table is for a quiet limit of %d, not %d: keep each limit's tables in a folder of their own", h.QuietLimit, rules.Limit())
	}
	return nil
}

func damaged(cause string) error {
	return fmt.Errorf("the table is damaged (%s): delete it and run \"alquerque tables build\" again", cause)
}
