package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"alquerque/eval/internal/network"
	"alquerque/internal/atomicfile"
	"alquerque/internal/bundled"
	"alquerque/internal/textfile"
)

const (
	formatName    = "alquerque-weights"
	newestVersion = 3 // version 2 added the network, and 3 custom features
	maxFileSize   = 16 << 20
)

// weightsFile is the format that docs/reference/weights.md describes.
type weightsFile struct {
	Format   string             `json:"format"`
	Version  int                `json:"version"`
	Scale    float64            `json:"scale"`
	Features map[string]float64 `json:"features"`
	Custom   []customWorth      `json:"custom_features,omitempty"`
	Network  *network.Numbers   `json:"network,omitempty"`
}

type customWorth struct {
	Name  string  `json:"name"`
	Worth float64 `json:"worth"`
	Check string  `json:"check"`
}

// Open returns [Plain] for "plain" and [Default] for "default", and loads any other name as a file.
func Open(name string) (*Weights, error) {
	switch name {
	case "plain":
		return Plain(), nil
	case "default":
		return Default(), nil
	}
	inside := filepath.Join(name, "weights.json")
	if _, err := os.Stat(inside); err == nil {
		return nil, fmt.Errorf("%s is a folder: write %s", name, inside)
	}
	return Load(name)
}

// Load reads a weights file that has no custom features.
func Load(path string) (*Weights, error) { return (*FeatureSet)(nil).Load(path) }

// Decode reads the content of such a file. Errors start with name.
func Decode(name string, text []byte) (*Weights, error) { return (*FeatureSet)(nil).Decode(name, text) }

// Load reads a weights file, which may use any of the set's custom features.
func (s *FeatureSet) Load(path string) (*Weights, error) {
	if bundled.Engine {
		return nil, fmt.Errorf("%s: a bundle reads no files", path)
	}
	text, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	return s.Decode(path, text)
}

// Decode reads the content of such a file. Errors start with name.
func (s *FeatureSet) Decode(name string, text []byte) (*Weights, error) {
	file := weightsFile{Scale: 1}
	if err := textfile.DecodeJSON(name, text, formatName, newestVersion, &file); err != nil {
		return nil, err
	}
	if at := findNull(text); at >= 0 {
		return nil, fmt.Errorf("%s:%d: null is not a number", name, textfile.LineAt(text, at))
	}
	return s.weightsOf(file, name, text)
}

// weightsOf checks a file that was read from text.
func (s *FeatureSet) weightsOf(file weightsFile, name string, text []byte) (*Weights, error) {
	if len(file.Features)+len(file.Custom) == 0 {
		return nil, fmt.Errorf("%s: \"features\" is missing or empty", name)
	}
	features := map[Feature]float64{}
	for _, key := range slices.Sorted(maps.Keys(file.Features)) {
		var f Feature
		err := f.UnmarshalText([]byte(key))
		quoted := []byte(`"` + key + `"`)
		if _, repeated := features[f]; err == nil && (repeated || bytes.Count(text, quoted) > 1) {
			err = fmt.Errorf("%v is given twice", f)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, textfile.LineAt(text, bytes.LastIndex(text, quoted)), err)
		}
		features[f] = file.Features[key]
	}
	w, err := New(features, file.Scale)
	if err == nil {
		err = w.addCustom(s, file.Custom)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if file.Network == nil {
		return w, nil
	}
	learned, err := network.New(*file.Network)
	if err != nil {
		return nil, fmt.Errorf("%s: in the network, %w", name, err)
	}
	return w.WithNetwork(learned), nil
}

// findNull returns the offset of a null, or -1. Scripts write it for NaN, and the
// decoder would take it for zero.
func findNull(text []byte) int {
	if !bytes.Contains(text, []byte("null")) {
		return -1 // reading a network token by token is slow
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		token, err := decoder.Token()
		if err != nil {
			return -1
		}
		if token == nil {
			return int(decoder.InputOffset())
		}
	}
}

// Encode returns the content of a weights file, in the oldest version that can hold w.
func (w *Weights) Encode() []byte {
	file := weightsFile{Format: formatName, Version: 1, Scale: w.scale, Features: map[string]float64{}}
	for f, worth := range w.features {
		if worth != 0 || Feature(f) == Material {
			file.Features[Feature(f).String()] = worth
		}
	}
	for _, term := range w.custom {
		file.Version, file.Custom = 3, append(file.Custom, customWorth{term.Name, term.worth, term.check})
	}
	// Neither encoding can fail: New refuses the numbers that JSON cannot hold.
	if w.network == nil {
		text, _ := json.MarshalIndent(file, "", "  ")
		return append(text, '\n')
	}
	file.Version = max(file.Version, 2)
	text, _ := json.MarshalIndent(file, "", "  ")
	learned, _ := json.Marshal(w.network.Numbers()) // on one line, after the part that people read
	return fmt.Appendf(bytes.TrimSuffix(text, []byte("\n}")), ",\n  \"network\": %s\n}\n", learned)
}

// Save writes a weights file atomically.
func (w *Weights) Save(path string) error { return atomicfile.Write(path, w.Encode()) }
