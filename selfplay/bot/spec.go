// Package bot names bots and starts them. One spelling serves every command:
// "kind[:key=value,...]", or the path of a TOML file with the same keys.
// [Define] makes a bot of your own player or evaluation.
package bot

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/bundled"
	"alquerque/internal/record"
	"alquerque/mcts"
)

// Spec describes a bot. It never changes once made, and is safe for concurrent
// use. Its weights are read when it is made, so a file that changes during a run
// changes no game. The zero Spec is no bot: its Kind is empty, and it cannot start.
type Spec struct {
	kind     *kind
	settings []setting     // sorted by key, but an engine's options stay in the order written
	weights  *eval.Weights // nil for the default
	fileName string        // names a bot from a file that gives no name
	// evaluator and policy are a user's own. They are set only in the copy that starts a search.
	evaluator eval.Evaluator
	policy    mcts.Policy
}

type setting struct{ key, value string }

// noKind stands for the kind of the zero Spec, which has no keys and cannot start.
var noKind kind

var errNoBot = errors.New("no bot was given")

func (s Spec) kindOrNone() *kind { return cmp.Or(s.kind, &noKind) }

// Kind returns the part of the spec before the colon, without the version of a bot
// that [Define] made.
func (s Spec) Kind() string { return s.kindOrNone().name }

// External reports whether the bot is another program, which speaks UGI.
func (s Spec) External() bool { return s.Kind() == externalKind }

// Keys lists the settings that the bot's kind accepts.
func (s Spec) Keys() []Key {
	return slices.DeleteFunc(slices.Clone(s.kindOrNone().keys), func(k Key) bool { return k.prefix })
}

// Value returns a key's value, or its default, or "".
func (s Spec) Value(key string) string {
	k, _ := s.kind.key(key)
	if given := s.values(k.Name); given != nil {
		return given[0]
	}
	return k.Default
}

// Number returns the value of an Integer or a Number key, or zero if it has none.
func (s Spec) Number(key string) float64 {
	x, _ := strconv.ParseFloat(s.Value(key), 64)
	return x
}

// Settings yields the keys that were given and their values, in the order of [Spec.String].
func (s Spec) Settings() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for _, set := range s.settings {
			if !yield(set.key, set.value) {
				return
			}
		}
	}
}

// Name returns the name key, or else the bot file's name, or else the spec.
func (s Spec) Name() string { return cmp.Or(s.Value("name"), s.fileName, s.String()) }

// String returns the spec as [Parse] reads it, with the keys in order.
func (s Spec) String() string {
	parts := make([]string, len(s.settings))
	for i, set := range s.settings {
		parts[i] = set.key + "=" + quoted(set.value)
		if set.key == s.kindOrNone().name {
			parts[i] = set.value
		}
	}
	if len(parts) == 0 {
		return s.kindOrNone().fullName()
	}
	return s.kindOrNone().fullName() + ":" + strings.Join(parts, ",")
}

// With returns s with a key set to another value.
func (s Spec) With(key, value string) (Spec, error) {
	k, err := s.kind.key(key)
	if err != nil {
		return Spec{}, err
	}
	place := s.indexOf(k.Name)
	s = s.without(k.Name)
	if err := s.add(k, value); err != nil {
		return Spec{}, err
	}
	if at := s.indexOf(k.Name); place >= 0 && at != place { // an option keeps its turn
		set := s.settings[at]
		s.settings = slices.Insert(slices.Delete(s.settings, at, at+1), place, set)
	}
	return s, s.check()
}

// WithWeights returns s playing with weights that need not be in a file. They
// show in [Spec.Describe], but not in [Spec.String].
func (s Spec) WithWeights(w *eval.Weights) (Spec, error) {
	if _, err := s.kind.key(weightsKey.Name); err != nil {
		return Spec{}, err
	}
	s = s.without(weightsKey.Name)
	s.weights = w
	return s, nil
}

// Weights returns the bot's evaluation, or nil if its kind has no weights key.
func (s Spec) Weights() *eval.Weights {
	if s.weights == nil && s.Value(weightsKey.Name) != "" {
		return eval.Default()
	}
	return s.weights
}

// Describe returns what a dataset records of the bot, as a datasets.Bot.
func (s Spec) Describe() record.Bot {
	described := record.Bot{Name: s.Name(), Spec: s.withRecordedKeys().String()}
	if w := s.Weights(); w != nil {
		described.Weights = w.Hash()
	}
	if s.kindOrNone().files != nil {
		described.Files = s.kindOrNone().files(s)
	}
	if !bundled.Engine {
		described.NamedFiles = hashNamedFiles(s)
	}
	return described
}

func (s Spec) withRecordedKeys() Spec {
	for _, k := range s.kindOrNone().keys {
		if k.recorded {
			value := s.Value(k.Name)
			s = s.without(k.Name)
			_ = s.add(k, value) // The value has been checked, or is the default.
		}
	}
	return s
}

// Deterministic reports whether the bot, without a clock, plays the same way
// whatever the game's seed.
func (s Spec) Deterministic() bool {
	return s.Value(moveTimeKey.Name) == "" && !s.Seeded()
}

// Seeded reports whether the bot's play may depend on the game's seed.
func (s Spec) Seeded() bool { return s.kindOrNone().seeded != nil && s.kindOrNone().seeded(s) }

// New starts a player for games under rules.
func (s Spec) New(rules game.Rules) (Player, error) {
	if s.kind == nil {
		return nil, errNoBot
	}
	start := s.kind.start
	if s.runsUsersCode() {
		start = startGuarded
	}
	player, err := start(s, rules)
	if err != nil {
		return nil, fmt.Errorf("bot %s: %w", s.Name(), err)
	}
	return player, nil
}

// Distinct returns the specs, with a number added to each name that repeats an
// earlier one. Records tell players apart by name alone.
func Distinct(specs ...Spec) []Spec {
	specs = slices.Clone(specs)
	taken := map[string]bool{}
	for i, spec := range specs {
		for n := 2; taken[specs[i].Name()]; n++ {
			specs[i] = spec.without(nameKey.Name)
			specs[i].fileName = fmt.Sprintf("%s #%d", spec.Name(), n)
		}
		taken[specs[i].Name()] = true
	}
	return specs
}

func (s Spec) without(key string) Spec {
	s.settings = slices.DeleteFunc(slices.Clone(s.settings), func(set setting) bool { return set.key == key })
	return s
}

// add sets a key of a spec that is still being built.
func (s *Spec) add(k Key, value string) error {
	if !k.repeats && s.values(k.Name) != nil {
		return fmt.Errorf("%s is given twice", k.Name)
	}
	value, err := k.normalize(value)
	if err != nil {
		return err
	}
	if k.Name == weightsKey.Name {
		if s.weights, err = s.openWeights(value); err != nil {
			return err
		}
	}
	s.settings = append(s.settings, setting{k.Name, value})
	slices.SortStableFunc(s.settings, func(a, b setting) int { return cmp.Compare(a.sortKey(), b.sortKey()) })
	return nil
}

// sortKey is the same for all of an engine's options, because one may reset another.
func (set setting) sortKey() string {
	if strings.HasPrefix(set.key, optionPrefix) {
		return optionPrefix
	}
	return set.key
}

func (s Spec) indexOf(key string) int {
	return slices.IndexFunc(s.settings, func(set setting) bool { return set.key == key })
}

// openWeights lets a file use the custom features of the weights that it replaces.
func (s Spec) openWeights(name string) (*eval.Weights, error) {
	if s.weights == nil || s.weights.FeatureSet() == nil || slices.Contains(weightsKey.Choices, name) {
		return eval.Open(name)
	}
	return s.weights.FeatureSet().Load(name)
}

func (s Spec) check() error {
	if s.kindOrNone().check == nil {
		return nil
	}
	return s.kindOrNone().check(s)
}

func (s Spec) values(key string) (given []string) {
	for _, set := range s.settings {
		if set.key == key {
			given = append(given, set.value)
		}
	}
	return given
}

// The typed readers return zero for a key without a value. Others have been checked.

func (s Spec) integer(key string) int { return int(s.Number(key)) }

func (s Spec) on(key string) bool { return s.Value(key) == "true" }

func (s Spec) limits() Limits {
	moveTime, _ := time.ParseDuration(s.Value(moveTimeKey.Name))
	return Limits{Depth: s.integer("depth"), Nodes: int64(s.Number("nodes") + s.Number("iterations")), Time: moveTime}
}
