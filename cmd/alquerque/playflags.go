package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/cluster"
	"alquerque/selfplay/openings"
)

// playFlags are the flags of every command that plays games.
type playFlags struct {
	seed     uint64
	workers  int
	openings string
	rules    game.Rules
	nats     natsFlags
}

func (f *playFlags) addTo(command *cobra.Command) {
	addSeedFlag(command, &f.seed)
	addWorkersFlag(command, &f.workers)
	addRulesFlag(command, &f.rules)
	command.Flags().StringVar(&f.openings, "openings", "", "`FILE` with a FEN or a move list a line (default generated openings)")
	f.nats.addTo(command, "play on the workers of the NATS server at this `URL`; see cluster --help")
}

// book returns the openings of --openings, or nil, which leaves the choice to the library.
func (f *playFlags) book() (*openings.Book, error) {
	if f.openings == "" {
		return nil, nil
	}
	book, repeats, err := openings.Read(f.openings, f.rules)
	if err != nil {
		return nil, err
	}
	noteTitles(f.openings, book.Titles())
	if repeats > 0 {
		notef("%s: left out %d lines that repeat an earlier opening or its mirror image", f.openings, repeats)
	}
	return book, nil
}

// runner returns where the games are played.
func (f *playFlags) runner(ctx context.Context) (selfplay.Runner, error) {
	if f.nats.url == "" {
		return noteFailures(selfplay.Local{Workers: f.workers}), nil
	}
	access, err := f.nats.access()
	if err != nil {
		return nil, err
	}
	remote, err := cluster.Connect(ctx, cluster.ConnectOptions{Server: access, Notice: bar.showHoldup})
	if err != nil {
		return nil, err
	}
	atExit(func() error { remote.Close(); return nil })
	return noteFailures(remote), nil
}

// open returns both the book and the runner.
func (f *playFlags) open(ctx context.Context) (book *openings.Book, runner selfplay.Runner, err error) {
	if book, err = f.book(); err == nil {
		runner, err = f.runner(ctx)
	}
	return book, runner, err
}

// parseBots reads bots' specs and gives them different names.
func parseBots(texts []string) ([]bot.Spec, error) {
	specs := make([]bot.Spec, len(texts))
	for i, text := range texts {
		var err error
		if specs[i], err = bot.Parse(text); err != nil {
			return nil, err
		}
	}
	return bot.Distinct(specs...), nil
}
