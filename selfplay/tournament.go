package selfplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// TournamentOptions says how to play a tournament. The zero value is a
// round-robin of 200 games a pairing, on all cores, and stores none.
type TournamentOptions struct {
	// Games is the number for each pairing, rounded up to whole pairs.
	Games int64
	// Gauntlet plays the first bot against each of the others, and no more.
	Gauntlet bool
	// Reach, unless zero, pairs only bots at most this far apart in the list,
	// which suits a ladder whose ends would learn nothing from each other.
	Reach int
	// Anchor names the bot rated zero. If it is empty, the mean rating is zero.
	Anchor string
	// Book, Rules, Seed, Clock, Runner and Dir are as in [MatchOptions].
	Book   *openings.Book
	Rules  game.Rules
	Seed   uint64
	Clock  bot.Clock
	Runner Runner
	Dir    string
	// Refereeing adds a clock for each bot, a time margin, adjudication and a protocol log.
	Refereeing Refereeing
	// Progress, unless nil, is called after each pair with the games counted and scheduled.
	Progress func(done, total int64)
}

// DefaultTournamentGames is the number of games in each pairing.
const DefaultTournamentGames = 200

// TournamentResult holds a tournament's ratings and results.
type TournamentResult struct {
	// Games is the number counted, over all pairings.
	Games int64 `json:"games"`
	stats.Ratings
	// Crosstable[i][j] holds the losses, draws and wins of Players[i] against Players[j].
	Crosstable [][]stats.Games `json:"crosstable"`
	OpeningUse
	Failures []Failure `json:"failures"`
	// Warnings says in sentences what limits the result. Show them with it.
	Warnings []string `json:"warnings"`
	// Settings is what decided the games.
	Settings datasets.Settings `json:"settings"`
}

const (
	maxEntrants = 100
	// With fewer games than this, a bot's interval is not to be trusted.
	enoughRatedGames = 60
)

// Tournament plays every pairing of bots on the same openings, a pair of games
// on each, and rates them. It finishes one opening before the next, so a larger
// Games extends a stored tournament.
func Tournament(ctx context.Context, bots []bot.Spec, options TournamentOptions) (*TournamentResult, error) {
	bots = bot.Distinct(bots...)
	if err := options.check(bots); err != nil {
		return nil, err
	}
	s := &series{
		kind: "tournament", plan: options.plan(), setup: Setup{bots, options.Rules, options.Seed, options.Clock, options.Refereeing}, book: options.Book,
		pairings: options.pairings(len(bots)), rounds: (cmp.Or(options.Games, DefaultTournamentGames) + 1) / 2, runner: options.Runner, dir: options.Dir,
	}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	var table stats.Crosstable
	result := &TournamentResult{Failures: []Failure{}, Warnings: []string{}, Settings: s.settings}
	s.count = func(pair Pair) bool {
		table.AddPair(pair[0].Black, pair[0].White, pair[0].Result, pair[1].Result)
		result.Games, result.Failures = result.Games+2, addFailures(result.Failures, pair[:]...)
		if options.Progress != nil {
			options.Progress(result.Games, s.games())
		}
		return false
	}
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	result.OpeningUse = s.OpeningUse
	if err := result.rate(&table, options.Anchor); err != nil {
		return nil, err
	}
	return result, nil
}

func (o TournamentOptions) check(bots []bot.Spec) error {
	var names []string
	for _, spec := range bots {
		names = append(names, spec.Name())
	}
	switch {
	case len(bots) < 2 || len(bots) > maxEntrants:
		return fmt.Errorf("a tournament takes 2 to %d bots, not %d", maxEntrants, len(bots))
	case o.Games < 0 || o.Games > 1<<40 || o.Reach < 0:
		return errors.New("the number of games or the reach is out of range")
	case o.Anchor != "" && !slices.Contains(names, o.Anchor):
		return fmt.Errorf("the anchor %q is not one of the bots (accepted: %s)", o.Anchor, strings.Join(names, "; "))
	}
	return nil
}

func (o TournamentOptions) plan() string {
	switch {
	case o.Gauntlet:
		return "gauntlet"
	case o.Reach > 0:
		return fmt.Sprintf("ladder of reach %d", o.Reach)
	}
	return "round-robin"
}

func (o TournamentOptions) pairings(bots int) (pairings [][2]int) {
	for a := range bots {
		for b := a + 1; b < bots; b++ {
			if o.Gauntlet && a == 0 || !o.Gauntlet && (o.Reach == 0 || b-a <= o.Reach) {
				pairings = append(pairings, [2]int{a, b})
			}
		}
	}
	return pairings
}

func (r *TournamentResult) rate(table *stats.Crosstable, anchor string) (err error) {
	if r.Ratings, err = table.Rate(anchor); err != nil {
		return err
	}
	for _, player := range r.Players {
		row := make([]stats.Games, len(r.Players))
		for j, opponent := range r.Players {
			row[j] = table.Against(player.Name, opponent.Name)
		}
		r.Crosstable = append(r.Crosstable, row)
	}
	if slices.ContainsFunc(r.Players, func(p stats.Rating) bool { return p.Games.Total() < enoughRatedGames }) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Too little data for the intervals: some bots played fewer than %d games.", enoughRatedGames))
	}
	r.Warnings = append(r.Warnings, warnings(r.OpeningUse, r.Failures)...)
	return nil
}
