package bot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/mcts"
	"alquerque/selfplay/bot/internal/ugi"
)

// Definition describes a kind of bot of your own: a whole player, or an evaluation
// or a policy for one of our searches. docs/your-bot.md is the guide.
type Definition struct {
	// Name is the kind, in lower-case letters, digits, hyphens and underscores.
	Name string
	// Version is any word, such as "3" or "1.2-rc". Change it whenever the bot's play
	// changes. The spec is written NAME@VERSION, so a stored run refuses another version.
	Version string
	// Keys are the bot's own settings, named like the kind. An Integer, a Number or a
	// Duration needs Min and Max. Read them with [Spec.Value] and [Spec.Number]. A stored
	// run notices a change to what a Path names, so name a file for output with a Text.
	Keys []Key

	// NewPlayer starts a player. It is called from several goroutines, and again to
	// replace a player that has panicked.
	NewPlayer func(Spec, game.Rules) (Player, error)
	// Deterministic promises that the player ignores the seed. A run then stops when
	// its openings run out, and does not play the same games again.
	Deterministic bool
	// TakesWeights gives the player the key "weights", so that it can be trained. It
	// must then evaluate with [Spec.Weights].
	TakesWeights bool

	// NewEvaluator, in place of NewPlayer, starts an evaluation. Each player has one
	// of its own, which it calls from one goroutine at a time.
	NewEvaluator func(Spec) (eval.Evaluator, error)
	// NewPolicy, in place of NewPlayer, starts a policy for MCTS in the same way. Without
	// NewEvaluator, the bot evaluates as its keys "weights" and "leaf" say.
	NewPolicy func(Spec) (mcts.Policy, error)
	// Search is "alphabeta" or "mcts". The default is the first, or with a policy the second.
	// The bot has the keys of its search too, except those that NewEvaluator replaces.
	Search string
}

const (
	nameRule    = "up to 40 lower-case letters, digits, hyphens and underscores"
	nameLetters = "abcdefghijklmnopqrstuvwxyz0123456789-_"
)

func isName(text string) bool {
	return text != "" && len(text) <= 40 && strings.Trim(text, nameLetters) == ""
}

func isVersion(text string) bool {
	return text != "" && len(text) <= 64 && strings.Trim(text, nameLetters+strings.ToUpper(nameLetters)+".+") == ""
}

// Define returns the spec of your bot, with every key at its default. It works wherever
// a built-in bot's does, in this program. Nothing is registered: [Spec.With] sets keys,
// and [ParseWith] reads the bot from text or a file.
//
// A panic in the player or the evaluation is a [*Forfeit] whose note has the stack.
func Define(d Definition) (Spec, error) {
	switch {
	case !isName(d.Name):
		return Spec{}, fmt.Errorf("%.60q cannot name a kind of bot (accepted: %s)", d.Name, nameRule)
	case kinds[d.Name] != nil:
		return Spec{}, fmt.Errorf("%s is a built-in kind of bot: give yours another name", d.Name)
	}
	k, err := d.kind()
	if err != nil {
		return Spec{}, fmt.Errorf("bot %s: %w", d.Name, err)
	}
	return Spec{kind: k}, nil
}

func (d Definition) kind() (k *kind, err error) {
	switch {
	case !isVersion(d.Version):
		return nil, fmt.Errorf("its Version cannot be %.80q (accepted: a word of up to 64 letters, digits and . _ + -, such as 1.0)", d.Version)
	case (d.NewPlayer == nil) == (d.NewEvaluator == nil && d.NewPolicy == nil):
		return nil, errors.New("it needs either NewPlayer or NewEvaluator; NewPolicy may join or replace the latter")
	case d.NewPlayer != nil:
		k, err = d.playerKind()
	default:
		k, err = d.searchKind()
	}
	if err != nil {
		return nil, err
	}
	k.name, k.version = d.Name, d.Version
	for _, key := range d.Keys {
		if err := d.addKey(k, key); err != nil {
			return nil, fmt.Errorf("key %.60q: %w", key.Name, err)
		}
	}
	return k, nil
}

func (d Definition) playerKind() (*kind, error) {
	if d.Search != "" {
		return nil, errors.New("a Search goes with NewEvaluator or NewPolicy, not NewPlayer")
	}
	k := &kind{keys: []Key{nameKey}, start: d.NewPlayer, seeded: func(Spec) bool { return !d.Deterministic }}
	if d.TakesWeights {
		k.keys = append(k.keys, weightsKey)
	}
	return k, nil
}

func (d Definition) searchKind() (*kind, error) {
	name := cmp.Or(d.Search, "alphabeta")
	if d.NewPolicy != nil {
		if name = cmp.Or(d.Search, "mcts"); name != "mcts" {
			return nil, fmt.Errorf("with NewPolicy, its Search cannot be %.60q (accepted: mcts)", name)
		}
	}
	if name != "alphabeta" && name != "mcts" {
		return nil, fmt.Errorf("its Search cannot be %.60q (accepted: alphabeta, mcts)", name)
	}
	if d.TakesWeights {
		return nil, errors.New("TakesWeights goes with NewPlayer; to train an evaluation, make it of custom features")
	}
	search, k := kinds[name], *kinds[name]
	k.keys = slices.DeleteFunc(slices.Clone(k.keys), func(key Key) bool {
		return d.NewEvaluator != nil && (key.Name == weightsKey.Name || key.Name == "leaf")
	})
	k.start = func(s Spec, rules game.Rules) (_ Player, err error) {
		if s.evaluator, err = startPart("NewEvaluator", d.NewEvaluator, s); err != nil {
			return nil, err
		}
		if s.policy, err = startPart("NewPolicy", d.NewPolicy, s); err != nil {
			return nil, err
		}
		return search.start(s, rules)
	}
	return &k, nil
}

// startPart starts an evaluation or a policy, if the definition has one.
func startPart[T comparable](field string, start func(Spec) (T, error), s Spec) (part T, err error) {
	var none T
	if start == nil {
		return none, nil
	}
	if part, err = start(s); err == nil && part == none {
		err = fmt.Errorf("%s returned nil", field)
	}
	return part, err
}

// reservedKeys lists the names that mean something else in a spec, a bot file or UGI.
func (d Definition) reservedKeys() []string {
	reserved := []string{d.Name, "kind", "version", nameKey.Name, endgameKey.Name, strings.ToLower(ugi.SeedOption), strings.ToLower(ugi.QuietLimitOption)}
	if d.NewPlayer == nil {
		reserved = append(reserved, depthKey.Name, nodesKey.Name, "iterations", "leaf") // either search would read them
	}
	return reserved
}

func (d Definition) addKey(k *kind, key Key) (err error) {
	_, unknown := k.key(key.Name)
	isBounded := key.Min < key.Max && !math.IsInf(key.Max-key.Min, 0)
	switch {
	case !isName(key.Name):
		return fmt.Errorf("that is not a name (accepted: %s)", nameRule)
	case key.Name == weightsKey.Name:
		return errors.New("that is the key of our weights files: set TakesWeights to have it, or choose another name")
	case unknown == nil || slices.Contains(d.reservedKeys(), key.Name):
		return errors.New("the name is taken")
	case key.Type > Path:
		return fmt.Errorf("there is no type %d", key.Type)
	case (key.Type == Integer || key.Type == Number || key.Type == Duration) && !isBounded:
		return errors.New("it needs a Min and a larger Max, both finite")
	case slices.ContainsFunc(key.Choices, func(choice string) bool { return choice != strings.ToLower(choice) }):
		return errors.New("its Choices must be in lower case")
	}
	key.Choices = slices.Clone(key.Choices)
	if key.Default != "" {
		if key.Default, err = key.normalize(key.Default); err != nil {
			return fmt.Errorf("as its Default, %w", err)
		}
	}
	k.keys = append(k.keys, key)
	return nil
}
