//go:build !bundled

package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"alquerque/internal/textfile"
	"alquerque/internal/version"
)

const (
	maxSize     = 64 << 10
	maxBrackets = 256 // bounds the nesting too
)

// Read returns a file's settings in order. Its "version", 1 if it gives none,
// may be at most newest and is not among them.
func Read(path string, newest int) ([]Setting, error) {
	text, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, newest)
}

// Encode returns values as TOML, with the keys sorted.
func Encode(values map[string]any) ([]byte, error) { return toml.Marshal(values) }

// Parse is Read for text in memory.
func Parse(name string, text []byte, newest int) ([]Setting, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("%s: the file has more than the limit of %d brackets", name, maxBrackets)
	}
	var header struct{ Version any }
	if err := toml.Unmarshal(text, &header); err != nil {
		return nil, explain(name, text, err)
	}
	r := reader{name: name, text: text, versionWhere: name}
	r.parser.Reset(text)
	table := ""
	for r.parser.NextExpression() {
		if node := r.parser.Expression(); node.Kind == unstable.KeyValue {
			r.addPair(table, node)
		} else {
			table, _ = r.keyOf("", node)
		}
	}
	switch given, whole := header.Version.(int64); {
	case !whole && header.Version != nil:
		return nil, fmt.Errorf("%s: not valid TOML: the version must be a whole number, without quotes", r.versionWhere)
	case given > int64(newest):
		return nil, fmt.Errorf("%s: %w", name, version.FormatTooNew(given, int64(newest)))
	}
	return r.settings, r.err
}

const pathAdvice = `write a Windows path in single quotes, as in 'C:\bots', or with /`

// explain adds the line, and advice on the common mistakes that the line shows.
func explain(name string, text []byte, err error) error {
	decoding, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: not valid TOML (%w)", name, err)
	}
	line, _ := decoding.Position()
	lines := strings.Split(string(text), "\n")
	advice := ""
	switch bad := lines[max(0, min(line, len(lines))-1)]; {
	case strings.Contains(bad, "\u00a0"):
		advice = ": the line has a no-break space; type a plain one"
	case strings.ContainsAny(bad, "“”‘’"):
		advice = ": use straight quotes"
	case strings.Contains(bad, `\`):
		advice = ": " + pathAdvice
	case strings.Contains(bad, "=") && !strings.ContainsAny(bad, `"'`):
		advice = ": text and times go in quotes, and numbers take a decimal point"
	}
	return fmt.Errorf("%s:%d: not valid TOML%s (%w)", name, line, advice, err)
}

type reader struct {
	name     string
	text     []byte
	parser   unstable.Parser
	settings []Setting

	versionWhere string
	err          error // the first fault in a value
}

func (r *reader) keyOf(table string, node *unstable.Node) (key, where string) {
	key = table
	for parts := node.Key(); parts.Next(); {
		key = strings.TrimPrefix(key+"."+string(parts.Node().Data), ".")
		where = r.name + ":" + strconv.Itoa(textfile.LineAt(r.text, int(parts.Node().Raw.Offset)))
	}
	return key, where
}

func (r *reader) addPair(table string, pair *unstable.Node) {
	if key, where := r.keyOf(table, pair); strings.EqualFold(key, "version") {
		r.versionWhere = where
	} else {
		r.addValue(key, where, pair.Value())
	}
}

func (r *reader) addValue(key, where string, value *unstable.Node) {
	if value.Kind == unstable.String && r.err == nil {
		r.err = checkEscapes(where, r.parser.Raw(value.Raw), value.Data)
	}
	if value.Kind != unstable.Array && value.Kind != unstable.InlineTable {
		r.settings = append(r.settings, Setting{key, string(value.Data), where})
	}
	for children := value.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			r.addPair(key, child)
		} else {
			r.addValue(key, where, child)
		}
	}
}

var controlNames = map[byte]string{'\n': "a line break", '\r': "a line break", '\t': "a tab"}

// checkEscapes refuses a control character that was written with a backslash. No
// setting takes one, and "bin\new.exe" is meant as a path.
func checkEscapes(where string, written, value []byte) error {
	at := bytes.IndexFunc(value, unicode.IsControl)
	if at < 0 || bytes.IndexByte(written, value[at]) >= 0 {
		return nil
	}
	meaning := cmp.Or(controlNames[value[at]], "a control character")
	escape := regexp.MustCompile(`\\[^"]`).Find(bytes.ReplaceAll(written, []byte(`\\`), nil))
	return fmt.Errorf("%s: in double quotes, %s was read as %s: %s", where, escape, meaning, pathAdvice)
}
