package bot

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"alquerque/game"
	"alquerque/selfplay/bot/internal/ugi"
)

// A spin is a whole number. So a fraction or a time is announced twice: as a
// string under its own name, and as a spin of thousandths under a longer one.
var thousandthsSuffix = map[KeyType]string{Number: "_permille", Duration: "_ms"}

func (b *servedBot) Options() []ugi.Option {
	options := []ugi.Option{
		{Name: ugi.QuietLimitOption, Type: "spin", Default: strconv.Itoa(b.rules.Limit()), Min: "1", Max: strconv.Itoa(game.MaxQuietLimit)},
		{Name: ugi.SeedOption, Type: "string", Default: ugi.Empty},
	}
	for _, key := range b.spec.Keys() {
		value := b.spec.Value(key.Name)
		if key.Name == weightsKey.Name && b.spec.weights != nil && b.spec.values(key.Name) == nil {
			value = "" // they have no name, and a GUI that sends the default back must not replace them
		}
		text := ugi.Option{Name: key.Name, Type: "string", Default: cmp.Or(value, ugi.Empty)}
		switch key.Type {
		case Switch:
			options = append(options, ugi.Option{Name: key.Name, Type: "check", Default: strconv.FormatBool(b.spec.on(key.Name))})
		case Integer:
			options = append(options, key.spin(b.spec.Number(key.Name), 1))
		case Number:
			text.Min, text.Max = decimal(key.Min), decimal(key.Max)
			options = append(options, text, key.spin(b.spec.Number(key.Name), 1000))
		case Duration:
			span, _ := time.ParseDuration(value)
			options = append(options, text, key.spin(span.Seconds(), 1000))
		default:
			if key.Name != nameKey.Name {
				options = append(options, text)
			}
		}
	}
	return options
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// spin announces a numeric key in units of 1/scale. Zero stands for no value.
func (k Key) spin(value, scale float64) ugi.Option {
	const largest = 1 << 53 // a bot of a user's may name no bounds
	low, high := max(math.Ceil(k.Min*scale), -largest), min(math.Floor(k.Max*scale), largest)
	value = math.Round(value * scale)
	return ugi.Option{Name: k.Name + thousandthsSuffix[k.Type], Type: "spin", Default: decimal(value), Min: decimal(min(low, value)), Max: decimal(max(high, value))}
}

func (b *servedBot) SetOption(name, value string) (err error) {
	switch {
	case strings.EqualFold(name, ugi.SeedOption):
		seed, err := strconv.ParseUint(value, 10, 64)
		if err != nil && value != ugi.Empty {
			return fmt.Errorf("%s cannot be %.60q (accepted: a whole number of 64 bits)", ugi.SeedOption, value)
		} else if err == nil {
			b.seed = seed
		}
		return nil
	case strings.EqualFold(name, ugi.QuietLimitOption):
		limit, err := Key{Name: ugi.QuietLimitOption, Type: Integer, Min: 1, Max: game.MaxQuietLimit}.normalize(value)
		if err != nil {
			return err
		}
		b.rules.QuietLimit, _ = strconv.Atoi(limit)
	default:
		if err := b.setKey(name, value); err != nil {
			return err
		}
	}
	b.closePlayer()
	return nil
}

func (b *servedBot) setKey(name, value string) error {
	for _, key := range b.spec.Keys() {
		suffix, scaled := thousandthsSuffix[key.Type]
		if key.Type != Integer && !scaled || !strings.EqualFold(name, key.Name+suffix) {
			continue
		}
		n, err := strconv.ParseInt(value, 10, 64)
		switch {
		case value == ugi.Empty || err == nil && n == 0 && key.Default == "" && key.Min > 0:
			value = ugi.Empty
		case scaled && err != nil:
			return fmt.Errorf("%s cannot be %.60q (accepted: a whole number)", name, value)
		case key.Type == Number:
			value = decimal(float64(n) / 1000)
		case key.Type == Duration:
			value += "ms"
		}
		name = key.Name
		break
	}
	if value == ugi.Empty {
		if key, err := b.spec.kind.key(name); err == nil {
			b.spec = b.spec.without(key.Name)
		}
		return nil
	}
	spec, err := b.spec.With(name, value)
	if err == nil {
		b.spec = spec
	}
	return err
}
