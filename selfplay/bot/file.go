package bot

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"alquerque/internal/atomicfile"
	"alquerque/internal/tomlfile"
)

const fileVersion = 1

func load(path string, own ...Spec) (Spec, error) {
	settings, err := tomlfile.Read(path, fileVersion)
	if err != nil {
		return Spec{}, err
	}
	return fromSettings(path, settings, own...)
}

func fromSettings(path string, settings []tomlfile.Setting, own ...Spec) (_ Spec, err error) {
	at := slices.IndexFunc(settings, func(s tomlfile.Setting) bool { return strings.EqualFold(s.Key, "kind") })
	if at < 0 {
		return Spec{}, fmt.Errorf("%s: a bot file needs a line such as kind = \"alphabeta\" (accepted: %s)", path, strings.Join(kindNames(own...), ", "))
	}
	spec := Spec{fileName: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	if spec.kind, err = kindNamed(settings[at].Value, own...); err != nil {
		return Spec{}, fmt.Errorf("%s: %w", settings[at].Where, err)
	}
	for _, set := range slices.Delete(settings, at, at+1) {
		key, err := spec.kind.key(set.Key)
		if err == nil {
			err = spec.add(key, key.relativeTo(filepath.Dir(path), set.Value))
		}
		if err != nil {
			return Spec{}, fmt.Errorf("%s: %w", set.Where, err)
		}
	}
	if key, err := spec.kind.key(spec.kind.folderKey); err == nil && spec.values(key.Name) == nil {
		if err := spec.add(key, filepath.Dir(path)); err != nil {
			return Spec{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := spec.check(); err != nil {
		return Spec{}, fmt.Errorf("%s: %w", path, err)
	}
	return spec, nil
}

func (k Key) relativeTo(dir, value string) string {
	if k.Type != Path || value == "" || filepath.IsAbs(value) || slices.Contains(k.Choices, strings.ToLower(value)) {
		return value
	}
	return filepath.Join(dir, value)
}

// Save writes the spec as a bot file, atomically. Weights given by
// [Spec.WithWeights] are not part of it.
func (s Spec) Save(path string) error {
	if s.kind == nil {
		return errNoBot
	}
	if key, err := s.kind.key(s.kind.folderKey); err == nil && s.values(key.Name) == nil {
		s, _ = s.With(key.Name, ".") // or the file would mean its own folder
	}
	values := map[string]any{}
	var options []map[string]any
	for _, set := range s.settings {
		switch key, _ := s.kind.key(set.key); {
		case key.prefix:
			options = append(options, map[string]any{strings.TrimPrefix(set.key, optionPrefix): set.value})
		case key.repeats:
			values[set.key] = s.values(set.key)
		default:
			values[set.key] = key.fileValue(filepath.Dir(path), set.value)
		}
	}
	// The encoder sorts keys, so each key whose place matters is a part of its own.
	head := []map[string]any{{"version": fileVersion}, {"kind": s.kind.fullName()}, values}
	var text bytes.Buffer
	for i, part := range append(head, options...) {
		if i == len(head) {
			text.WriteString("\n[option]\n")
		}
		encoded, err := tomlfile.Encode(part)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		text.Write(encoded)
	}
	return atomicfile.Write(path, text.Bytes())
}

// fileValue gives a normalized value the type that it has in a bot file in dir.
func (k Key) fileValue(dir, value string) any {
	switch {
	case k.Type == Integer:
		n, _ := strconv.ParseInt(value, 10, 64)
		return n
	case k.Type == Number:
		x, _ := strconv.ParseFloat(value, 64)
		return x
	case k.Type == Switch:
		return value == "true"
	case k.Type == Path && !filepath.IsAbs(value) && !slices.Contains(k.Choices, value):
		from, _ := filepath.Abs(dir)
		value, _ = filepath.Abs(value)
		if relative, err := filepath.Rel(from, value); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return value
}
