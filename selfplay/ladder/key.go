package ladder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"alquerque/selfplay/bot"
)

// Key is the setting that changes a bot's strength, upward or downward.
type Key struct {
	// Name is a numeric key of the bot, "option.NAME" for an engine's option, or a
	// key that takes a time, whose values are then milliseconds.
	Name string
	// Low and High bound its values. If both are zero, the key's own bounds are used.
	Low, High float64
	Spacing   Spacing
}

// Spacing says how the first values to try are spread over a key's range.
type Spacing string

// Without a Spacing, a positive range whose ends differ by a factor of 20 or more is spaced by ratios.
const (
	ByDifferences Spacing = "difference"
	ByRatios      Spacing = "ratio"
)

// scale turns a place from 0 to 1 into a value of a key, and that into a bot.
type scale struct {
	Key
	whole bool
	unit  string
	// falling says that place 0 is the High end. Places run from weak to strong.
	falling bool
	botWith func(value float64, name string) (bot.Spec, error)
}

// searchLimits have bounds at which one move would take days.
var searchLimits = []string{"nodes", "depth", "iterations", "movetime"}

func (o Options) scale(ctx context.Context) (scale, error) {
	if o.Bot.Kind() == "" {
		return scale{Key: Key{Name: "strength", High: 1, Spacing: ByDifferences}, botWith: o.botAt}, nil
	}
	key, unit, err := numericKey(ctx, o.Bot, o.Key.Name)
	if err != nil {
		return scale{}, err
	}
	s := scale{Key: Key{key.Name, min(o.Key.Low, o.Key.High), max(o.Key.Low, o.Key.High), o.Key.Spacing}, whole: key.Type == bot.Integer, unit: unit}
	if s.Low == 0 && s.High == 0 {
		const widestBounds = 1e6
		if slices.Contains(searchLimits, strings.TrimPrefix(strings.ToLower(key.Name), "option.")) || key.Max-key.Min > widestBounds {
			return scale{}, fmt.Errorf("%s needs a range of values to try, as in %[1]s=MIN:MAX", key.Name)
		}
		s.Low, s.High = key.Min, key.Max
	}
	if s.Spacing == "" {
		const wideRatio = 20
		s.Spacing = ByDifferences
		if s.Low > 0 && s.High >= wideRatio*s.Low {
			s.Spacing = ByRatios
		}
	}
	s.botWith = func(value float64, name string) (bot.Spec, error) {
		spec, err := o.Bot.With(key.Name, decimal(value)+unit)
		if err != nil {
			return bot.Spec{}, err
		}
		return spec.With("name", name)
	}
	return s, s.check(key, o.Levels)
}

// numericKey gives a key that takes a time as a number of milliseconds.
func numericKey(ctx context.Context, spec bot.Spec, name string) (key bot.Key, unit string, err error) {
	var numeric []string
	for _, key := range spec.Keys() {
		if key.Type == bot.Duration && strings.EqualFold(key.Name, name) {
			key.Type, key.Min, key.Max = bot.Number, 1000*key.Min, 1000*key.Max
			return key, "ms", nil
		}
		if key.Type == bot.Integer || key.Type == bot.Number {
			numeric = append(numeric, key.Name)
		}
	}
	if spec.External() {
		numeric = append(numeric, "option.NAME")
	}
	switch {
	case numeric == nil && name == "":
		return key, "", fmt.Errorf("%s has no numeric key that could change its strength", spec.Name())
	case name == "":
		return key, "", fmt.Errorf("name the key that changes the strength of %s, as in --param KEY=MIN:MAX (it has: %s)", spec.Name(), strings.Join(numeric, ", "))
	}
	key, err = spec.NumericKey(ctx, name)
	return key, "", err
}

func (s scale) check(key bot.Key, levels int) error {
	switch {
	case !(s.Low < s.High) || math.IsInf(s.High-s.Low, 0):
		return fmt.Errorf("the range of %s needs two different numbers", s.Name)
	case s.Low < key.Min || s.High > key.Max:
		return fmt.Errorf("%s cannot go from %s to %s (accepted: %s)", s.Name, decimal(s.Low), decimal(s.High), key.Accepted())
	case s.whole && (s.Low != math.Round(s.Low) || s.High != math.Round(s.High)):
		return fmt.Errorf("%s takes whole numbers, and so must its range", s.Name)
	case s.whole && s.High-s.Low+1 < float64(levels):
		return fmt.Errorf("%s has %.0f values from %.0f to %.0f, too few for %d levels: ask for fewer, or widen the range",
			s.Name, s.High-s.Low+1, s.Low, s.High, levels)
	case s.Spacing != ByRatios && s.Spacing != ByDifferences:
		return fmt.Errorf("%.40q is not a spacing (accepted: %s, %s)", s.Spacing, ByDifferences, ByRatios)
	case s.Spacing == ByRatios && s.Low <= 0:
		return errors.New("spacing by ratios needs a range above zero")
	}
	return nil
}

func decimal(x float64) string { return strconv.FormatFloat(x+0, 'f', -1, 64) }

// value returns the key's value at a place, with no more digits than matter.
func (s scale) value(place float64) float64 {
	if s.falling {
		place = 1 - place
	}
	x := s.Low + place*(s.High-s.Low)
	if s.Spacing == ByRatios {
		x = s.Low * math.Pow(s.High/s.Low, place)
	}
	switch {
	case place <= 0:
		return s.Low
	case place >= 1:
		return s.High
	case s.whole:
		return math.Round(x)
	}
	digits := 3 + max(0, int(math.Log10(math.Abs(x)/(s.High-s.Low)+1e-9)+1))
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return min(max(x, s.Low), s.High)
}

// place is the inverse of value.
func (s scale) place(value float64) float64 {
	place := (value - s.Low) / (s.High - s.Low)
	if s.Spacing == ByRatios {
		place = math.Log(value/s.Low) / math.Log(s.High/s.Low)
	}
	if s.falling {
		return 1 - place
	}
	return place
}

// snap moves a place to that of a value that the key can have.
func (s scale) snap(place float64) float64 { return s.place(s.value(place)) }

// next returns the place of the whole number that lies some steps further towards the strong end.
func (s scale) next(place, steps float64) float64 {
	if s.falling {
		steps = -steps
	}
	return s.place(min(max(s.value(place)+steps, s.Low), s.High))
}

// text writes the value at a place, and setting the key with it: "nodes=400".
func (s scale) text(place float64) string    { return decimal(s.value(place)) + s.unit }
func (s scale) setting(place float64) string { return s.Name + "=" + s.text(place) }
