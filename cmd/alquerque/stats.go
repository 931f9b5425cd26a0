package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"alquerque/reports"
	"alquerque/stats"
)

type statsFlags struct {
	counts string
	sprt   sprtFlags
}

func init() {
	var flags statsFlags
	command := &cobra.Command{
		Use:   "stats --counts N0,N1,...",
		Short: "Turn counts of results into Elo, LOS and an SPRT's state",
		Long: `Work out a match's figures from its counts, worst result first: five counts of
pairs (0, 0.5, 1, 1.5 and 2 points), or three of games (losses, draws, wins).
The verdict is printed, and does not change the exit status.`,
		Example: `  alquerque stats --counts 90,380,1000,430,100 --sprt 0,5
  alquerque stats --counts 96,111,136 --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return flags.run() },
	}
	addRequiredFlag(command, &flags.counts, "counts", "the counts, as a `LIST` with commas")
	flags.sprt.addTo(command, "", "judge the counts by a test with the bounds `ELO0,ELO1`")
	addJSONFlag(command)
	register(jobTest, command)
}

func (f *statsFlags) run() error {
	counts, err := stats.ParseCounts(f.counts)
	if err != nil {
		return fmt.Errorf("--counts: %w", err)
	}
	test, err := f.sprt.test()
	if err != nil {
		return err
	}
	return show(reports.Counts(counts, test))
}
