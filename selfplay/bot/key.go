package bot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// KeyType says what values a key takes.
type KeyType uint8

// The types of key.
const (
	Integer KeyType = iota
	Number
	Duration
	Switch
	Text
	// Path is a file or folder. In a bot file it is relative to that file.
	Path
)

// Key is a setting that a kind of bot accepts.
type Key struct {
	Name string
	Type KeyType
	// Min and Max bound an Integer or a Number, or a Duration in seconds.
	Min, Max float64
	// Default is the value of a key that is not given. It may be empty.
	Default string
	// Choices lists all that a Text may be, or the words that a Path takes
	// instead of a file.
	Choices []string
	Help    string

	repeats bool // it may be given several times
	prefix  bool // Name ends in a dot, and stands for every key that starts so
	// recorded spells the value out in a dataset even if it is the default. When a default
	// changes play that the signature misses, this keeps a stored run from going on with it.
	recorded bool
}

// Accepted describes the values that k takes.
func (k Key) Accepted() string {
	switch k.Type {
	case Integer:
		return fmt.Sprintf("a whole number from %.0f to %.0f", k.Min, k.Max)
	case Number:
		return fmt.Sprintf("a number from %v to %v", k.Min, k.Max)
	case Duration:
		return fmt.Sprintf("a time such as 20ms, from %v to %v", seconds(k.Min), seconds(k.Max))
	case Switch:
		return "true or false"
	case Path:
		return strings.Join(append(slices.Clone(k.Choices), "a path"), ", ")
	}
	if k.Choices != nil {
		return strings.Join(k.Choices, ", ")
	}
	return "a line of text"
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// normalize checks a value and returns its one spelling, so that specs that mean
// the same read the same.
func (k Key) normalize(value string) (string, error) {
	normal, ok := value, false
	lower := strings.ToLower(value)
	inRange := func(x float64) bool { return x >= k.Min && x <= k.Max }
	switch k.Type {
	case Integer, Number:
		x, err := strconv.ParseFloat(strings.ReplaceAll(value, "_", ""), 64)
		normal = strconv.FormatFloat(x, 'f', -1, 64)
		ok = err == nil && inRange(x) && (k.Type == Number || !strings.Contains(normal, "."))
	case Duration:
		d, err := time.ParseDuration(strings.ReplaceAll(lower, " ", ""))
		normal, ok = d.String(), err == nil && inRange(d.Seconds())
	case Switch:
		on, err := strconv.ParseBool(lower)
		normal, ok = strconv.FormatBool(on), err == nil
	default:
		if slices.Contains(k.Choices, lower) {
			return lower, nil
		}
		ok = (k.Type == Path || k.Choices == nil) && (value != "" || k.repeats || k.prefix) &&
			!strings.ContainsFunc(value, unicode.IsControl)
	}
	if !ok {
		return "", fmt.Errorf("%s cannot be %.60q (accepted: %s)", k.Name, value, k.Accepted())
	}
	return normal, nil
}

// Keys that several kinds share.
var (
	nameKey     = Key{Name: "name", Type: Text, Help: "what datasets and reports call the bot"}
	depthKey    = Key{Name: "depth", Type: Integer, Min: 1, Max: 100, Help: "plies to search"}
	nodesKey    = Key{Name: "nodes", Type: Integer, Min: 1, Max: 1e12, Help: "positions to visit for a move"}
	moveTimeKey = Key{Name: "movetime", Type: Duration, Min: 1e-4, Max: 86400, Help: "time for a move"}
	weightsKey  = Key{Name: "weights", Type: Path, Default: "default", Choices: []string{"default", "plain"},
		Help: "the evaluation: the trained one, material only, or a weights file"}
)
