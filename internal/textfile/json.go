package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"alquerque/internal/version"
)

// DecodeJSON reads a document in one of our versioned formats into v. The
// document must name the format, its version may be at most newest, and every
// key must be known. Errors start with name and, where known, the line.
func DecodeJSON[T any](name string, text []byte, format string, newest int, v *T) error {
	var header struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%s: the file is empty", name)
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return jsonError(name, text, err)
	}
	switch {
	case !strings.EqualFold(header.Format, format):
		return fmt.Errorf("%s: \"format\" is %.40q, not %q", name, header.Format, format)
	case header.Version < 1:
		return fmt.Errorf("%s: \"version\" is missing", name)
	case header.Version > newest:
		return fmt.Errorf("%s: %w", name, version.FormatTooNew(int64(header.Version), int64(newest)))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil && err != io.EOF {
		return jsonError(name, text, err)
	}
	return nil
}

func jsonError(name string, text []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not valid JSON: %w", name, LineAt(text, int(syntax.Offset)-1), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: a JSON %s does not fit %q", name, LineAt(text, int(mismatch.Offset)-1), mismatch.Value, mismatch.Field)
	}
	// The decoder gives no place for an unknown key, so look for the string that it quotes.
	tokens := json.NewDecoder(bytes.NewReader(text))
	for token, failure := tokens.Token(); failure == nil; token, failure = tokens.Token() {
		if key, ok := token.(string); ok && strings.HasSuffix(err.Error(), strconv.Quote(key)) {
			return fmt.Errorf("%s:%d: unknown key %.60q", name, LineAt(text, int(tokens.InputOffset())), key)
		}
	}
	return fmt.Errorf("%s: %w", name, err)
}

// LineAt returns the number, from 1, of the line that holds a byte offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, min(offset, len(text)))], []byte("\n"))
}
