package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/datasets/gamefile"
	"alquerque/internal/atomicfile"
)

type exportFlags struct {
	options gamefile.ExportOptions
	out     string
	force   replacing
	games   gameFlags
}

func init() {
	var flags exportFlags
	command := &cobra.Command{
		Use:   "export DATASET [--format jsonl|csv|pdn|parquet]",
		Short: "Write a dataset's games as JSON Lines, CSV, PDN or Parquet",
		Long: `Write a dataset's games in id order, with their tags and their rules. "import"
reads them back, also after DuckDB or pandas has filtered them.

The time of each move is left out unless --times is given, so datasets with the
same games give the same text.`,
		Example: `  alquerque export games --format jsonl | head -1
  alquerque export games --out games.pdn
  alquerque export site --tag "level>=5" --anonymize --out hard.parquet`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args[0]) },
	}
	command.Flags().TextVar(&flags.options.Format, "format", flags.options.Format, "`FORMAT`: jsonl, csv, pdn or parquet (default the extension of --out, or jsonl)")
	command.Flags().BoolVar(&flags.options.Times, "times", false, "include each move's time, in nanoseconds")
	command.Flags().StringVar(&flags.out, "out", "", "`FILE` to write (default standard output)")
	flags.force.addTo(command)
	flags.games.addTo(command)
	register(jobData, command)
}

func (f *exportFlags) run(ctx context.Context, dir string) error {
	set, err := f.games.open(ctx, dir)
	if err != nil {
		return err
	}
	options := f.options
	if options.Format == "" {
		_ = options.Format.UnmarshalText([]byte(strings.TrimPrefix(filepath.Ext(f.out), "."))) // Any other means the default.
	}
	write := func(w io.Writer) error { return gamefile.ExportSet(ctx, w, set, options) }
	if f.out == "" || f.out == "-" {
		if options.Format == gamefile.Parquet && stdout.isTerminal {
			return errors.New("--format parquet is not text: name a file with --out")
		}
		return write(stdout)
	}
	if err := f.force.check(f.out); err != nil {
		return err
	}
	return atomicfile.WriteFrom(f.out, write)
}
