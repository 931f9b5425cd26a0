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
	// empty, the series is the largest set of names that differ only in numbers, or
	// a longer run of matches in which each new bot became the old one.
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
// links are rated in groups; see [stats.Rating]. Forfeits are listed, and not rated.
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
	ratings, doubts, err := r.games.rate(ctx, options.Anchor)
	if err != nil {
		return nil, err
	}
	r.result.Ratings, r.result.Games = ratings, r.result.Games-r.games.leftOut
	if r.result.History, err = history(r.result.Players, options.History, r.result.Datasets); err != nil {
		return nil, err
	}
	if run := succession(set, names, r.result.Players); len(options.History) == 0 && len(run) > max(2, len(r.result.History)) {
		r.result.History = run
	}
	r.result.Warnings = slices.Concat([]string{}, warnings, biased, r.warnings(), doubts, failureWarnings(r.result.Failures))
	return &r.result, nil
}

type rater struct {
	RateOptions
	games  ratedGames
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
		if g.Ending == datasets.OutOfTime && d.Settings.Kind == "import" {
			g.Ending = datasets.Resignation // among people, the clock is a part of the game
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
	r.games.add(kept...)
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
	return lines
}
