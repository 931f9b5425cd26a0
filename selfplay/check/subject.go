package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/blame"
	"alquerque/selfplay/check/internal/questions"
)

const (
	// defaultMoveTime is for an engine whose spec sets no limit. The positions are small.
	defaultMoveTime = 20 * time.Millisecond
	// forcedMoveTime is tried first where there is only one legal move.
	forcedMoveTime = 2 * time.Millisecond
	// batchSize is the number of questions between two looks at the answers.
	batchSize = 8
)

// subject is the bot under test, with its running copies.
type subject struct {
	spec    bot.Spec
	rules   game.Rules
	options Options
	// limits are an engine's. A built-in bot keeps its own, and they are zero.
	limits bot.Limits
	// higher holds the limits to try where those are too low, less any that the bot could not bear.
	higher []bot.Limits
	// hasSeed and hasQuietLimit tell the options that an engine announced.
	hasSeed, hasQuietLimit bool
	// idle holds the copies that are not answering. One that is nil has not started.
	idle chan bot.Player
	// stopped, unless empty, says why no more checks are tried.
	stopped string

	faults []fault
	habits blame.Habits
	// movesInDoubt says that one of the basic rules has not passed, so that the bot's choices mean nothing.
	movesInDoubt                                 bool
	readsFullBoards, playsLostGames, givesScores bool
}

func newSubject(spec bot.Spec, rules game.Rules, options Options) *subject {
	s := &subject{spec: withoutMistakes(spec), rules: rules, options: options, idle: make(chan bot.Player, min(parallel.Workers(options.Workers), batchSize))}
	for range cap(s.idle) {
		s.idle <- nil
	}
	if s.spec.External() {
		// A key without a value gives zero. The others have been checked.
		s.limits.Depth, _ = strconv.Atoi(spec.Value("depth"))
		s.limits.Nodes, _ = strconv.ParseInt(spec.Value("nodes"), 10, 64)
		s.limits.Time, _ = time.ParseDuration(spec.Value("movetime"))
		s.limits = cmp.Or(s.limits, bot.Limits{Time: defaultMoveTime})
	}
	s.higher = higherLimits(s.limits)
	return s
}

func (s *subject) close() {
	for range cap(s.idle) {
		if player := <-s.idle; player != nil {
			player.Close()
		}
	}
}

// answer is a legal move, or why there was none.
type answer struct {
	questions.Question
	seed    uint64
	move    game.Move
	score   eval.Score
	scored  bool
	forfeit *bot.Forfeit
}

// broke reports whether the answer is one that no correct bot gives. Resigning breaks no rule.
func (a answer) broke() bool {
	if a.forfeit == nil {
		return false
	}
	ending := a.forfeit.Ending
	return ending == record.IllegalMove || ending == record.Crash || ending == record.Hang || ending == record.Flood
}

// askAll returns the answers to some questions, and learns from them.
func (s *subject) askAll(ctx context.Context, batch []questions.Question, limits bot.Limits) ([]answer, error) {
	answers, err := s.answersTo(ctx, batch, limits)
	if err != nil {
		return nil, err
	}
	for _, a := range answers {
		s.learn(a)
	}
	return answers, nil
}

func (s *subject) askOne(ctx context.Context, q questions.Question, limits bot.Limits) (answer, error) {
	answers, err := s.askAll(ctx, []questions.Question{q}, limits)
	if err != nil {
		return answer{}, err
	}
	return answers[0], nil
}

func (s *subject) learn(a answer) {
	if s.givesScores = s.givesScores || a.scored; a.forfeit == nil {
		s.habits.Played(a.Position, a.move)
	} else {
		s.habits.Tried(a.fault())
	}
}

// answersTo puts questions to the copies of the bot, and returns the answers in order.
func (s *subject) answersTo(ctx context.Context, batch []questions.Question, limits bot.Limits) ([]answer, error) {
	if slices.Contains(s.higher, limits) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, raisedTime)
		defer cancel()
	}
	answers, errs := make([]answer, len(batch)), make([]error, len(batch))
	parallel.Each(cap(s.idle), len(batch), func(i int) {
		player := <-s.idle
		if player == nil {
			player, errs[i] = s.spec.New(s.rules)
		}
		if errs[i] == nil {
			answers[i], errs[i] = s.ask(ctx, player, batch[i], limits)
		}
		s.idle <- player
	})
	return answers, cmp.Or(errs...)
}

func (s *subject) ask(ctx context.Context, player bot.Player, q questions.Question, limits bot.Limits) (answer, error) {
	if limits.Time > forcedMoveTime && len(q.Position.Moves()) == 1 {
		// Only a success counts, because the engine may need more time to find any move.
		if a, err := s.ask(ctx, player, q, bot.Limits{Time: forcedMoveTime}); a.forfeit == nil || a.forfeit.Ending == record.Hang {
			return a, err
		}
	}
	q.Limits = limits
	a := answer{Question: q, seed: rng.Derive(s.options.Seed, q.Position.Key(), uint64(q.Position.Quiet()))}
	err := player.NewGame(ctx, a.seed)
	if err == nil {
		var choice bot.Choice
		choice, err = bot.Ask(ctx, player, q.Turn)
		a.move, a.score, a.scored = choice.Move, choice.Score, choice.Scored && err == nil
	}
	if forfeit, ok := errors.AsType[*bot.Forfeit](err); ok {
		a.forfeit, err = forfeit, nil
	} else if err != nil && ctx.Err() == nil && !s.spec.External() {
		// A Go player that finds no move says so with an error, where an engine would crash.
		a.forfeit, err = &bot.Forfeit{Ending: record.Crash, Note: err.Error()}, nil
	}
	return a, err
}

// failure describes an answer, with the lines that ask for it again.
func (s *subject) failure(a answer, expected, got string) *Failure {
	commands := s.greeting()
	if s.hasSeed {
		commands = append(commands, fmt.Sprintf("setoption name GameSeed value %d", a.seed))
	}
	commands = append(commands, "uginewgame", a.Command(), goCommand(a.Limits))
	return &Failure{Position: a.Position, Expected: expected, Got: got, Commands: commands}
}

func (s *subject) greeting() []string {
	commands := []string{"ugi"}
	if s.hasQuietLimit || s.rules.Limit() != game.DefaultQuietLimit {
		commands = append(commands, fmt.Sprintf("setoption name QuietLimit value %d", s.rules.Limit()))
	}
	for key, value := range s.spec.Settings() {
		if name, ok := strings.CutPrefix(key, "option."); ok {
			commands = append(commands, "setoption name "+name+" value "+value)
		}
	}
	return commands
}

func goCommand(limits bot.Limits) string {
	line := "go"
	if limits.Time > 0 {
		line += fmt.Sprintf(" movetime %d", max(1, limits.Time.Milliseconds()))
	}
	if limits.Depth > 0 {
		line += fmt.Sprintf(" depth %d", limits.Depth)
	}
	if limits.Nodes > 0 {
		line += fmt.Sprintf(" nodes %d", limits.Nodes)
	}
	return line
}
