package compare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/selfplay/check"
)

// tooSlow is the ratio of processor times from which a bot must be shown to be stronger.
const tooSlow = 1.2

// pace is what the new bot and the old one spent on the survey.
type pace struct {
	spent [2]time.Duration
	nodes [2]int64
	// timed is the number of the new bot's searches that these count.
	timed int
	// logRatios has an entry for each round.
	logRatios []float64
}

func (p *pace) add(r round) {
	var spent [2]time.Duration
	for side, games := range r {
		for _, a := range slices.Concat(games...) {
			if a.spent > 0 {
				spent[side], p.nodes[side], p.timed = spent[side]+a.spent, p.nodes[side]+a.nodes, p.timed+1-side
			}
		}
		p.spent[side] += spent[side]
	}
	if spent[0] > 0 && spent[1] > 0 {
		p.logRatios = append(p.logRatios, math.Log(float64(spent[0])/float64(spent[1])))
	}
}

// ratios returns the new bot's time over the old one's, and the least that this is likely to be.
func (p *pace) ratios() (ratio, least float64) {
	mean, deviation := stat.MeanStdDev(p.logRatios, nil)
	rounds := float64(len(p.logRatios))
	t := distuv.StudentsT{Sigma: 1, Nu: rounds - 1}.Quantile(1 - chance)
	return math.Exp(mean), math.Exp(mean - t*deviation/math.Sqrt(rounds))
}

// speed judges the survey's times, as if the new bot were no stronger.
func (c *comparison) speed() Finding {
	f := Finding{Kind: Speed, Status: check.Inconclusive}
	counted, sameLimits := c.pace.nodes[0] > 0 && c.pace.nodes[1] > 0, c.newer.own == c.older.own
	switch {
	case c.timed():
		f.Summary = "This needs a limit of nodes or depth for both bots. Under a limit of time, a slower bot is a weaker one."
		return f
	case !sameLimits && (!counted || c.newer.spec.Resolved().Kind() != c.older.spec.Resolved().Kind()):
		f.Summary = "The bots have different limits, so they never do the same work."
		return f
	case len(c.pace.logRatios) < 2:
		f.Summary = "Too few searches were timed."
		return f
	}
	ratio, least := c.pace.ratios()
	nodeRatio, work := 1.0, "the same searches"
	if counted {
		nodeRatio = float64(c.pace.nodes[0]) / float64(c.pace.nodes[1])
	}
	if !sameLimits && nodeRatio > 1 {
		ratio, least, nodeRatio, work = ratio/nodeRatio, least/nodeRatio, 1, "a node"
	}
	each := func(side int) float64 { return 1000 * c.pace.spent[side].Seconds() / float64(c.pace.timed) }
	f.Summary = fmt.Sprintf("It takes %.2f times the processor time for %s (%.3f ms a move, against %.3f).", ratio, work, each(0), each(1))
	// Two builds of one program can differ by a few percent, however often they are timed.
	const surelySlower = 1.05
	switch {
	case ratio < tooSlow:
		f.Status = check.Pass
	case least < surelySlower:
		f.Summary += " The times vary too much to be sure."
	case nodeRatio*nodeRatio > ratio:
		f.Status, f.Cause = check.Fail, fmt.Sprintf("It searches %.2f times as many nodes: look at the order of the moves, the hash table and the pruning.", nodeRatio)
	default:
		f.Status, f.Cause = check.Fail, "Each node has become slower: profile the inner loop, with its evaluation and move generation, and check the compiler's flags."
	}
	return f
}

// slowSearch returns the smallest position whose search was no shorter than usual, and slower by about the usual ratio. It may be nil.
func (c *comparison) slowSearch(ctx context.Context) *check.Failure {
	ratio, _ := c.pace.ratios()
	var found *fault
	for i, newer := range c.surveyed[c.newer] {
		older := c.surveyed[c.older][i]
		if len(newer) == 0 || len(older) == 0 || older[0].spent*time.Duration(c.pace.timed) < c.pace.spent[1] {
			continue
		}
		typical := math.Abs(float64(newer[0].spent)/float64(older[0].spent)/ratio-1) < 0.1
		if typical && (found == nil || bySize(newer[:1], found.answers) < 0) {
			cost := func(a answer) string { return fmt.Sprintf("%.3f ms (%v)", 1000*a.spent.Seconds(), a.reply) }
			found = &fault{newer[:1], cost(older[0]) + ", as the old bot", cost(newer[0])}
		}
	}
	if found == nil {
		return nil
	}
	return c.newer.failure(ctx, *found)
}
