// Package textfile is the one place where users' text files are decoded. UTF-8,
// UTF-16 and Windows-1252, with or without a byte order mark and with any kind
// of line ending, all come out as UTF-8 with "\n".
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"alquerque/internal/atomicfile"
)

// Open opens a text file for streaming.
func Open(path string) (io.ReadCloser, error) {
	file, err := atomicfile.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{NewReader(file), file}, nil
}

// Read returns a whole text file, and refuses one of more than limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%s: the file is larger than the limit of %d KiB", path, limit>>10)
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, named(path, err)
	}
	if int64(len(text)) > limit {
		return nil, tooLarge
	}
	return text, nil
}

func named(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// NewReader decodes a stream. Reading fails if it is plainly not text.
func NewReader(r io.Reader) io.Reader {
	raw := bufio.NewReaderSize(r, 1<<16)
	head, err := raw.Peek(2)
	if err == io.EOF {
		raw.Reset(bytes.NewReader(bytes.Clone(head))) // a terminal reports its end only once
	}
	return transform.NewReader(raw, transform.Chain(unicode.BOMOverride(withoutMark(head)), &cleaner{}))
}

var errNotText = errors.New("this is not a text file that can be read: unpack an archive, save a workbook as CSV, and UTF-32 as UTF-8")

// withoutMark returns the decoder for a file with no byte order mark. Our formats
// start with ASCII, so a zero in the first two bytes means UTF-16.
func withoutMark(head []byte) transform.Transformer {
	switch bytes.IndexByte(head, 0) {
	case 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}

// EachLine calls do for every line that is not blank, and refuses one of more than
// limit bytes. It stops at the first error, and puts name and the line before it.
func EachLine(name string, text io.Reader, limit int, do func(number int, line string) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, limit)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := do(number, lines.Text()); err != nil {
			return fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than the limit of %d KiB", name, number, limit>>10)
	} else if err != nil {
		return named(name, err)
	}
	return nil
}

// IsRemark reports whether a line is a comment, or a fence left from Markdown.
func IsRemark(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

// cleaner unifies line endings, drops byte order marks (joined files have them
// in the middle) and the DOS end mark, and reads bytes that are not UTF-8 as
// Windows-1252. It refuses a zero byte near the start.
type cleaner struct{ started, afterReturn bool }

func (c *cleaner) Reset() { *c = cleaner{} }

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if !c.started && bytes.IndexByte(src[:min(len(src), 512)], 0) >= 0 {
		return 0, 0, errNotText
	}
	c.started = c.started || len(src) > 0
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		r, size := rune(src[read]), 1
		if r >= utf8.RuneSelf {
			if !atEOF && !utf8.FullRune(src[read:]) {
				return written, read, transform.ErrShortSrc
			}
			r, size = utf8.DecodeRune(src[read:])
			if size == 1 {
				r = charmap.Windows1252.DecodeByte(src[read])
			}
		}
		read += size
		skip := r == '\n' && c.afterReturn || r == '\ufeff' || r == 0x1a
		c.afterReturn = r == '\r'
		if c.afterReturn {
			r = '\n'
		}
		if !skip {
			written += utf8.EncodeRune(dst[written:], r)
		}
	}
	return written, read, nil
}
