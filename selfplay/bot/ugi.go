package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/bundled"
	"alquerque/internal/record"
	"alquerque/selfplay/bot/internal/ugi"
)

const (
	externalKind = "ugi"
	optionPrefix = "option."
)

func init() {
	if bundled.Engine {
		return
	}
	register(kind{
		name: externalKind,
		help: "another program that speaks UGI; without a limit or a clock it gets 100ms a move",
		keys: []Key{
			{Name: "cmd", Type: Text, Help: "the program: a path, or a name in PATH; no shell reads it"},
			{Name: "arg", Type: Text, repeats: true, Help: "an argument; give it once for each"},
			{Name: "dir", Type: Path, Help: "the working folder, from which cmd and arg are read (in a bot file, by default its own)"},
			{Name: optionPrefix, Type: Text, prefix: true, Help: "the value of one of the engine's options; they are sent in the order written"},
			fileKey, ignoreKey, nodesKey, depthKey, moveTimeKey,
			{Name: "timeout", Type: Duration, Min: 1e-3, Max: 86400, Help: "how long past its limit the engine may take before it has hung (default 10s, more for deep searches)"},
		},
		folderKey: "dir",
		check: func(s Spec) error {
			if s.Value("cmd") == "" {
				return errors.New("ugi needs cmd=PROGRAM")
			}
			return nil
		},
		start:  func(s Spec, rules game.Rules) (Player, error) { return newExternal(s, rules) },
		seeded: func(Spec) bool { return true }, // for all we know
		files:  hashEngineFiles,
	})
}

// DefaultEngineTime is the movetime of an engine that has no limit and no clock.
const DefaultEngineTime = 100 * time.Millisecond

const (
	defaultTimeout = 10 * time.Second
	// A slow engine's pace, for the default timeout of a search without a time limit.
	timePerNode  = 100 * time.Microsecond
	timeForDepth = time.Minute
)

// external is a player in another process, which it restarts after a failure.
type external struct {
	spec    Spec
	rules   game.Rules
	command ugi.Command
	limits  Limits
	// timeout is zero for the default.
	timeout time.Duration
	engine  *ugi.Engine
	// restarted is the failure that the last NewGame found, if any.
	restarted *Forfeit
	// retuned says that the spec has options that the running engine has not been sent.
	retuned bool
}

func newExternal(s Spec, rules game.Rules) (*external, error) {
	program, err := findProgram(s)
	if err != nil {
		return nil, err
	}
	if err := checkListedFiles(s); err != nil {
		return nil, err
	}
	e := &external{spec: s, rules: rules, limits: s.limits()}
	e.timeout, _ = time.ParseDuration(s.Value("timeout"))
	// A short timeout is meant for moves; starting can take far longer.
	e.command = ugi.Command{Program: program, Args: s.values("arg"), Dir: s.Value("dir"), Timeout: max(e.timeout, defaultTimeout)}
	return e, nil
}

func findProgram(s Spec) (string, error) {
	program := s.Value("cmd")
	if filepath.Base(program) != program {
		program = inFolder(s.Value("dir"), program)
	}
	found, err := exec.LookPath(program)
	if err == nil {
		return found, nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	hint := ""
	if _, missing := os.Stat(inFolder(s.Value("dir"), program)); missing == nil && !filepath.IsAbs(program) {
		hint = fmt.Sprintf(" (for the file here, write cmd=./%s)", program)
	} else if missing != nil && strings.Contains(s.Value("cmd"), " ") {
		hint = " (cmd is the program alone; give each argument as arg=...)"
	}
	return "", fmt.Errorf("cannot start %s: %w%s", s.Value("cmd"), err, hint)
}

func inFolder(dir, path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	return path
}

func (e *external) start(ctx context.Context) (err error) {
	if e.engine, err = ugi.Start(ctx, e.command); err == nil {
		err = e.configure(ctx)
	}
	if err != nil {
		_ = e.Close()
		return fmt.Errorf("cannot start %s: %w", e.spec.Value("cmd"), err)
	}
	return nil
}

func (e *external) configure(ctx context.Context) error {
	if _, ok := e.engine.Option(ugi.QuietLimitOption); ok {
		e.engine.SetOption(ugi.QuietLimitOption, strconv.Itoa(e.rules.Limit()))
	} else if e.rules.Limit() != game.DefaultQuietLimit {
		return fmt.Errorf("it has no option %s, so it cannot play with a quiet limit of %d", ugi.QuietLimitOption, e.rules.Limit())
	}
	for _, set := range e.spec.settings {
		if name, ok := strings.CutPrefix(set.key, optionPrefix); ok {
			if err := e.engine.SetCheckedOption(name, set.value); err != nil {
				return err
			}
		}
	}
	complaint, err := e.engine.Sync(ctx)
	if complaint != "" {
		return errors.New(complaint)
	}
	return err
}

func (e *external) NewGame(ctx context.Context, seed uint64) error {
	if e.retuned && e.engine != nil && e.configure(ctx) != nil {
		_ = e.Close() // a new engine may take the options, or else will say why not
	}
	// An engine that died after its last game has lost nothing by it.
	e.restarted, e.retuned = nil, false
	if e.engine != nil {
		err := e.beginGame(ctx, seed)
		if e.restarted, _ = errors.AsType[*Forfeit](err); e.restarted == nil {
			return err
		}
	}
	if err := e.start(ctx); err != nil {
		return err
	}
	return e.beginGame(ctx, seed)
}

// Restarted tells the referee why the last NewGame had to start the engine again, or nil.
func (e *external) Restarted() *Forfeit { return e.restarted }

// LogTo is how the referee asks for the engine's lines, before its first game.
func (e *external) LogTo(log func(line string)) { e.command.Log = log }

func (e *external) beginGame(ctx context.Context, seed uint64) error {
	if _, ok := e.engine.Option(ugi.SeedOption); ok {
		e.engine.SetOption(ugi.SeedOption, strconv.FormatUint(seed, 10))
	}
	return e.asForfeit(e.engine.NewGame(ctx))
}

func (e *external) Choose(ctx context.Context, turn Turn) (Choice, error) {
	if result, _ := turn.Position.Outcome(); result != game.Unfinished {
		return Choice{}, errGameOver
	}
	if e.engine == nil {
		if err := e.NewGame(ctx, 0); err != nil {
			return Choice{}, err
		}
	}
	limits, clock := cmp.Or(turn.Limits, e.limits), turn.Clocks[turn.Position.Side()]
	if limits.Infinite {
		return Choice{}, errors.New("an external engine needs a limit of nodes, depth or time")
	} else if limits == (Limits{}) && clock == (Clock{}) {
		limits.Time = DefaultEngineTime
	}
	search := ugi.Search{Start: turn.Start, Position: turn.Position, Moves: turn.Moves,
		Limits: ugi.Limits{Nodes: limits.Nodes, Depth: limits.Depth, MoveTime: limits.Time, MovesToGo: clock.Moves}}
	for side, c := range turn.Clocks {
		if clock == (Clock{}) {
			break
		}
		c = cmp.Or(c, clock) // the protocol wants both clocks, even if the opponent has none
		search.Limits.Time[side], search.Limits.Increment[side] = c.Left, c.Increment
	}
	answer, err := e.engine.Search(ctx, search, e.moveTimeout(limits, clock, turn.TimeMargin))
	if failure, ok := errors.AsType[*ugi.Failure](err); ok && failure.Ending == record.Hang && clock != (Clock{}) && limits == (Limits{}) {
		failure.Ending = record.OutOfTime
	}
	if answer.Resigned {
		return Choice{}, ErrResign
	}
	return Choice{Move: answer.Move, Score: eval.Score(answer.Score), Scored: answer.Scored, Depth: answer.Depth, Nodes: answer.Nodes}, e.asForfeit(err)
}

// moveTimeout returns how long to wait for a move.
func (e *external) moveTimeout(limits Limits, clock Clock, margin time.Duration) time.Duration {
	switch {
	case clock != Clock{}:
		// Soon after the flag has fallen there is nothing left to wait for.
		return clock.Left + margin + cmp.Or(e.timeout, time.Second)
	case limits.Time > 0 || e.timeout > 0:
		return limits.Time + cmp.Or(e.timeout, defaultTimeout)
	case limits.Nodes > 0:
		return defaultTimeout + time.Duration(limits.Nodes)*timePerNode
	}
	return timeForDepth
}

// asForfeit turns an engine's failure into a forfeit. After any error the engine is gone.
func (e *external) asForfeit(err error) error {
	if err != nil {
		_ = e.Close()
	}
	if failure, ok := errors.AsType[*ugi.Failure](err); ok {
		return &Forfeit{Ending: failure.Ending, Note: failure.Error()}
	}
	return err
}

func (e *external) Close() error {
	if e.engine != nil {
		e.engine.Close()
		e.engine = nil
	}
	return nil
}
