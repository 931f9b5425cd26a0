package selfplay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/internal/runstore"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// MatchOptions says how to play a match. The zero value plays 1,000 games on
// all cores and stores none.
type MatchOptions struct {
	// Games is the most to play, rounded up to whole pairs. Zero means 1,000, or
	// with an SPRT as many as its verdict takes.
	Games int64
	// SPRT, unless nil, ends the match at its first verdict.
	SPRT *stats.SPRT
	// Book is nil for generated openings from the test pool. One from a file is
	// played in an order that depends on Seed.
	Book  *openings.Book
	Rules game.Rules
	Seed  uint64
	// Refereeing adds clocks, adjudication and a protocol log.
	Refereeing Refereeing
	// Runner is nil for this machine.
	Runner Runner
	// Dir, unless empty, is a dataset that keeps the games. Those already there
	// are counted and not played again.
	Dir string
	// SeemAlike says that the bots are thought to play alike. That is then tried even if the
	// games of a pair differ, as they do for bots that go by the game's seed.
	SeemAlike bool
	// Progress, unless nil, is told the games counted and the most that will be played.
	Progress progress.Func
	// Watch, unless nil, is shown the result after each pair, and must not keep or change it.
	Watch func(*MatchResult)
}

// DefaultMatchGames is the length of a match without an SPRT.
const DefaultMatchGames = 1000

// MatchResult is a match from the side of the new bot.
type MatchResult struct {
	New datasets.Bot `json:"new"`
	Old datasets.Bot `json:"old"`
	// Games is the number counted.
	Games    int64       `json:"games"`
	Outcomes stats.Games `json:"losses_draws_wins"`
	Pairs    stats.Pairs `json:"pairs"`
	// Estimate is made from Pairs, with the openings as its samples. Its Score is the exact share of the points.
	stats.Estimate

	// SPRT, Verdict and LLR are set if the match was a test.
	SPRT    *stats.SPRT   `json:"sprt,omitempty"`
	Verdict stats.Verdict `json:"verdict,omitempty"`
	LLR     *float64      `json:"llr,omitempty"`
	// Obstacle says why the Verdict is Undecided, if it is.
	Obstacle Obstacle `json:"undecided_because,omitempty"`
	// LLRPath holds the LLR after each pair.
	LLRPath []float64 `json:"-"`

	// SameGames is set if both games of every pair went move for move the same. Where there is a Likeness, that decides.
	SameGames bool `json:"same_games"`
	// Likeness is set if the bots seemed to play alike, so that many other positions were tried.
	Likeness *Likeness `json:"likeness,omitempty"`
	OpeningUse
	Failures []Failure `json:"failures"`
	// StoredGames is how many of Games were read from the folder, and not played now.
	StoredGames int64 `json:"stored_games"`
	// Efforts holds what the new bot and the old one spent on their moves.
	Efforts []Effort `json:"efforts"`
	// Warnings says in sentences what limits the result. Show them with it.
	Warnings []string `json:"warnings"`
	// Worst holds up to five pairs that the new bot lost: the heaviest and then
	// the quickest first. It had Black in the first game of each.
	Worst []Pair `json:"-"`
	// Settings is what decided the games.
	Settings datasets.Settings `json:"settings"`
}

const (
	worstPairs = 5
	// endless is more pairs than any match lives to play.
	endless = 1 << 60
	// A match ends when this many pairs, and all so far, were the same game twice, and
	// playAlike agrees. Bots with the same description need less to prove the point.
	samePairsToStop        = 100
	samePairsToStopIfAlike = 10
	// A test between bounds on either side of zero would never end on even pairs alone.
	evenPairsToGiveUp = 10_000
)

// Match plays pairs of games between a new bot and an old one, with the colours
// swapped on each opening. Pairs count in the order of the schedule, so the
// result does not depend on the workers or on interruptions. If it fails or ctx
// ends once play has begun, it returns the result so far along with the error.
func Match(ctx context.Context, newBot, oldBot bot.Spec, options MatchOptions) (*MatchResult, error) {
	games, result := cmp.Or(options.Games, DefaultMatchGames), &MatchResult{Failures: []Failure{}, Warnings: []string{}}
	if options.SPRT != nil {
		test := options.SPRT.WithDefaults()
		if err := test.Validate(); err != nil {
			return nil, err
		}
		games, result.SPRT, result.Verdict, result.LLR = options.Games, &test, stats.Undecided, new(float64)
	}
	if games < 0 {
		return nil, errors.New("the number of games is negative")
	}
	s := options.series(newBot, oldBot)
	s.rounds = min(cmp.Or(games/2+games%2, endless), endless)
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	result.Settings = s.settings
	result.New, result.Old, result.Estimate = result.Settings.Bots[0], result.Settings.Bots[1], result.Pairs.Estimate()
	j, identical := &judge{MatchResult: result, meters: s.meters, enoughSame: endless}, sameButForName(newBot, oldBot)
	if identical {
		j.enoughSame = samePairsToStopIfAlike
	}
	var enough, tryLikeness bool
	s.count = func(pair Pair) bool {
		result.add(pair)
		enough = j.add(pair)
		if options.Watch != nil {
			options.Watch(result)
		}
		options.Progress.Report("match", result.Games, games+games%2)
		if result.Pairs == (stats.Pairs{2: evenPairsToGiveUp}) && result.SPRT != nil && !enough {
			j.judgeEqual()
			return true
		}
		seemAlike := (result.SameGames || options.SeemAlike) && !(result.SameGames && identical) && len(result.Failures) == 0
		tryLikeness = seemAlike && result.Likeness == nil && (enough || j.played.Openings() >= samePairsToStop) && (result.SPRT != nil || s.missingGames() > 0)
		return enough || tryLikeness
	}
	s.goOn = func(ctx context.Context) (bool, error) {
		if !tryLikeness {
			return false, nil
		}
		likeness, err := playAlike(ctx, s.runner, s.setup, options.Progress)
		if err != nil {
			return false, err
		}
		tryLikeness, result.Likeness, result.SameGames = false, &likeness, likeness.PartAt == ""
		if result.SameGames {
			j.judgeEqual()
		}
		return !result.SameGames && !enough, nil
	}
	err := s.run(ctx)
	result.OpeningUse, result.StoredGames, result.Efforts = s.OpeningUse, s.storedGames, s.meters.efforts()
	j.conclude()
	result.Warnings = slices.Concat(result.Warnings, s.warnings(), failureWarnings(result.Failures))
	return result, err
}

func (o MatchOptions) series(newBot, oldBot bot.Spec) *series {
	return &series{
		kind: matchKind, setup: Setup{Bots: bot.Distinct(newBot, oldBot), Rules: o.Rules, Seed: o.Seed, Refereeing: o.Refereeing},
		book: o.Book, pairings: [][2]int{{0, 1}}, runner: o.Runner, dir: o.Dir,
	}
}

// MakeRoom readies o.Dir for this match. If it holds one that cannot be resumed, such as that of
// an earlier version of a bot, it is renamed to DIR.1, DIR.2 or so on, and the new name is returned.
func (o MatchOptions) MakeRoom(ctx context.Context, newBot, oldBot bot.Spec) (movedTo string, err error) {
	if o.Dir == "" {
		return "", nil
	}
	s := o.series(newBot, oldBot)
	if err := s.prepare(ctx); err != nil {
		return "", err
	}
	return runstore.MakeRoom(s.dir, s.settings)
}

func sameButForName(a, b bot.Spec) bool {
	a, _ = a.With("name", "same")
	b, _ = b.With("name", "same")
	return a.Describe() == b.Describe()
}

func (r *MatchResult) add(pair Pair) {
	same := slices.Equal(pair[0].Moves, pair[1].Moves) && !pair[0].Forfeited() && !pair[1].Forfeited()
	r.SameGames = same && (r.SameGames || r.Games == 0)
	r.Games += 2
	r.Outcomes.Add(pair[0].Result.Score(game.Black))
	r.Outcomes.Add(pair[1].Result.Score(game.White))
	r.Pairs.Add(pair.Points())
	r.Failures = addFailures(r.Failures, pair[:]...)
	if pair.Points() < 1 {
		r.Worst = append(r.Worst, pair)
		slices.SortStableFunc(r.Worst, func(a, b Pair) int {
			return cmp.Or(cmp.Compare(a.Points(), b.Points()), cmp.Compare(a.quickestLoss(), b.quickestLoss()))
		})
		r.Worst = r.Worst[:min(len(r.Worst), worstPairs)]
	}
}

// quickestLoss returns the plies played in the shortest game that the first player lost.
func (p Pair) quickestLoss() int {
	plies := 1 << 30
	for side, g := range p {
		if g.Result.Score(game.Side(side)) == 0 {
			plies = min(plies, len(g.Moves)-g.OpeningPlies)
		}
	}
	return plies
}
