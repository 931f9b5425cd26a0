package selfplay

import (
	"context"
	"fmt"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/progress"
	"alquerque/stats"
)

// RateOptions says how to rate the players of datasets. The zero value works.
type RateOptions struct {
	// Anchor names the player rated zero. If it is empty, the mean rating is zero.
	Anchor string
	// Player, unless nil, gives the name under which a side of a game is rated.
	// It is passed the name that the side would have otherwise.
	Player func(g *datasets.Game, side game.Side, name string) string
	// MergeNames takes a name for a player. Otherwise a player is one version of a bot
	// under one clock, and is named after its first dataset if others share its names.
	MergeNames bool
	// History lists a series of versions, the oldest first. A * stands for any text,
	// and the names that fit are taken in the order of the numbers in them. If it is
	// empty, the series is the largest set of names that differ only in numbers.
	History []string
	// Progress, unless nil, is told how many games have been read.
	Progress progress.Func
}

// RateResult holds the ratings of the players of some datasets.
type RateResult struct {
	// Games is the number counted.
	Games int64 `json:"games"`
	stats.Ratings
	// History names a series of versions among Players, the oldest first.
	History  []string  `json:"history"`
	Datasets []string  `json:"datasets"`
	Failures []Failure `json:"failures"`
	// Warnings says in sentences what limits the result. Show them with it.
	Warnings []string `json:"warnings"`
}

// Rate rates the players of any datasets together, as a tournament would. Games need
// not come in pairs. All games from one opening are one independent sample, so games
// that two datasets share do not narrow the intervals. Players that no chain of games
// links are rated in groups; see [stats.Rating].
func Rate(ctx context.Context, set datasets.Set, options RateOptions) (*RateResult, error) {
	set, biased := set.Unbiased()
	r := rater{RateOptions: options, total: int64(set.Len()), result: RateResult{Failures: []Failure{}}}
	names, warnings := playerNames(set, options)
	for i, d := range set {
		r.names, r.result.Datasets = names[i], append(r.result.Datasets, d.Dir)
		if err := r.read(ctx, d); err != nil {
			return nil, err
		}
	}
	var err error
	if r.result.Ratings, err = r.table.RateGroups(options.Anchor); err != nil {
		return nil, err
	}
	if r.result.History, err = history(r.result.Players, options.History); err != nil {
		return nil, err
	}
	r.result.Warnings = slices.Concat([]string{}, warnings, biased, r.warnings())
	r.result.Warnings = append(r.result.Warnings, judgeRatings(&r.result.Ratings, r.result.Failures)...)
	r.result.Warnings = append(r.result.Warnings, failureWarnings(r.result.Failures)...)
	return &r.result, nil
}

type rater struct {
	RateOptions
	table  stats.Crosstable
	result RateResult
	// names holds the players of the current dataset that are rated under another name.
	names       map[string]string
	done, total int64
	// unfinished and againstSelf count games that are left out.
	unfinished, againstSelf int64
}

func (r *rater) read(ctx context.Context, d *datasets.Dataset) error {
	var pair []*datasets.Game
	flush := func() {
		r.count(pair)
		r.done, pair = r.done+int64(len(pair)), pair[:0]
		r.Progress.Report("rating", r.done, r.total)
	}
	for g, err := range d.Games() {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(pair) > 0 && g.Pair != pair[0].Pair {
			flush()
		}
		pair = append(pair, g)
	}
	flush()
	return nil
}

// count enters the games of one pair, or a game without a partner.
func (r *rater) count(games []*datasets.Game) {
	var kept []*datasets.Game
	for _, g := range games {
		g.Black, g.White = r.name(g, game.Black), r.name(g, game.White)
		switch {
		case g.Result == game.Unfinished:
			r.unfinished++
		case g.Black == g.White:
			r.againstSelf++
		default:
			kept = append(kept, g)
		}
	}
	if len(kept) == 0 {
		return
	}
	r.result.Games += int64(len(kept))
	r.result.Failures = addFailures(r.result.Failures, kept...)
	opening, first := openingKey(kept...), kept[0]
	if len(kept) == 2 && first.Black == kept[1].White && first.White == kept[1].Black {
		r.table.AddPairFrom(opening, first.Black, first.White, first.Result, kept[1].Result)
		return
	}
	for _, g := range kept {
		r.table.AddPairFrom(opening, g.Black, g.White, g.Result, game.Unfinished)
	}
}

func (r *rater) name(g *datasets.Game, side game.Side) string {
	name := g.Player(side)
	if other, ok := r.names[name]; ok {
		name = other
	}
	if r.Player != nil {
		return r.Player(g, side, name)
	}
	return name
}

func (r *rater) warnings() (lines []string) {
	if r.unfinished > 0 {
		lines = append(lines, fmt.Sprintf("Not counted: %s.", format.Plural(r.unfinished, "unfinished game")))
	}
	if r.againstSelf > 0 {
		lines = append(lines, fmt.Sprintf("Not counted: %s with the same name on both sides.", format.Plural(r.againstSelf, "game")))
	}
	if groups := r.result.Players[len(r.result.Players)-1].Group; groups > 0 {
		lines = append(lines, fmt.Sprintf("The players fall into %d groups that no game links. Ratings can be compared only within a group: "+
			"play a match between two groups to join them.", groups))
	}
	return lines
}

// judgeRatings takes the intervals from players whose games were too often decided
// by their forfeits, and returns a warning if some data are too thin.
func judgeRatings(ratings *stats.Ratings, failures []Failure) []string {
	thin := 0
	for _, p := range ratings.Players {
		if p.Caveat != "" {
			thin++
		}
	}
	for i, p := range ratings.Players {
		forfeits := forfeitsBy(failures, p.Name)
		if !tooManyForfeits(forfeits, p.Games.Total()) {
			continue
		}
		for j := range ratings.Players {
			// The others are measured from the anchor, and of two players each from the other.
			other := &ratings.Players[j]
			if j == i || other.Group == p.Group && (p.Name == ratings.Anchor || len(ratings.Players) == 2) {
				other.Caveat = fmt.Sprintf("no interval, because %s forfeited %d of its %d games", p.Name, forfeits, p.Games.Total())
			}
			if j == i || j == i-1 {
				other.LOSNext = nil
			}
		}
	}
	if thin == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Too little data for the intervals of %s: an interval needs 30 openings, "+
		"5 of them with an unusual result, and points that went both ways.", format.Plural(thin, "player"))}
}
