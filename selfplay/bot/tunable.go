package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/selfplay/bot/internal/ugi"
)

// NumericKey describes a key that takes a number, with the bot's own value as
// its Default. For "option.NAME" it starts the engine and asks; the bounds are
// infinite if the engine names none.
func (s Spec) NumericKey(ctx context.Context, name string) (Key, error) {
	key, err := s.kind.key(name)
	if err != nil {
		return Key{}, err
	}
	if !key.prefix {
		if key.Type != Integer && key.Type != Number {
			return Key{}, fmt.Errorf("%s is not a number", key.Name)
		}
		key.Default = s.Value(key.Name)
		return key, nil
	}
	player, err := s.startEngine(ctx)
	if err != nil {
		return Key{}, err
	}
	defer player.Close()
	option, err := player.engine.FindOption(strings.TrimPrefix(key.Name, optionPrefix))
	if err != nil {
		return Key{}, err
	}
	if option.Type == "check" || option.Type == "combo" || option.Type == "button" {
		return Key{}, fmt.Errorf("%s is a %s, not a number", key.Name, option.Type)
	}
	return s.optionKey(key.Name, option), nil
}

// NumericKeys is [Spec.NumericKey] for all such keys, and for the numeric options that an
// engine announces, except those that the runner sets.
func (s Spec) NumericKeys(ctx context.Context) (keys []Key, err error) {
	for _, key := range s.Keys() {
		if key, err := s.NumericKey(ctx, key.Name); err == nil {
			keys = append(keys, key)
		}
	}
	if !s.External() {
		return keys, nil
	}
	player, err := s.startEngine(ctx)
	if err != nil {
		return nil, err
	}
	defer player.Close()
	seen := map[string]bool{strings.ToLower(ugi.SeedOption): true, strings.ToLower(ugi.QuietLimitOption): true}
	for _, option := range player.engine.Options {
		// A fraction has no type of its own, and comes as a string.
		_, notNumber := strconv.ParseFloat(option.Default, 64)
		name := strings.ToLower(option.Name)
		if !seen[name] && (option.Numeric() || option.Type == "string" && notNumber == nil) {
			keys = append(keys, s.optionKey(optionPrefix+option.Name, option))
		}
		seen[name] = true
		for _, suffix := range thousandthsSuffix { // a served bot announces these twice
			seen[name+suffix] = true
		}
	}
	return keys, nil
}

func (s Spec) startEngine(ctx context.Context) (*external, error) {
	player, err := newExternal(s, game.Rules{})
	if err != nil {
		return nil, err
	}
	return player, player.start(ctx)
}

func (s Spec) optionKey(name string, option ugi.Option) Key {
	key := Key{Name: name, Type: Number, prefix: true}
	if option.Whole() {
		key.Type = Integer
	}
	key.Min, key.Max = option.Range()
	// The spec may spell the option in another case, and must not end up with two.
	for _, set := range s.settings {
		if strings.EqualFold(set.key, key.Name) {
			key.Name, key.Default = set.key, set.value
		}
	}
	key.Default = cmp.Or(key.Default, option.Default)
	return key
}

// Retune has an external engine play as spec from its next NewGame on, without starting
// it again. It reports false, and changes nothing, for any other player, or unless the
// two specs differ only in the values of options. Not every engine obeys options so late.
func Retune(player Player, spec Spec) bool {
	e, ok := player.(*external)
	alike := func(a, b setting) bool { return a == b || a.key == b.key && strings.HasPrefix(a.key, optionPrefix) }
	if !ok || spec.kind != e.spec.kind || !slices.EqualFunc(spec.settings, e.spec.settings, alike) {
		return false
	}
	e.spec, e.retuned = spec, true
	return true
}
