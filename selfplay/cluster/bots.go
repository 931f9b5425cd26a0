package cluster

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

// botConfig describes a bot without naming a command or a path. Whatever else the
// bot needs, a worker takes from the object store or from its own [WorkOptions].
type botConfig struct {
	Kind     string    `json:"kind"`
	Name     string    `json:"name"`
	Settings []setting `json:"settings,omitempty"`
	// Weights is the hash of the evaluation.
	Weights string `json:"weights,omitempty"`
	// TablePieces is how far the bot's endgame tables reach, if it has any.
	TablePieces int `json:"table_pieces,omitempty"`
	// Engine is the fingerprint of an external engine.
	Engine datasets.Bot `json:"engine_files,omitzero"`
	// Order lists the keys of its options, which must be sent in that order.
	Order []string `json:"order,omitempty"`
}

type setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

const externalKind = "ugi"

// builtIn holds a spec of each kind that a job may ask for. A job's own text is
// never parsed as a spec, because that could name a file.
var builtIn = map[string]string{"random": "random", "alphabeta": "alphabeta", "mcts": "mcts", "perfect": "perfect", "level": "level:1"}

var (
	numberOrSwitch = regexp.MustCompile(`^(?i:true|false|[-+]?\d+(\.\d+)?(e[-+]?\d+)?)$`)
	// unsafeOptionName is an option's name that would end early in a setoption command.
	unsafeOptionName = regexp.MustCompile(`(?i)\bvalue\b\s|\svalue$|\pC`)
)

// safeToSend reports whether a setting is safe to take from a job: a number, a
// switch or one of a few words.
func safeToSend(spec bot.Spec, set setting) bool {
	if name, ok := strings.CutPrefix(set.Key, "option."); ok {
		return spec.External() && !unsafeOptionName.MatchString(name) && numberOrSwitch.MatchString(set.Value)
	}
	return slices.ContainsFunc(spec.Keys(), func(k bot.Key) bool {
		return k.Name == set.Key && k.Type != bot.Path && (k.Type != bot.Text || k.Choices != nil)
	})
}

// split returns the settings that go to workers, and those that stay.
func split(spec bot.Spec) (sent, kept []setting) {
	for key, value := range spec.Settings() {
		if set := (setting{key, value}); safeToSend(spec, set) {
			sent = append(sent, set)
		} else if key != "name" {
			kept = append(kept, set)
		}
	}
	return sent, kept
}

// bare returns an engine without the settings that a job sends.
func bare(engine bot.Spec) bot.Spec {
	_, kept := split(engine)
	engine, _ = engineOf(kept) // they come from a spec
	return engine
}

func engineOf(settings []setting) (bot.Spec, error) {
	var parts []string
	for _, set := range settings {
		parts = append(parts, set.Key+`="`+strings.ReplaceAll(set.Value, `"`, `""`)+`"`)
	}
	return bot.Parse(externalKind + ":" + strings.Join(parts, ","))
}

// fingerprint tells engines apart by their files, arguments and options that are text,
// wherever they are installed. It holds only hashes.
func fingerprint(engine bot.Spec) datasets.Bot {
	described := bare(engine).DescribeFiles()
	return datasets.Bot{Files: described.Files, Identity: described.Identity, Folder: described.Folder}
}

// inOrder returns an engine with its options in the order of their keys.
func inOrder(engine bot.Spec, keys []string) (bot.Spec, error) {
	var settings []setting
	for key, value := range engine.Settings() {
		settings = append(settings, setting{key, value})
	}
	slices.SortStableFunc(settings, func(a, b setting) int { return slices.Index(keys, a.Key) - slices.Index(keys, b.Key) })
	return engineOf(settings)
}

func tablePieces(dir string, rules game.Rules) (int, error) {
	tables, err := solver.OpenTables(dir, rules)
	if err != nil {
		return 0, err
	}
	defer tables.Close()
	return tables.Pieces(), nil
}

// checkSendable refuses a bot that runs Go code of this program's, which no worker has.
func checkSendable(spec bot.Spec) error {
	const advice = "play it on this machine, or serve it as a UGI engine and give that to the workers"
	if _, known := builtIn[spec.Kind()]; !known && !spec.External() && spec.Kind() != "" {
		return fmt.Errorf("bot %s is defined in this program, so workers do not have it: %s", spec.Name(), advice)
	}
	if w := spec.Weights(); w != nil && w.FeatureSet() != nil {
		if _, err := eval.Decode("", w.Encode()); err != nil {
			return fmt.Errorf("bot %s uses custom features, which workers do not have: %s", spec.Name(), advice)
		}
	}
	return nil
}

func configOf(spec bot.Spec, rules game.Rules) (o botConfig, err error) {
	if err := checkSendable(spec); err != nil {
		return o, err
	}
	o = botConfig{Kind: spec.Kind(), Name: spec.Name()}
	o.Settings, _ = split(spec)
	if w := spec.Weights(); w != nil {
		o.Weights = w.Hash()
	}
	if dir := spec.Value("tables"); dir != "" {
		o.TablePieces, err = tablePieces(dir, rules)
	}
	if o.Kind != externalKind {
		return o, err
	}
	for key := range spec.Settings() {
		if strings.HasPrefix(key, "option.") {
			o.Order = append(o.Order, key)
		}
	}
	if o.Engine = fingerprint(spec); o.Engine.Files == "" {
		return o, fmt.Errorf("bot %s: cannot find %s, whose hash tells workers which engine is meant", o.Name, spec.Value("cmd"))
	}
	return o, nil
}

// build makes the bot of a config. It gets weights by their hash.
func (own WorkOptions) build(o botConfig, rules game.Rules, weights func(hash string) (*eval.Weights, error)) (bot.Spec, error) {
	spec, err := own.base(o)
	if err != nil {
		return spec, err
	}
	_, owners := split(spec)
	for _, set := range o.Settings {
		if !safeToSend(spec, set) || slices.ContainsFunc(owners, func(kept setting) bool { return strings.EqualFold(kept.Key, set.Key) }) {
			return spec, fmt.Errorf("a job may not set %.40q", set.Key)
		}
		if spec, err = spec.With(set.Key, set.Value); err != nil {
			return spec, err
		}
	}
	if o.Kind == externalKind {
		if spec, err = inOrder(spec, o.Order); err != nil {
			return spec, err
		}
	}
	if o.TablePieces != 0 {
		if spec, err = own.withTables(spec, o.TablePieces, rules); err != nil {
			return spec, err
		}
	}
	if current := spec.Weights(); current != nil && current.Hash() != o.Weights {
		w, err := weights(o.Weights)
		if err != nil {
			return spec, fmt.Errorf("cannot fetch its weights: %w", err)
		}
		if spec, err = spec.WithWeights(w); err != nil {
			return spec, err
		}
	}
	return spec.With("name", o.Name)
}

func (own WorkOptions) base(o botConfig) (bot.Spec, error) {
	if text, ok := builtIn[o.Kind]; ok {
		return bot.Parse(text)
	} else if o.Kind != externalKind {
		return bot.Spec{}, fmt.Errorf("workers do not play the kind %.40q", o.Kind)
	}
	for _, engine := range own.Engines {
		if offered := fingerprint(engine); offered.Files == o.Engine.Files && offered.Same(o.Engine) {
			return bare(engine), nil // limits and numeric options come from the job alone, as in a local run
		}
	}
	return bot.Spec{}, errors.New("no --engine of the worker has the same files, arguments and text options")
}

func (own WorkOptions) withTables(spec bot.Spec, wanted int, rules game.Rules) (bot.Spec, error) {
	if own.Tables == "" {
		return spec, fmt.Errorf("it needs tables of %d pieces, and the worker has no --tables", wanted)
	}
	pieces, err := tablePieces(own.Tables, rules)
	if err != nil {
		return spec, err
	}
	if pieces != wanted {
		return spec, fmt.Errorf("it needs tables of exactly %d pieces, and the worker's have %d", wanted, pieces)
	}
	return spec.With("tables", own.Tables)
}

// check refuses engines and tables that no job could use.
func (own WorkOptions) check() error {
	for _, engine := range own.Engines {
		if !engine.External() {
			return fmt.Errorf("%s is built in: --engine is for bots of the kind ugi", engine.Name())
		}
		if engine.Describe().Files == "" {
			return fmt.Errorf("cannot find the engine %s", engine.Value("cmd"))
		}
	}
	if own.Tables != "" {
		if _, err := os.ReadDir(own.Tables); err != nil {
			return fmt.Errorf("cannot read the tables: %w", err)
		}
	}
	return nil
}
