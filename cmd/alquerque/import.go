package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports"
)

type importFlags struct {
	options gamefile.ImportOptions
	out     string
	names   anonymityFlags
}

func init() {
	var flags importFlags
	command := &cobra.Command{
		Use:   "import FILE... --out DIR",
		Short: "Make a dataset of games in PDN, JSON Lines, CSV, Parquet or move lists",
		Long: `Read game files, replay every move, and store the games as a new dataset. The
format and the encoding are recognised. "-" is standard input, and a folder
stands for its files. Other tags, keys and columns, such as a date or a rating,
are kept as the games' tags.

Here Black starts on ranks 1 and 2, d3 and e3, and moves first. For files from
programs that differ, use --white-first, --mirrored or both.

A bad game is reported with its file, line and move. Then nothing is imported,
unless --skip-invalid is given. A game may have at most 1 MiB of text and 64
levels of nesting.`,
		Example: `  alquerque import club.pdn site.csv --out games
  alquerque import old/*.txt --skip-invalid --out games
  alquerque import log.parquet --white-first --anonymize --out site`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	addRequiredFlag(command, &flags.out, "out", "`DIR` for the new dataset")
	command.Flags().BoolVar(&flags.options.SkipInvalid, "skip-invalid", false, "import the valid games, and list the others")
	command.Flags().BoolVar(&flags.options.WhiteScoreFirst, "white-score-first", false, "read 1-0 as a win for White, not for Black, who moves first")
	command.Flags().BoolVar(&flags.options.WhiteFirst, "white-first", false, "in the files White moves first, from ranks 1 and 2; that player becomes Black in names, results, positions and tags")
	command.Flags().BoolVar(&flags.options.Mirrored, "mirrored", false, "in the files the first player starts with a3 and b3; left and right are swapped, so b3-c3 becomes d3-c3")
	flags.names.addTo(command)
	addIntFlag(command, &flags.options.Rules.QuietLimit, "quiet-limit", 1, game.MaxQuietLimit, "quiet steps in a row that draw a game (default what the files state, or 40)")
	addJSONFlag(command)
	register(jobData, command)
}

// faultsShown is how many invalid games are listed when none is skipped.
const faultsShown = 20

func (f *importFlags) run(ctx context.Context, files []string) (err error) {
	options, faults := f.options, 0
	if options.Anonymity, err = f.names.anonymity(ctx); err != nil {
		return err
	}
	options.Progress = bar.report
	options.Invalid = func(invalid *gamefile.InvalidGame) {
		faults++
		if options.SkipInvalid {
			notef("skipped %v", invalid)
		} else if faults <= faultsShown {
			notef("%v", invalid)
		}
	}
	imported, err := gamefile.Import(ctx, files, f.out, options)
	if errors.Is(err, gamefile.ErrInvalidGames) && !options.SkipInvalid && imported.Games > 0 {
		return fmt.Errorf("%w (--skip-invalid imports the rest, and lists every game that it skips)", err)
	} else if err != nil {
		return err
	}
	if len(imported.Tags) > 0 && !asJSON {
		notef("Tags kept: %.500s", format.Printable(strings.Join(imported.Tags, ", ")))
	}
	return show(reports.Import(f.out, imported, options))
}
