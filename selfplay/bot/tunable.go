package bot

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"alquerque/game"
)

// NumericKey describes a key that takes a number, with the bot's own value as
// its Default. For "option.NAME" it starts the engine and asks; the bounds are
// infinite if the engine names none.
func (s Spec) NumericKey(ctx context.Context, name string) (Key, error) {
	key, err := s.kind.key(name)
	if err != nil {
		return Key{}, err
	}
	key.Default = s.Value(key.Name)
	if key.prefix {
		return s.askEngine(ctx, key)
	}
	if key.Type != Integer && key.Type != Number {
		return Key{}, fmt.Errorf("%s is not a number", key.Name)
	}
	return key, nil
}

func (s Spec) askEngine(ctx context.Context, key Key) (Key, error) {
	player, err := newExternal(s, game.Rules{})
	if err == nil {
		err = player.start(ctx)
	}
	if err != nil {
		return Key{}, err
	}
	defer player.Close()
	name := strings.TrimPrefix(key.Name, optionPrefix)
	option, err := player.engine.FindOption(name)
	if err != nil {
		return Key{}, err
	}
	if option.Type == "check" || option.Type == "combo" || option.Type == "button" {
		return Key{}, fmt.Errorf("%s is a %s, not a number", key.Name, option.Type)
	}
	key.Type = Number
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
	return key, nil
}
