package gamefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"alquerque/internal/textfile"
)

// jsonSplitter finds the objects of JSON Lines. It also takes them from a list
// and over several lines, and picks up again after a broken one.
type jsonSplitter struct {
	source *source
	object []byte
	line   int // where the object began
	depth  int
}

func (s *source) readJSON(text *bufio.Reader) error {
	splitter := jsonSplitter{source: s}
	for number := 1; ; number++ {
		line, err := readLine(text)
		if err == io.EOF {
			return splitter.flush()
		} else if err != nil {
			return s.at(number, err)
		}
		if strings.HasPrefix(line, "{") {
			if err := splitter.flush(); err != nil {
				return err
			}
		}
		if err := splitter.scan(line, number); err != nil {
			return err
		}
	}
}

func (j *jsonSplitter) scan(line string, number int) error {
	for {
		if j.depth == 0 {
			line = strings.TrimLeft(line, " \t[],\u00a0")
			if line == "" || textfile.IsRemark(line) {
				return nil
			}
			j.line = number
			if line[0] != '{' {
				d := j.source.newDraft(number)
				d.fail(number, fmt.Errorf("%.40q is not a JSON object", line))
				return j.source.emit(d)
			}
		}
		end := j.advance(line)
		j.object, line = append(append(j.object, line[:end]...), '\n'), line[end:]
		switch {
		case j.depth > maxNesting:
			return j.source.at(number, errTooDeep)
		case len(j.object) > maxGameBytes:
			return j.source.at(j.line, errTooLarge)
		case j.depth > 0:
			return nil
		}
		if err := j.flush(); err != nil {
			return err
		}
	}
}

// advance returns how much of line belongs to the object.
func (j *jsonSplitter) advance(line string) int {
	for i, quoted := 0, false; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{', c == '[':
			j.depth++
			if j.depth > maxNesting {
				return i
			}
		case c == '}', c == ']':
			j.depth--
			if j.depth == 0 {
				return i + 1
			}
		}
	}
	return len(line)
}

func (j *jsonSplitter) flush() error {
	if len(j.object) == 0 {
		return nil
	}
	d := j.source.newDraft(j.line)
	if err := readObject(d, j.object); err != nil {
		d.fail(j.line, fmt.Errorf("not valid JSON: %w", err))
	}
	j.object, j.depth = j.object[:0], 0
	return j.source.emit(d)
}

// textOrNaN finds what Python writes for a missing number, and the texts in which not to look.
var textOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN`)

// readObject goes through the keys in turn, to notice one that is repeated.
func readObject(d *draft, object []byte) error {
	if bytes.Contains(object, []byte("NaN")) {
		object = textOrNaN.ReplaceAllFunc(object, func(found []byte) []byte {
			if found[0] == '"' {
				return found
			}
			return []byte("null")
		})
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return err
		}
		name, _ := key.(string)
		if f := fieldNamed(name); f != unknownField {
			setValue(d, f, value)
		} else {
			setTag(d, name, value)
		}
	}
	if _, err := decoder.Token(); err != nil {
		return io.ErrUnexpectedEOF
	}
	playJSONMoves(d)
	return nil
}

func setValue(d *draft, f field, value json.RawMessage) {
	text := string(value)
	isList := f == movesField || f == scoresField || f == nodesField || f == timesField
	switch {
	case text == "null":
		return
	case f == movesField:
	case value[0] == '"':
		_ = json.Unmarshal(value, &text) // The decoder has checked it.
	case !isList && f != idField && (value[0] == '{' || value[0] == '['):
		d.fail(d.line, fmt.Errorf("%v must be text or a number, not a list or an object", f))
	}
	d.set(f, text, d.line)
}

// setTag keeps a list or an object as its JSON, but takes an object named "tags" apart.
func setTag(d *draft, name string, value json.RawMessage) {
	var text string
	var inner map[string]json.RawMessage
	var compact bytes.Buffer
	switch {
	case name == "tags" && json.Unmarshal(value, &inner) == nil:
		for _, name := range slices.Sorted(maps.Keys(inner)) {
			setTag(d, name, inner[name])
		}
	case json.Unmarshal(value, &text) == nil:
		d.addTag(name, text)
	case json.Compact(&compact, value) == nil:
		d.addTag(name, compact.String())
	}
}

func playJSONMoves(d *draft) {
	value := []byte(d.fields[movesField].text)
	var list []string
	var text string
	switch {
	case len(value) == 0:
		d.fail(d.line, errors.New(`the key "moves" is missing`))
	case json.Unmarshal(value, &list) == nil:
		for _, move := range list {
			d.play(tidyMove(move), d.line)
		}
	case json.Unmarshal(value, &text) == nil:
		playMovetext(d, text, d.line)
	default:
		d.fail(d.line, errors.New(`"moves" must be a list of texts, such as ["c2-c3", "c4xc2"], or one text`))
	}
}
