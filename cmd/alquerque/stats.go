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

// statsFigures is the JSON of the stats command.
type statsFigures struct {
	Cells int    `json:"cells"`
	N0    int64  `json:"n0"`
	N1    int64  `json:"n1"`
	N2    int64  `json:"n2"`
	N3    *int64 `json:"n3"`
	N4    *int64 `json:"n4"`
	stats.Estimate
	*testFigures
}

type testFigures struct {
	stats.SPRT
	Logistic   float64       `json:"llr_logistic"`
	Normalized float64       `json:"llr_normalized"`
	Lower      float64       `json:"llr_lower"`
	Upper      float64       `json:"llr_upper"`
	LLR        float64       `json:"llr"`
	Verdict    stats.Verdict `json:"verdict"`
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
	figures := statsFigures{Estimate: counts.Estimate()}
	switch c := counts.(type) {
	case stats.Pairs:
		figures.Cells, figures.N0, figures.N1, figures.N2, figures.N3, figures.N4 = len(c), c[0], c[1], c[2], &c[3], &c[4]
	case stats.Games:
		figures.Cells, figures.N0, figures.N1, figures.N2 = len(c), c[0], c[1], c[2]
	}
	if test != nil {
		figures.testFigures = judge(*test, counts)
	}
	if asJSON {
		return printJSON(figures)
	}
	return reports.PrintCounts(stdout, counts, test)
}

func judge(test stats.SPRT, counts stats.Counts) *testFigures {
	figures := &testFigures{SPRT: test}
	figures.Lower, figures.Upper = test.Limits()
	figures.Verdict, figures.LLR = test.Judge(counts)
	test.Model = stats.Logistic
	figures.Logistic = test.LLR(counts)
	test.Model = stats.Normalized
	figures.Normalized = test.LLR(counts)
	return figures
}
