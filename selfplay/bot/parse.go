package bot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const maxSpecLength = 16 << 10

// Parse reads "kind[:key=value,...]", or the bot file at that path. A value with
// a comma goes in double quotes, inside which a double quote is written twice.
func Parse(text string) (Spec, error) { return ParseWith(text) }

// ParseWith is [Parse] for a program with bots of its own, made by [Define]. It knows
// their kinds too, as NAME or NAME@VERSION, and refuses another version.
func ParseWith(text string, own ...Spec) (Spec, error) {
	if len(text) > maxSpecLength {
		return Spec{}, fmt.Errorf("a bot's spec is at most %d bytes long", maxSpecLength)
	}
	name, settings, _ := strings.Cut(text, ":")
	k, err := kindNamed(name, own...)
	if err != nil {
		if _, missing := os.Stat(text); missing == nil || strings.HasSuffix(strings.ToLower(text), ".toml") {
			return loadOrHint(text, own)
		}
		return Spec{}, err
	}
	spec, err := parseSettings(k, settings)
	if err != nil {
		return Spec{}, fmt.Errorf("bot %.200q: %w", text, err)
	}
	return spec, nil
}

// loadOrHint says how to make a bot of a file that is something else.
func loadOrHint(path string, own []Spec) (Spec, error) {
	spec, err := load(path, own...)
	if extension := strings.ToLower(filepath.Ext(path)); err == nil || extension == ".toml" {
		return spec, err
	} else if extension == ".json" {
		return Spec{}, fmt.Errorf("%s is not a bot file: to play with weights, write alphabeta:weights=%[1]s", path)
	}
	return Spec{}, fmt.Errorf("%w\nA program is named ugi:cmd=PROGRAM, and a script ugi:cmd=INTERPRETER,arg=FILE", err)
}

func parseSettings(k *kind, text string) (Spec, error) {
	spec := Spec{kind: k}
	for text = strings.TrimSpace(text); text != ""; {
		name := k.name // a bare value belongs to the key named like the kind, as in level:3
		if end := strings.IndexAny(text, "=,"); end >= 0 && text[end] == '=' {
			name, text = strings.TrimSpace(text[:end]), text[end+1:]
		} else if _, err := k.key(name); err != nil {
			bare, _, _ := strings.Cut(text, ",")
			return Spec{}, fmt.Errorf("%.60q is not of the form key=value", bare)
		}
		key, err := k.key(name)
		if err != nil {
			return Spec{}, err
		}
		var value string
		if value, text, err = cutValue(text); err != nil {
			return Spec{}, fmt.Errorf("%s: %w", key.Name, err)
		}
		if err := spec.add(key, value); err != nil {
			return Spec{}, err
		}
	}
	return spec, spec.check()
}

// cutValue splits off a value, quoted or not, and the comma after it.
func cutValue(text string) (value, rest string, err error) {
	rest = strings.TrimSpace(text)
	if !strings.HasPrefix(rest, `"`) {
		value, rest, _ = strings.Cut(rest, ",")
		return strings.TrimSpace(value), strings.TrimSpace(rest), nil
	}
	var parts []string
	for strings.HasPrefix(rest, `"`) {
		part, after, closed := strings.Cut(rest[1:], `"`)
		if !closed {
			return "", "", errors.New("a quote is not closed")
		}
		parts, rest = append(parts, part), after
	}
	stray, rest, _ := strings.Cut(rest, ",")
	if strings.TrimSpace(stray) != "" {
		return "", "", fmt.Errorf("%.60q follows the closing quote", stray)
	}
	return strings.Join(parts, `"`), strings.TrimSpace(rest), nil
}

func quoted(value string) string {
	if value != strings.TrimSpace(value) || strings.ContainsAny(value, `,"`) {
		return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	}
	return value
}
