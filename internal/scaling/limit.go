package scaling

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"alquerque/selfplay/bot"
)

// limit is a key that bounds a bot's search. Its budgets are whole numbers of units.
type limit struct {
	key string
	// unit is zero unless the key takes a time.
	unit time.Duration
	// patience is how many larger budgets may fail to double the cost, before the bot
	// is taken to ignore them.
	patience int
}

const depthKey = "depth"

// limitsOf returns the limit that a bot names, or else all that it takes, the finest first.
func limitsOf(spec bot.Spec) ([]limit, error) {
	tick := 100 * time.Microsecond
	if spec.External() {
		tick = time.Millisecond // the protocol has nothing finer
	}
	all := []limit{{"iterations", 0, 7}, {"nodes", 0, 7}, {depthKey, 0, 7}, {"movetime", tick, 3}}
	all = slices.DeleteFunc(all, func(l limit) bool {
		return !slices.ContainsFunc(spec.Keys(), func(k bot.Key) bool { return k.Name == l.key })
	})
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no budget to vary (accepted: a bot that takes iterations, nodes, depth or movetime)", spec.Name())
	}
	if at := slices.IndexFunc(all, func(l limit) bool { return spec.Value(l.key) != "" }); at >= 0 {
		return all[at : at+1], nil
	}
	return all, nil
}

// value writes a budget as a spec takes it.
func (l limit) value(budget float64) string {
	if l.unit > 0 {
		return (time.Duration(budget) * l.unit).String()
	}
	return strconv.FormatFloat(budget, 'f', 0, 64)
}

// after returns the next budget to time.
func (l limit) after(budget float64) float64 {
	if l.key == depthKey {
		return budget + 1
	}
	return 4 * budget
}

// round returns a budget near x that a person might have chosen.
func (l limit) round(x float64) float64 {
	if l.key == depthKey {
		return math.Round(x)
	}
	decade := math.Pow(10, math.Floor(math.Log10(x)))
	return math.Round(decade * nearest(x/decade, []float64{1, 1.5, 2, 3, 4, 5, 7, 10}))
}

func nearest(x float64, choices []float64) float64 {
	best := choices[0]
	for _, c := range choices {
		if math.Abs(math.Log(c/x)) < math.Abs(math.Log(best/x)) {
			best = c
		}
	}
	return best
}

// budgetOf reads a value that a spec has accepted: a number, or a time as milliseconds.
func budgetOf(value string) float64 {
	if d, err := time.ParseDuration(value); err == nil {
		return milliseconds(d)
	}
	x, _ := strconv.ParseFloat(value, 64)
	return x
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// curveNames returns the bots' names. One that is named by its spec loses the budget
// in it, which no longer holds, unless only that tells it from another.
func curveNames(bots []bot.Spec, keys []string) []string {
	var short, names []string
	for i, spec := range bots {
		name := spec.Name()
		if kind, rest, ok := strings.Cut(name, ":"); ok && name == spec.String() {
			rest = strings.Trim(strings.Replace(","+rest+",", ","+keys[i]+"="+spec.Value(keys[i])+",", ",", 1), ",")
			name = strings.TrimSuffix(kind+":"+rest, ":")
		}
		short = append(short, name)
	}
	for i, name := range short {
		if slices.Contains(short[:i], name) || slices.Contains(short[i+1:], name) {
			name = bots[i].Name()
		}
		names = append(names, name)
	}
	return names
}
