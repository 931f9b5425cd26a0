package main

import (
	"context"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/solver"
)

// Tables of amplePieces make proofs several times faster, and take ampleBuildTime
// of one core to build. They repay a job that would take worthBuilding without them.
const (
	amplePieces    = 8
	ampleBuildTime = 30 * time.Second
	worthBuilding  = ampleBuildTime * 4 / 3

	refusalVariable = "ALQUERQUE_NO_LARGER_TABLES"
	nodesPerSecond  = 5_000_000
)

// tablesChoice holds the flags of a command that may build larger tables by itself.
type tablesChoice struct {
	dir     string
	refused bool
}

func (f *tablesChoice) addTo(command *cobra.Command) {
	addTablesFlag(command, &f.dir)
	command.Flags().BoolVar(&f.refused, "no-larger-tables", false,
		"do not add to the default tables, even if that would save time; or set $"+refusalVariable)
}

// wantsLarger is given the processor time that a job's proofs would take with the
// default tables. A folder that the user named is never added to.
func (f *tablesChoice) wantsLarger(work time.Duration) bool {
	return work >= worthBuilding && f.dir == "" && !f.refused && os.Getenv(refusalVariable) == ""
}

// load opens the tables, and first builds larger ones if they repay the work.
func (f *tablesChoice) load(ctx context.Context, rules game.Rules, work time.Duration) (*solver.Tables, error) {
	if f.wantsLarger(work) {
		growTables(ctx, rules, amplePieces)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return loadTables(ctx, f.dir, rules)
}

// growTables extends the default set. That only saves time, so a command goes on if it fails.
func growTables(ctx context.Context, rules game.Rules, pieces int) {
	dir, _ := solver.DefaultTablesDir(rules) // LoadTables reports that error
	announced := false
	report := func(stage string, done, total int64) {
		if !announced {
			announced = true
			notef("This job is much faster with %d-piece tables. Building them once, in %s, takes %s of disk space and up to about %.0f s of one core.",
				pieces, dir, sizeText(total), ampleBuildTime.Seconds())
			notef("To go without them, press Ctrl-C and add --no-larger-tables, or set %s=1.", refusalVariable)
		}
		bar.report(stage, done, total)
	}
	tables, err := solver.LoadTables(ctx, "", solver.BuildOptions{Pieces: pieces, Rules: rules, Progress: report})
	if err == nil {
		err = tables.Close()
	}
	if err != nil && ctx.Err() == nil {
		notef("Going on without the larger tables: %v", err)
	}
}

// proofWork estimates the processor time of one value with the default tables. It
// is a rough mean over self-play positions, and only decides whether to build.
func proofWork(pieces int, limits solver.Limits) time.Duration {
	const firstBeyond, growth, steadyFrom = 1500 * time.Microsecond, 2.5, 11
	if pieces <= solver.DefaultTablePieces {
		return 0
	}
	work := time.Duration(float64(firstBeyond) * math.Pow(growth, float64(min(pieces, steadyFrom)-solver.DefaultTablePieces-1)))
	if limits.Nodes > 0 {
		work = min(work, nodesWork(limits.Nodes))
	}
	if limits.Time > 0 {
		work = min(work, limits.Time)
	}
	return work
}

// gamesWork is proofWork for every position of so many games.
func gamesWork(games int, options solver.OracleOptions) (work time.Duration) {
	const proofsPerPieceCount, fullest, plenty = 3, 18, 1_000_000
	most := fullest
	if options.MaxPieces > 0 {
		most = min(most, options.MaxPieces)
	}
	for pieces := range most + 1 {
		work += proofsPerPieceCount * proofWork(pieces, options.Limits)
	}
	return time.Duration(min(games, plenty)) * work
}

// searchWork is proofWork for a search that keeps so many positions, of several that it proves.
func searchWork(kept, pieces int, limits solver.Limits) time.Duration {
	const provedPerKept = 3
	return time.Duration(provedPerKept*kept) * proofWork(pieces, limits)
}

func nodesWork(nodes int64) time.Duration {
	return time.Duration(nodes) * (time.Second / nodesPerSecond)
}
