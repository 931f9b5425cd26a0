package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/solver"
)

// reportProofFlags say what a report may spend on true values.
type reportProofFlags struct {
	tables  tablesChoice
	nodes   int64
	time    time.Duration
	command *cobra.Command
}

// addTo adds the flags. The default of --solve-nodes is what f holds.
func (f *reportProofFlags) addTo(command *cobra.Command) {
	f.command = command
	f.tables.addTo(command)
	addIntFlag(command, &f.nodes, "solve-nodes", 0, 1e15, "positions that the report's proofs may look at, or 0 for no proofs")
	command.Flags().Var((*timeLimit)(&f.time), "solve-time", "`TIME` for the report's proofs, instead of --solve-nodes; 0 allows none")
	command.MarkFlagsMutuallyExclusive("solve-nodes", "solve-time")
}

// budget returns the limit that applies, and zero for the other.
func (f *reportProofFlags) budget() (nodes int64, _ time.Duration) {
	if f.command.Flags().Changed("solve-time") {
		return 0, f.time
	}
	return f.nodes, 0
}

func (f *reportProofFlags) loadTables(ctx context.Context, rules game.Rules) (*solver.Tables, error) {
	nodes, limit := f.budget()
	return f.tables.load(ctx, rules, solver.Limits{Nodes: nodes, Time: limit}.Work())
}
