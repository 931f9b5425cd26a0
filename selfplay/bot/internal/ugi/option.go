package ugi

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Option is a setting that an engine offers.
type Option struct {
	Name, Type, Default string
	// Min and Max are empty unless the option is a number.
	Min, Max string
	// Choices holds the values of a combo.
	Choices []string
}

// Options that the runner sets itself, on an engine that announces them.
const (
	QuietLimitOption = "QuietLimit"
	SeedOption       = "GameSeed"
)

// Empty is the value of an option that has none.
const Empty = "<empty>"

var optionTypes = []string{"check", "spin", "combo", "button", "string"}

func (o Option) String() string {
	text := fmt.Sprintf("option name %s type %s default %s", o.Name, o.Type, o.Default)
	if o.Min != "" {
		text += fmt.Sprintf(" min %s max %s", o.Min, o.Max)
	}
	return text
}

// parseOption reads what follows "option". The name may hold any words, and the
// fields after the type may come in any order.
func parseOption(words []string) (o Option) {
	if len(words) > 0 && words[0] == "name" {
		words = words[1:]
	}
	at := typeIndex(words)
	if at < 0 {
		return Option{Name: strings.Join(words, " ")}
	}
	o.Name, o.Type, words = strings.Join(words[:at], " "), strings.ToLower(words[at+1]), words[at+2:]
	if o.Type == "string" {
		// Its default may hold any words. A fraction comes as a string with bounds at the end.
		if n := len(words) - 4; n >= 0 && words[n] == "min" && isNumber(words[n+1]) && words[n+2] == "max" && isNumber(words[n+3]) {
			o.Min, o.Max, words = words[n+1], words[n+3], words[:n]
		}
		o.Default = strings.TrimSpace(strings.TrimPrefix(strings.Join(words, " "), "default"))
		return o
	}
	field := new(string)
	for _, word := range words {
		switch {
		case word == "default":
			field = &o.Default
		case word == "min" && o.Type != "combo":
			field = &o.Min
		case word == "max" && o.Type != "combo":
			field = &o.Max
		case word == "var":
			o.Choices = append(o.Choices, "")
			field = &o.Choices[len(o.Choices)-1]
		default:
			*field = strings.TrimSpace(*field + " " + word)
		}
	}
	return o
}

// typeIndex finds the word "type" that ends an option's name, or returns -1.
func typeIndex(words []string) int {
	unknown := -1
	for i := 1; i+1 < len(words); i++ {
		if words[i] != "type" {
			continue
		}
		if slices.Contains(optionTypes, strings.ToLower(words[i+1])) {
			return i
		}
		unknown = i
	}
	return unknown
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// Range returns the bounds of a numeric option. Those that it does not name are infinite.
func (o Option) Range() (low, high float64) {
	bound := func(text string, sign int) float64 {
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return x
		}
		return math.Inf(sign)
	}
	return bound(o.Min, -1), bound(o.Max, 1)
}

// Whole reports whether the option takes only whole numbers: it is a spin, and
// announces no fraction itself.
func (o Option) Whole() bool {
	return o.Type == "spin" && !strings.Contains(o.Default+o.Min+o.Max, ".")
}

// Numeric reports whether the option takes only numbers.
func (o Option) Numeric() bool { return o.Type == "spin" || isNumber(o.Min) || isNumber(o.Max) }

// normalize checks a user's value, and spells it as the engine expects it.
func (o Option) normalize(value string) (string, error) {
	refuse := func(accepted string) (string, error) {
		return "", fmt.Errorf("its option %s cannot be %q (accepted: %s)", o.Name, value, accepted)
	}
	switch {
	case o.Type == "check":
		on, err := strconv.ParseBool(strings.ToLower(value))
		if err != nil {
			return refuse("true or false")
		}
		if o.Default == "0" || o.Default == "1" { // the engine has its own spelling
			return value, nil
		}
		return strconv.FormatBool(on), nil
	case o.Type == "button" && value != "" && !strings.EqualFold(value, "true"):
		return refuse("true or nothing, which presses the button")
	case len(o.Choices) > 0:
		at := slices.IndexFunc(o.Choices, func(choice string) bool { return strings.EqualFold(choice, value) })
		if at < 0 {
			return refuse(strings.Join(o.Choices, ", "))
		}
		return o.Choices[at], nil
	case o.Numeric() && value == Empty:
		return o.Default, nil
	case o.Numeric():
		x, err := strconv.ParseFloat(strings.ReplaceAll(value, "_", ""), 64)
		if low, high := o.Range(); err != nil || !(x >= low && x <= high) || math.IsInf(x, 0) || o.Whole() && x != math.Trunc(x) {
			return refuse(o.acceptedNumbers())
		}
		if o.Whole() && strings.ContainsAny(value, "._eE") { // plain digits may be more than a float holds
			return strconv.FormatFloat(x, 'f', 0, 64), nil
		}
		return strings.ReplaceAll(value, "_", ""), nil
	}
	return value, nil
}

func (o Option) acceptedNumbers() string {
	text := "a number"
	if o.Whole() {
		text = "a whole number"
	}
	if o.Min != "" {
		text += " from " + o.Min
	}
	if o.Max != "" && o.Min == "" {
		text += " up"
	}
	if o.Max != "" {
		text += " to " + o.Max
	}
	return text
}

// Option returns an announced option. Case does not matter.
func (e *Engine) Option(name string) (Option, bool) {
	at := slices.IndexFunc(e.Options, func(o Option) bool { return strings.EqualFold(o.Name, name) })
	if at < 0 {
		return Option{}, false
	}
	return e.Options[at], true
}

// SetOption sends an option along with the next request.
func (e *Engine) SetOption(name, value string) {
	e.request = fmt.Appendf(e.request, "setoption name %s value %s\n", name, value)
}

// FindOption is Option for a user's choice. An engine would ignore a misspelt
// option, and a test would then measure nothing. One that announces no options
// is given the benefit of the doubt.
func (e *Engine) FindOption(name string) (Option, error) {
	option, ok := e.Option(name)
	if ok || len(e.Options) == 0 {
		return option, nil
	}
	var names []string
	for _, o := range e.Options {
		names = append(names, o.Name)
	}
	return Option{}, fmt.Errorf("the engine has no option %q (accepted: %s)", name, strings.Join(names, ", "))
}

// SetCheckedOption is SetOption, unless FindOption fails or the value does not fit the option.
func (e *Engine) SetCheckedOption(name, value string) error {
	option, err := e.FindOption(name)
	if err == nil {
		value, err = option.normalize(value)
	}
	switch {
	case err != nil:
		return err
	case option.Type == "button":
		e.request = fmt.Appendf(e.request, "setoption name %s\n", option.Name)
	default:
		e.SetOption(cmp.Or(option.Name, name), value)
	}
	return nil
}

// parseSetOption reads what follows "setoption".
func parseSetOption(words []string) (name, value string) {
	if len(words) > 0 && words[0] == "name" {
		words = words[1:]
	}
	if at := slices.Index(words, "value"); at >= 0 {
		return strings.Join(words[:at], " "), strings.Join(words[at+1:], " ")
	}
	return strings.Join(words, " "), ""
}
