package main

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/solver"
)

func addTablesFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "tables", "", "`DIR` of endgame tables (default a small set in the user's cache, built on first use)")
}

// loadTables opens the tables of --tables, or the default set.
func loadTables(ctx context.Context, dir string, rules game.Rules) (*solver.Tables, error) {
	options := solver.BuildOptions{Rules: rules}
	if home, err := solver.DefaultTablesDir(rules); err == nil {
		options.Progress = buildProgress(solver.DefaultTablePieces, home)
	}
	tables, err := solver.LoadTables(ctx, dir, options)
	atExit(tables.Close)
	return tables, err
}

func buildProgress(pieces int, dir string) progress.Func {
	return announceBuild(func(size string) {
		notef("Building the %d-piece tables in %s needs %s of disk space.", pieces, dir, size)
	})
}

// announceBuild first says how much disk space a build needs, and then shows a bar.
func announceBuild(announce func(size string)) progress.Func {
	var once sync.Once
	return func(stage string, done, total int64) {
		if stage != progress.WaitingForTables {
			once.Do(func() { announce(sizeText(total)) })
		}
		bar.report(stage, done, total)
	}
}

func sizeText(bytes int64) string {
	if bytes >= 1e9 {
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	}
	return fmt.Sprintf("%.1f MB", max(0.1, float64(bytes)/1e6))
}

const refusalVariable = "ALQUERQUE_NO_LARGER_TABLES"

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

// mayGrow is false for a folder that the user named.
func (f *tablesChoice) mayGrow() bool {
	return f.dir == "" && !f.refused && os.Getenv(refusalVariable) == ""
}

// load opens the tables, and first builds larger ones if they repay the work.
func (f *tablesChoice) load(ctx context.Context, rules game.Rules, work solver.Work) (*solver.Tables, error) {
	if f.grow(ctx, rules, work); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return loadTables(ctx, f.dir, rules)
}

func (f *tablesChoice) grow(ctx context.Context, rules game.Rules, work solver.Work) {
	if !f.mayGrow() {
		return
	}
	dir, _ := solver.DefaultTablesDir(rules) // GrowTables reports that error
	announce := announceBuild(func(size string) {
		notef("This job is much faster with %d-piece tables. Building them once, in %s, takes %s of disk space and up to about %.0f s of one core.",
			solver.AmplePieces, dir, size, solver.AmpleBuildTime.Seconds())
		notef("To go without them, press Ctrl-C and add --no-larger-tables, or set %s=1.", refusalVariable)
	})
	if err := solver.GrowTables(ctx, work, solver.BuildOptions{Rules: rules, Progress: announce}); err != nil && ctx.Err() == nil {
		notef("Going on without the larger tables: %v", err)
	}
}

// tablesAdvice is empty if the tables, from the --tables flag dir, are large enough.
func tablesAdvice(tables *solver.Tables, dir string) string {
	const advice = "Larger tables make proofs much faster: alquerque tables build --pieces 8"
	switch {
	case tables.Pieces() >= solver.AmplePieces:
		return ""
	case dir == "":
		return advice
	}
	return advice + " --tables " + dir
}
