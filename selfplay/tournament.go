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
	"alquerque/internal/progress"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/internal/runstore"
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
	// Book, Rules, Seed, Runner and Dir are as in [MatchOptions].
	Book   *openings.Book
	Rules  game.Rules
	Seed   uint64
	Runner Runner
	Dir    string
	// Refereeing adds clocks, adjudication and a protocol log.
	Refereeing Refereeing
	// Progress, unless nil, is told the games counted and scheduled.
	Progress progress.Func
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
	// Pairings holds what each pairing shows by itself.
	Pairings []Pairing `json:"pairings"`
	OpeningUse
	Failures []Failure `json:"failures"`
	// StoredGames is how many of Games were read from the folder, and not played now.
	StoredGames int64 `json:"stored_games"`
	// Efforts holds what each bot spent on its moves, in the order of Settings.Bots.
	Efforts []Effort `json:"efforts"`
	// Warnings says in sentences what limits the result. Show them with it.
	Warnings []string `json:"warnings"`
	// Settings is what decided the games.
	Settings datasets.Settings `json:"settings"`
}

// Pairing is the strength of one bot against another, as a match would give it.
// Each pairing is listed from both sides.
type Pairing struct {
	Bot      string `json:"bot"`
	Opponent string `json:"opponent"`
	stats.Estimate
}

const maxEntrants = 100

// Tournament plays every pairing of bots on the same openings, a pair of games
// on each, and rates them. It finishes one opening before the next, so a larger
// Games extends a stored tournament. So do more bots, anywhere in the list: only
// the games that are missing are played.
func Tournament(ctx context.Context, bots []bot.Spec, options TournamentOptions) (*TournamentResult, error) {
	bots = bot.Distinct(bots...)
	if err := options.check(bots); err != nil {
		return nil, err
	}
	s := &series{
		kind: tournamentKind, plan: options.plan(), book: options.Book,
		setup:    Setup{Bots: bots, Rules: options.Rules, Seed: options.Seed, Refereeing: options.Refereeing},
		pairings: options.pairings(len(bots)), rounds: (cmp.Or(options.Games, DefaultTournamentGames) + 1) / 2, runner: options.Runner, dir: options.Dir,
	}
	if err := s.followStoredOrder(); err != nil {
		return nil, err
	}
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	var games ratedGames
	pairings := map[[2]string]*stats.PairsByOpening{}
	result := &TournamentResult{Failures: []Failure{}, Settings: s.settings}
	s.count = func(pair Pair) bool {
		opening, a, b := openingKey(pair[:]...), pair[0].Black, pair[0].White
		games.add(pair[:]...)
		for seats, points := range map[[2]string]float64{{a, b}: pair.Points(), {b, a}: 2 - pair.Points()} {
			if pairings[seats] == nil {
				pairings[seats] = &stats.PairsByOpening{}
			}
			pairings[seats].Add(opening, points)
		}
		result.Games, result.Failures = result.Games+2, addFailures(result.Failures, pair[:]...)
		options.Progress.Report("tournament", result.Games, result.Games+s.missingGames())
		return false
	}
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	result.OpeningUse, result.StoredGames, result.Efforts = s.OpeningUse, s.storedGames, s.meters.efforts()
	ratings, doubts, err := games.rate(ctx, options.Anchor)
	if err != nil {
		return nil, err
	}
	result.Ratings = ratings
	result.tabulate(&games.table, pairings)
	result.Warnings = slices.Concat(doubts, s.warnings(), failureWarnings(result.Failures))
	if result.Warnings == nil {
		result.Warnings = []string{}
	}
	return result, nil
}

// followStoredOrder puts the bots of a stored tournament first, in their order there,
// so that the others can join it. If one is missing, opening the dataset says so.
func (s *series) followStoredOrder() error {
	stored, err := runstore.Stored(s.dir)
	if stored == nil || stored.Settings.Kind != tournamentKind {
		return err
	}
	given, order := s.setup.Bots, []int{}
	for _, b := range stored.Settings.Bots {
		at := slices.IndexFunc(given, func(spec bot.Spec) bool { return spec.Name() == b.Name })
		if at < 0 {
			return fmt.Errorf("%s holds a tournament with the bot %s: name all its bots to go on with it, or use another folder", s.dir, b.Name)
		}
		order = append(order, at)
	}
	for i := range given {
		if !slices.Contains(order, i) {
			order, s.newcomers = append(order, i), s.newcomers+1
		}
	}
	s.setup.Bots = inOrder(given, order)
	if clocks := s.setup.Refereeing.Clocks; len(clocks) == len(given) {
		s.setup.Refereeing.Clocks = inOrder(clocks, order)
	}
	for i, pairing := range s.pairings {
		a, b := slices.Index(order, pairing[0]), slices.Index(order, pairing[1])
		s.pairings[i] = [2]int{min(a, b), max(a, b)}
	}
	slices.SortFunc(s.pairings, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return nil
}

func inOrder[T any](list []T, order []int) (ordered []T) {
	for _, i := range order {
		ordered = append(ordered, list[i])
	}
	return ordered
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

func (r *TournamentResult) tabulate(table *stats.Crosstable, pairings map[[2]string]*stats.PairsByOpening) {
	for _, player := range r.Players {
		row := make([]stats.Games, len(r.Players))
		for j, opponent := range r.Players {
			row[j] = table.Against(player.Name, opponent.Name)
			if pairs := pairings[[2]string{player.Name, opponent.Name}]; pairs != nil {
				r.Pairings = append(r.Pairings, Pairing{player.Name, opponent.Name, pairs.Estimate()})
			}
		}
		r.Crosstable = append(r.Crosstable, row)
	}
}
