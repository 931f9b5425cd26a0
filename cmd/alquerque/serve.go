package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/serve"
	"alquerque/cmd/internal/serve/rooms"
	"alquerque/selfplay/bot"
)

type serveFlags struct {
	options serve.Options
	play    playFlags
	listen  string
	tables  string
	bots    []string
	vary    bool
}

func init() {
	var f serveFlags
	o := &f.options
	o.MaxRooms, o.Idle, o.ThinkTime, o.SolveTime = rooms.DefaultMaxRooms, rooms.DefaultIdle, rooms.DefaultThinkTime, serve.DefaultSolveTime
	command := &cobra.Command{
		Use:   "serve [BOT...]",
		Short: "Play and analyse in the browser",
		Long: `Serve a page on which to play against a bot, on a shared device or in a room
joined by its link, and to analyse games. It offers the ten levels and each BOT;
see "alquerque help bots".

The page's address is printed on standard output. Ctrl-C stops the server.`,
		Example: `  alquerque serve
  alquerque serve alphabeta:nodes=50000,weights=w.json,name=mine --out played
  alquerque serve --dataset games
  alquerque serve --listen 0.0.0.0:8425 --out played    # for others on your network`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), args) },
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", serve.DefaultAddress, "`HOST:PORT` to listen on; port 0 takes any free one")
	flags.StringSliceVar(&o.Hosts, "allow-host", nil, "a host `NAME` to answer for, besides localhost and the server's own address")
	flags.StringArrayVar(&f.bots, "bot", nil, "a `BOT` to offer, like an argument")
	flags.StringVar(&o.Dir, "out", "", "`DIR` of a dataset for finished games, which also keeps those in progress")
	flags.StringVar(&o.Dataset, "dataset", "", "`DIR` of a dataset to browse; it may be that of --out")
	flags.StringVar(&f.play.openings, "openings", "", "`FILE` with a FEN or a move list a line, for new games in turn (default the start position)")
	flags.BoolVar(&f.vary, "vary", true, "vary the bots' play by the game's seed; --vary=false leaves them as they are")
	flags.Var((*positiveTime)(&o.ThinkTime), "think-time", "the most that a bot may think about a move")
	flags.Var((*positiveTime)(&o.SolveTime), "solve-time", "what an analysis spends on proofs; for a whole game it is counted in nodes, so the verdict stays the same")
	flags.Var((*positiveTime)(&o.Idle), "idle", "how long a game is kept after its last change")
	addIntFlag(command, &o.MaxRooms, "max-rooms", 1, 100_000, "games to hold at once, of all modes together")
	addIntFlag(command, &o.Workers, "workers", 0, 256, "bots that think at once, and as many analyses (default half of the cores)")
	addSeedFlag(command, &o.Seed)
	addRulesFlag(command, &f.play.rules)
	addTablesFlag(command, &f.tables)
	register(jobReport, command)
}

func (f *serveFlags) run(ctx context.Context, bots []string) (err error) {
	options := f.options
	options.Rules, options.Levels, options.NoVary = f.play.rules, bot.Levels(), !f.vary
	options.Warn = func(err error) { notef("alquerque: %v", err) }
	if options.Bots, err = parseBots(append(bots, f.bots...)); err != nil {
		return err
	}
	if options.Book, err = f.play.book(); err != nil {
		return err
	}
	listener, err := serve.Listen(f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if listener.Host != "" {
		options.Hosts = append(options.Hosts, listener.Host)
	}
	if options.Tables, err = loadTables(ctx, f.tables, options.Rules); err != nil {
		return err
	}
	options.Progress = bar.report
	server, err := serve.New(ctx, options)
	if err != nil {
		return err
	}
	f.announce(listener)
	if err := errors.Join(server.Serve(ctx, listener), server.Close()); err != nil {
		return err
	}
	return ctx.Err()
}

func (f *serveFlags) announce(listener serve.Listener) {
	if !listener.Loopback() {
		notef("Anyone who can reach this machine can play and analyse, over plain HTTP.")
	}
	if dir := f.options.Dir; dir != "" {
		notef("Games are saved in %s.", dir)
	} else {
		notef("Games are not saved; --out DIR keeps them.")
	}
	notef("Open this address in a browser, and stop with Ctrl-C:")
	for _, url := range listener.URLs() {
		fmt.Fprintln(stdout, url)
	}
}

// positiveTime is a time limit that cannot be turned off.
type positiveTime time.Duration

func (t *positiveTime) Type() string   { return "TIME" }
func (t *positiveTime) String() string { return time.Duration(*t).String() }

func (t *positiveTime) Set(text string) error {
	if err := (*timeLimit)(t).Set(text); err != nil || *t == 0 {
		return errors.New("accepted: a time above zero, such as 500ms, 10s or 2h")
	}
	return nil
}
