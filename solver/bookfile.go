package solver

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"os"
	"sync"

	"alquerque/game"
	"alquerque/internal/version"
)

// A book file is a line of text, a stream of bits and a little-endian CRC-32 of both.
// It stores no positions: the reader walks the game breadth first, as the writer did,
// with one position for each set of mirror images and colour swaps. Each position of
// the opening takes two bits (1 a loss, 2 a draw, 3 a win). Each board of the strategy
// takes the quiet steps that must be left, in unary, and the place of its move among
// the legal ones, unless there is only one. strategy.go defines the order.
const (
	bookMagic   = "alquerque-book"
	bookLine    = bookMagic + " %d plies %d table-pieces %d boards %d start %q\n"
	bookVersion = 1
	valueBits   = 2

	maxBookBytes  = 1 << 20
	maxBookPlies  = 10
	maxBookBoards = 1 << 21
)

type bookHeader struct {
	start       game.Position
	plies       int
	tablePieces int
	boards      int // in the strategy
}

func (h bookHeader) file(stream []byte) []byte {
	content := append(fmt.Appendf(nil, bookLine, bookVersion, h.plies, h.tablePieces, h.boards, h.start.String()), stream...)
	return binary.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(content))
}

// OpenBook reads a file that [BuildBook] wrote. It refuses a damaged one, but only
// package verify tells whether its values are true.
func OpenBook(path string) (*Book, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxBookBytes+1))
	if err != nil {
		return nil, err
	}
	book, err := parseBook(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return book, nil
}

func parseBookHeader(content []byte) (h bookHeader, stream []byte, err error) {
	line, rest, _ := bytes.Cut(content, []byte("\n"))
	var format int
	var fen string
	_, err = fmt.Sscanf(string(line)+"\n", bookLine, &format, &h.plies, &h.tablePieces, &h.boards, &fen)
	switch end := len(content) - crc32.Size; {
	case format > bookVersion:
		return h, nil, version.FormatTooNew(int64(format), bookVersion)
	case err != nil:
		return h, nil, fmt.Errorf("this is not an opening book: one starts with \"%s %d\"", bookMagic, bookVersion)
	case len(content) > maxBookBytes || uint(h.plies) > maxBookPlies || uint(h.tablePieces) > MaxTablePieces || uint(h.boards) > maxBookBoards:
		return h, nil, fmt.Errorf("the book is too large (accepted: 1 MB, %d plies, %d boards)", maxBookPlies, maxBookBoards)
	case len(rest) < crc32.Size || crc32.ChecksumIEEE(content[:end]) != binary.LittleEndian.Uint32(content[end:]):
		return h, nil, errors.New("the book is damaged: its checksum is wrong")
	}
	h.start, err = game.Rules{}.ParseFEN(fen)
	return h, rest[:len(rest)-crc32.Size], err
}

func parseBook(content []byte) (*Book, error) {
	header, stream, err := parseBookHeader(content)
	if err != nil {
		return nil, err
	}
	if header.start != game.Start() && header.plies > maxOtherPlies {
		return nil, fmt.Errorf("the book is too large (accepted: %d plies from another start)", maxOtherPlies)
	}
	b, in := &Book{bookHeader: header, opening: map[uint64]knowledge{}}, &bitReader{data: stream}
	positions, _ := positionsWithin(b.start, b.plies)
	for _, p := range positions {
		value := Value(in.read(valueBits))
		if value == Unknown {
			return nil, errors.New("the book is damaged: it lacks values")
		}
		b.learn(p, value)
	}
	b.strategy = sync.OnceValue(func() strategy {
		s := make(strategy, b.boards)
		s.fill(b, in)
		return s
	})
	return b, nil
}

// maxOtherPlies is lower because only the start has so few positions near it.
const maxOtherPlies = 3

func (b *Book) learn(canonical game.Position, value Value) {
	b.opening[canonical.Key()] = b.opening[canonical.Key()].with(value, uint8(canonical.StepsLeft()))
}

// bitWriter packs numbers, the lowest bit first.
type bitWriter struct {
	data []byte
	size int
}

func (w *bitWriter) write(n, width int) {
	for i := range width {
		if w.size%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.size/8] |= byte(n>>i&1) << (w.size % 8)
		w.size++
	}
}

// writeSteps writes n-1 ones and a zero: most positions need few steps.
func (w *bitWriter) writeSteps(n int) {
	for range n - 1 {
		w.write(1, 1)
	}
	w.write(0, 1)
}

func moveBits(moves []game.Move) int { return bits.Len(uint(len(moves) - 1)) }

// bitReader reads what a bitWriter wrote. As a planner, it gives steps and moves
// that are in range whatever the data.
type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) read(width int) (n int) {
	for i := 0; i < width && !r.ended(); i++ {
		n |= int(r.data[r.at/8]>>(r.at%8)&1) << i
		r.at++
	}
	return n
}

func (r *bitReader) ended() bool { return r.at >= 8*len(r.data) }

func (r *bitReader) steps(p game.Position, _ Value) int {
	if r.ended() {
		return 0
	}
	n := 1
	for r.read(1) == 1 {
		n++
	}
	return min(n, p.StepsLeft())
}

func (r *bitReader) move(_ game.Position, _ Value, moves []game.Move) int {
	return r.read(moveBits(moves)) % len(moves)
}
