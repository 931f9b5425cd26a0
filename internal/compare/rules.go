package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/selfplay"
	"alquerque/selfplay/check"
)

// checkRules checks the new bot, and the old one only if there is a failure to compare.
func (c *comparison) checkRules(ctx context.Context) (Finding, error) {
	options := check.Options{Seed: c.Seed, Workers: c.Workers, Progress: c.Progress}
	newer, err := check.Run(ctx, c.newer.spec, options)
	if err != nil {
		return Finding{}, err
	}
	older := &check.Result{}
	if newer.Count(check.Fail) > 0 {
		if older, err = check.Run(ctx, c.older.spec, options); err != nil {
			return Finding{}, err
		}
	}
	f := Finding{Kind: Rules, Status: check.Pass, Summary: fmt.Sprintf("It passed %s.", format.Plural(newer.Count(check.Pass), "check"))}
	var broken, open []string
	for _, now := range newer.Checks {
		before := check.Pass
		if at := slices.IndexFunc(older.Checks, func(c check.Check) bool { return c.Name == now.Name }); at >= 0 {
			before = older.Checks[at].Status
		}
		switch {
		case now.Status == check.Inconclusive:
			open = append(open, now.Name)
		case now.Status != check.Fail:
		case before == check.Fail:
			f.Remarks = append(f.Remarks, fmt.Sprintf("Both bots fail the check %s. %s", now.Name, now.Rule))
		case before == check.Inconclusive && older.Count(check.Fail) > 0:
			f.Remarks = append(f.Remarks, fmt.Sprintf("The new bot fails the check %s, which the old one's failures may hide. %s", now.Name, now.Rule))
			open = append(open, now.Name)
		default:
			if broken = append(broken, now.Name); f.Example == nil {
				f.Cause, f.Example = "It breaks this rule: "+now.Rule, now.Failure
			}
		}
	}
	if len(broken) > 0 {
		f.Status, f.Summary = check.Fail, fmt.Sprintf("The new bot fails %s, and the old one does not.", strings.Join(broken, " and "))
	} else if len(open) > 0 {
		f.Status = check.Inconclusive
		f.Summary += fmt.Sprintf(" %d could not be settled, such as %s.", len(open), open[0])
	}
	return f, nil
}

const forfeitCause = "It crashes, hangs or plays an illegal move in rare positions. Its last output may say why."

// judgeForfeits fails the rules if the new bot left questions unanswered, and the old one hardly any.
func (c *comparison) judgeForfeits(ctx context.Context, f *Finding) {
	forfeits, older := c.newer.forfeits, len(c.older.forfeits)
	if len(forfeits) == 0 {
		return
	}
	sentence := fmt.Sprintf("The new bot gave no legal move in %s, and the old one in %s.", format.Plural(len(forfeits), "position"), countOrNone(older))
	if older > 0 && !isNew(len(forfeits), older) {
		f.Remarks = append(f.Remarks, sentence)
		return
	}
	smallest := slices.MinFunc(forfeits, bySize)
	f.Status, f.Summary, f.Cause = check.Fail, sentence, forfeitCause
	f.Example = c.newer.failure(ctx, fault{smallest, "a legal move", smallest.last().forfeit.Error()})
}

// judgeForfeitedGames does the same for the match. A loss on time breaks no rule.
func (c *comparison) judgeForfeitedGames(f *Finding) {
	var newer []selfplay.Failure
	for _, failure := range c.Match.Failures {
		if failure.Ending == datasets.OutOfTime {
			continue
		}
		if failure.Bot == c.Old.Name {
			return
		}
		newer = append(newer, failure)
	}
	if len(newer) > 0 && len(c.older.forfeits) == 0 && len(f.Remarks) == 0 {
		f.Status, f.Summary, f.Cause, f.Example = check.Fail, newer[0].String()+". The old bot forfeited none.", forfeitCause, nil
	}
}
