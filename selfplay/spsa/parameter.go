package spsa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"alquerque/selfplay/bot"
)

// Parameter is a numeric key of a bot, and where to look for its best value.
type Parameter struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	// Step is how far to either side the games try. Zero has [Tune] find it.
	Step    float64 `json:"step"`
	Integer bool    `json:"integer"`
}

// Unbounded is the Max, and negated the Min, of an option that announces none.
const Unbounded = 1e9

// ParseParameter reads "NAME", "NAME=MIN:MAX" or "NAME=MIN:MAX:STEP". The start
// is the bot's own value, and the range is by default all that the key accepts.
func ParseParameter(ctx context.Context, spec bot.Spec, text string) (Parameter, error) {
	p, err := parseParameter(ctx, spec, text)
	if err != nil {
		return Parameter{}, fmt.Errorf("parameter %.80q: %w", text, err)
	}
	return p, nil
}

func parseParameter(ctx context.Context, spec bot.Spec, text string) (Parameter, error) {
	name, bounds, bounded := strings.Cut(text, "=")
	key, err := spec.NumericKey(ctx, strings.TrimSpace(name))
	if err != nil {
		return Parameter{}, err
	}
	p, ok := parameterOf(key)
	if !ok {
		return p, fmt.Errorf("there is no number to start from: give the bot %s=VALUE", key.Name)
	}
	fields := strings.Split(bounds, ":")
	if bounded && !readNumbers(fields, &p.Min, &p.Max, &p.Step) {
		return p, fmt.Errorf("want %s=MIN:MAX or %[1]s=MIN:MAX:STEP", key.Name)
	}
	if p.Min < key.Min || p.Max > key.Max {
		return p, fmt.Errorf("the bot accepts only %s", key.Accepted())
	}
	if len(fields) == 3 && p.Step == 0 {
		return p, errors.New("the step must be above zero")
	}
	return p, p.check()
}

// parameterOf reports false for a key without a value.
func parameterOf(key bot.Key) (Parameter, bool) {
	p := Parameter{Name: key.Name, Min: key.Min, Max: key.Max, Integer: key.Type == bot.Integer}
	if math.IsInf(p.Min, 0) {
		p.Min = -Unbounded
	}
	if math.IsInf(p.Max, 0) {
		p.Max = Unbounded
	}
	var err error
	p.Start, err = strconv.ParseFloat(key.Default, 64)
	return p, err == nil
}

func readNumbers(fields []string, targets ...*float64) bool {
	for i, field := range fields {
		x, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || i >= len(targets) {
			return false
		}
		*targets[i] = x
	}
	return len(fields) >= 2
}

func (p Parameter) check() error {
	switch {
	case math.IsInf(p.Max-p.Min, 0):
		return errors.New("the range must be finite")
	case !(p.Min < p.Max):
		return fmt.Errorf("the range %g to %g is empty", p.Min, p.Max)
	case p.Integer && (p.Min != math.Trunc(p.Min) || p.Max != math.Trunc(p.Max)):
		return fmt.Errorf("%s is a whole number, so its bounds must be too", p.Name)
	case !(p.Start >= p.Min && p.Start <= p.Max):
		return fmt.Errorf("the bot's value, %g, is outside the range %g to %g", p.Start, p.Min, p.Max)
	case !(p.Step >= 0 && p.Step <= p.Max-p.Min):
		return fmt.Errorf("the step, %g, must be above zero and within the width of the range", p.Step)
	}
	return nil
}

// With a smaller step, the two sides of a game often get the same whole number.
const leastWholeStep = 0.5

// Warning says why tuning would learn little about p, or is empty.
func (p Parameter) Warning() string {
	if !p.Integer || p.Step == 0 || p.Step >= leastWholeStep {
		return ""
	}
	return fmt.Sprintf("%s is a whole number, so with a step of %g both sides often get the same value, and it will hardly move: "+
		"use a step of %g or more.", p.Name, p.Step, leastWholeStep)
}

func (p Parameter) clamp(x float64) float64 { return min(max(x, p.Min), p.Max) }

// widestStep leaves a value room to move within its range.
func (p Parameter) widestStep() float64 {
	if p.Integer {
		return max((p.Max-p.Min)/4, leastWholeStep)
	}
	return (p.Max - p.Min) / 4
}

// limit ends the range at x, on the side of a direction: 1 or -1.
func (p *Parameter) limit(direction, x float64) {
	if direction > 0 {
		p.Max = x
	} else {
		p.Min = x
	}
}

// round returns the value that a bot is given for x. A whole number is rounded
// up if the fraction and dither reach one, so a random dither keeps the mean.
// Any other keeps the digits that are worth a thousandth of a step.
func (p Parameter) round(x, dither float64) float64 {
	if p.Integer {
		return p.clamp(math.Floor(x + dither))
	}
	decimals := max(0, 3-int(math.Floor(math.Log10(p.Step))))
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals, 64), 64)
	return p.clamp(x + 0) // adding zero turns -0 into 0
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// settingsText spells values as in a spec.
func settingsText(parameters []Parameter, values []float64) string {
	parts := make([]string, len(values))
	for i, p := range parameters {
		parts[i] = p.Name + "=" + number(values[i])
	}
	return strings.Join(parts, ",")
}

func starts(parameters []Parameter) (values []float64) {
	for _, p := range parameters {
		values = append(values, p.Start)
	}
	return values
}

func withValues(spec bot.Spec, name string, parameters []Parameter, values []float64) (_ bot.Spec, err error) {
	for i, p := range parameters {
		if spec, err = spec.With(p.Name, number(values[i])); err != nil {
			return bot.Spec{}, err
		}
	}
	return spec.With("name", name)
}
