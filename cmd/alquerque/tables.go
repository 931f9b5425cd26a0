package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/reports"
	"alquerque/solver"
)

type tablesFlags struct {
	options solver.BuildOptions
	dir     string
}

func init() {
	command := &cobra.Command{Use: "tables", Short: "Build and describe endgame tables, or prove the opening book again"}
	command.AddCommand(tablesBuildCommand(), tablesStatsCommand(), tablesBookCommand())
	register(jobSolve, command)
}

func tablesBuildCommand() *cobra.Command {
	flags := tablesFlags{options: solver.BuildOptions{Pieces: solver.DefaultTablePieces}}
	command := &cobra.Command{
		Use:   "build",
		Short: "Solve every position up to a number of pieces",
		Long: `Solve every position up to a number of pieces, for every quiet count. Files that
are already there are checked and kept, so the same command resumes a build.
Without --tables this extends the default set, which commands use by themselves.

Disk space: 7 MB for 6 pieces, 38 MB for 7, 180 MB for 8, 715 MB for 9, 2.4 GB for 10.`,
		Example: `  alquerque tables build --pieces 8
  alquerque tables build --pieces 7 --tables tables`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.build(command.Context()) },
	}
	addIntFlag(command, &flags.options.Pieces, "pieces", solver.MinTablePieces, solver.MaxTablePieces, "most pieces, of both sides together")
	addTablesFlag(command, &flags.dir)
	addWorkersFlag(command, &flags.options.Workers)
	addRulesFlag(command, &flags.options.Rules)
	return command
}

func (f *tablesFlags) build(ctx context.Context) (err error) {
	if f.dir == "" {
		if f.dir, err = solver.DefaultTablesDir(f.options.Rules); err != nil {
			return err
		}
	}
	f.options.Progress = buildProgress(f.options.Pieces, f.dir)
	if err := solver.BuildTables(ctx, f.dir, f.options); err != nil {
		return err
	}
	return confirm("The tables of up to %d pieces are in %s.", f.options.Pieces, f.dir)
}

func tablesStatsCommand() *cobra.Command {
	var flags tablesFlags
	command := &cobra.Command{
		Use:   "stats",
		Short: "Count wins, draws and losses by material, as CSV",
		Long: `Count the mover's wins, draws and losses at quiet count 0, over every placement
with Black to move, and give the most steps that a win or a loss needs.`,
		Example: "  alquerque tables stats --tables tables",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return flags.stats(command.Context()) },
	}
	addTablesFlag(command, &flags.dir)
	addRulesFlag(command, &flags.options.Rules)
	addJSONFlag(command)
	return command
}

func (f *tablesFlags) stats(ctx context.Context) error {
	tables, err := loadTables(ctx, f.dir, f.options.Rules)
	if err != nil {
		return err
	}
	for line := range reports.Census(tables) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := show(line); err != nil {
			return err
		}
	}
	return nil
}
