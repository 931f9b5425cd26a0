package gamefile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// lineReader gives a text's lines, and a look at those that follow.
type lineReader struct {
	text  *bufio.Reader // nil if there is no more
	ahead []string
	// aheadBytes is the length of the lines in ahead.
	aheadBytes int
	// err is what comes after the lines in ahead.
	err error
}

// lookahead is how many lines are searched for the end of something that may be broken.
const lookahead = 1000

// peek returns the line that is n after the next.
func (r *lineReader) peek(n int) (string, bool) {
	for len(r.ahead) <= n && r.text != nil && r.err == nil && n < lookahead && r.aheadBytes < maxGameBytes {
		var line string
		if line, r.err = readLine(r.text); r.err == nil {
			r.ahead, r.aheadBytes = append(r.ahead, line), r.aheadBytes+len(line)
		}
	}
	if n < len(r.ahead) {
		return r.ahead[n], true
	}
	return "", false
}

func (r *lineReader) read() (string, error) {
	line, ok := r.peek(0)
	switch {
	case ok:
		r.ahead, r.aheadBytes = r.ahead[1:], r.aheadBytes-len(line)
		return line, nil
	case r.err != nil:
		return "", r.err
	}
	return "", io.EOF
}

// readLine returns a line without its end, and io.EOF after the last.
func readLine(text *bufio.Reader) (string, error) {
	var line []byte
	for {
		piece, err := text.ReadSlice('\n')
		if len(line)+len(piece) > maxGameBytes {
			return "", errTooLarge
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			line = append(line, piece...)
			continue
		}
		if line != nil {
			piece = append(line, piece...)
		}
		if err == io.EOF && len(piece) > 0 {
			err = nil
		}
		return string(bytes.TrimSuffix(piece, []byte("\n"))), err
	}
}
