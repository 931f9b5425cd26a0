package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

// refereeFlags say how games are timed, ended and logged.
type refereeFlags struct {
	clock       string
	clocks      []string
	margin      time.Duration
	tables, log string
	command     *cobra.Command
}

func (f *refereeFlags) addTo(command *cobra.Command) {
	f.command = command
	command.Flags().StringVar(&f.clock, "clock", "", "each side's `TIME` for a game and increment, such as 10s+100ms")
	command.Flags().DurationVar(&f.margin, "time-margin", selfplay.DefaultTimeMargin, "`TIME` by which a clock may run below zero, once a game; 0 allows nothing")
	command.Flags().StringVar(&f.tables, "adjudicate", "", "end each game as soon as the endgame tables in `DIR` know the result of perfect play")
	command.Flags().StringVar(&f.log, "protocol-log", "", "add every line to and from external engines to `FILE`")
}

func (f *refereeFlags) addClocksTo(command *cobra.Command) {
	command.Flags().StringSliceVar(&f.clocks, "clocks", nil, "a clock for each bot in turn, as `TIME,TIME` such as 10s+100ms,5s; none leaves a bot to its own limits")
}

func (f *refereeFlags) open(rules game.Rules) (r selfplay.Refereeing, err error) {
	if f.clock != "" {
		if r.Clock, err = bot.ParseClock(f.clock); err != nil {
			return r, fmt.Errorf("--clock: %w", err)
		}
	}
	r.Clocks = make([]bot.Clock, len(f.clocks))
	for i, text := range f.clocks {
		if strings.EqualFold(strings.TrimSpace(text), "none") {
			continue
		}
		if r.Clocks[i], err = bot.ParseClock(text); err != nil {
			return r, fmt.Errorf("--clocks: %w", err)
		}
	}
	switch {
	case f.margin < 0 || f.margin > 24*time.Hour:
		return r, errors.New("--time-margin must lie between 0 and 24h")
	case f.margin == 0:
		r.TimeMargin = -1
	case f.command.Flags().Changed("time-margin"):
		r.TimeMargin = f.margin
	}
	if f.tables != "" {
		if r.Tables, err = solver.OpenTables(f.tables, rules); err != nil {
			return r, fmt.Errorf("--adjudicate: %w", err)
		}
		atExit(r.Tables.Close)
	}
	if f.log != "" {
		file, err := os.OpenFile(f.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return r, fmt.Errorf("--protocol-log: %w", err)
		}
		r.Log = file
		atExit(file.Close)
	}
	return r, nil
}

// failureNoter is a runner that shows an engine's last output when it first fails in each way.
type failureNoter struct {
	selfplay.Runner
	noted map[string]bool
}

func noteFailures(runner selfplay.Runner) selfplay.Runner {
	return failureNoter{runner, map[string]bool{}}
}

func (n failureNoter) Play(ctx context.Context, setup selfplay.Setup, fixtures iter.Seq[selfplay.Fixture], deliver func(*datasets.Game) error) error {
	return n.Runner.Play(ctx, setup, fixtures, func(g *datasets.Game) error {
		for _, restart := range g.Restarts() {
			n.note(fmt.Sprintf("%s was restarted (%s) before", g.Player(restart.Side), restart.Ending), g.ID, restart.Note)
		}
		if g.Forfeited() {
			loser := g.Black
			if g.Result == game.BlackWins {
				loser = g.White
			}
			n.note(fmt.Sprintf("%s failed (%s) in", loser, g.Ending), g.ID, g.Note)
		}
		return deliver(g)
	})
}

func (n failureNoter) note(event string, id int64, note string) {
	if hasOutput := strings.Contains(note, "\n"); hasOutput && !n.noted[event] {
		n.noted[event] = true
		notef("%s game %d: %s", event, id, strings.ReplaceAll(note, "\n", "\n    "))
	}
}
