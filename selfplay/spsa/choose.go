package spsa

import (
	"context"
	"regexp"
	"strings"

	"alquerque/selfplay/bot"
)

// Omission is a numeric key that was not tuned.
type Omission struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Games would only say "more" of a budget or a resource. These match a whole name, so
// that a constant of the search, such as NullMoveDepth, is still tuned.
var (
	budgetName = regexp.MustCompile(`^(uci|ugi)?(max|min|minimum|search|num)?` +
		`(depth|ply|plies|lookahead|nodes?|iterations?|playouts?|rollouts?|simulations?|visits|(move|think|thinking)?time|(move)?overhead|level|skill|skilllevel|elo)` +
		`(limit|count|ms|permove)?$`)
	resourceName = regexp.MustCompile(`^(max|num)?(hash|hashtable|tt|cache|memory|threads?|cores|workers|multipv)(size|count|bits)?(mb|mib|kb)?$`)
	seedName     = regexp.MustCompile(`^(random|rng)?seed$`)
	// The built-in searches have these to play worse or more varied games.
	randomnessName = regexp.MustCompile(`^(noise|random|dirichlet|temperature)$`)
	separators     = regexp.MustCompile(`[ _.-]`)
)

// candidates divides a bot's numeric keys by what their names and ranges say.
func candidates(ctx context.Context, spec bot.Spec) (taken []Parameter, left []Omission, err error) {
	keys, err := spec.NumericKeys(ctx)
	for _, key := range keys {
		p, hasValue := parameterOf(key)
		name := separators.ReplaceAllString(strings.ToLower(strings.TrimPrefix(p.Name, "option.")), "")
		switch {
		case !hasValue:
		case budgetName.MatchString(name):
			left = append(left, Omission{p.Name, "it is the budget"})
		case resourceName.MatchString(name):
			left = append(left, Omission{p.Name, "it is a resource"})
		case seedName.MatchString(name):
			left = append(left, Omission{p.Name, "it is a seed"})
		case randomnessName.MatchString(p.Name) && p.Start == 0:
			left = append(left, Omission{p.Name, "it adds randomness, and is off"})
		case p.check() != nil:
			left = append(left, Omission{p.Name, p.check().Error()})
		default:
			taken = append(taken, p)
		}
	}
	return taken, left, err
}
