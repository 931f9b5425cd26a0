package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/bundle"
	"alquerque/selfplay/ladder"
)

type bundleFlags struct {
	options bundle.Options
	out     string
	vary    bool
}

func init() {
	var f bundleFlags
	command := &cobra.Command{
		Use:   "bundle [BOT...] --out DIR",
		Short: "Write bots as static files that play in a visitor's browser",
		Long: `Write a page that plays each BOT, by default the ten levels, and an ES module for a
page of your own. Any static host can serve the files. A BOT is a level, alphabeta,
mcts or random, or a bot file for one of those, without tables or movetime.

For each bot it prints the native spec that plays the same moves with the same seed,
and the rating of a level, which goes into the records of its games.
"node DIR/ugi.js NAME" is the bundled bot as a UGI engine.

It needs the program from a release archive, or Go and a clone of the source.`,
		Example: `  alquerque bundle --out site
  alquerque bundle level:3 alphabeta:nodes=5000,weights=w.json,name=mine --out site
  alquerque bundle ladder/level-*.toml --log-url /games --out site`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), args) },
	}
	addRequiredFlag(command, &f.out, "out", "`DIR` for the files: a new one, or an earlier bundle")
	command.Flags().BoolVar(&f.vary, "vary", true, "vary the bots' play by the game's seed; --vary=false leaves them as they are")
	command.Flags().StringVar(&f.options.LogURL, "log-url", "", "`URL` to which the page posts the record of each game")
	addRulesFlag(command, &f.options.Rules)
	addJSONFlag(command)
	register(jobReport, command)
}

func (f *bundleFlags) run(ctx context.Context, bots []string) (err error) {
	options := f.options
	options.NoVary = !f.vary
	if options.Bots, err = parseBots(bots); err != nil {
		return err
	}
	options.Ladders = laddersBeside(bots)
	site, err := bundle.Plan(f.out, options)
	if err != nil {
		return err
	}
	engine, err := bundle.FindEngine(ctx, bar.report)
	if err != nil {
		return err
	}
	if err := site.Write(engine); err != nil {
		return err
	}
	if !asJSON {
		defer notef("Put the folder on any static host. Its index.html needs a web server, and does not play when opened as a file.")
	}
	return show(site.View())
}

// laddersBeside returns the ladders in whose folders bot files lie.
func laddersBeside(bots []string) (ladders []*ladder.Result) {
	seen := map[string]bool{}
	for _, path := range bots {
		if _, err := os.Stat(path); err != nil || seen[filepath.Dir(path)] {
			continue
		}
		seen[filepath.Dir(path)] = true
		if found, err := ladder.Load(filepath.Dir(path)); err == nil {
			ladders = append(ladders, found)
		}
	}
	return ladders
}
