package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/gamesource"
	"alquerque/game"
	"alquerque/internal/fenfile"
	"alquerque/internal/format"
	"alquerque/reports"
	"alquerque/solver"
)

type solveFlags struct {
	proverFlags
	file, proof string
	rules       game.Rules
	moves       bool
}

func init() {
	var flags solveFlags
	command := &cobra.Command{
		Use:   "solve [FEN]",
		Short: "Prove whether a position is won, drawn or lost",
		Long: `Prove the value of a position for the side to move, and give a best line. The
position is a FEN, moves from the start, or a FEN and then moves; by default it
is the start. The built-in opening book is read first, except with --proof or
--no-book.

If the time, nodes or memory end first, the value is "unknown" and the exit status 3.
A full memory drops its cheapest entries; a search that has replaced it 16 times gives up.`,
		Example: `  alquerque solve "1ww1b/2ww1/5/bb3/b4 w 26"
  alquerque tables build --pieces 8 && alquerque solve --moves --proof start.proof
  alquerque solve --file positions.txt --time 10s --json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.oracle.Limits.Time = 10 * time.Minute
	flags.addTo(command)
	command.Flags().StringVar(&flags.file, "file", "", "`FILE` with a position a line, or - for standard input")
	command.Flags().BoolVar(&flags.moves, "moves", false, "value each move too; the limits are then for each move")
	command.Flags().StringVar(&flags.proof, "proof", "", "`FILE` to write a certificate to, for \"verify\"; uses one core")
	command.Flags().BoolVar(&flags.oracle.NoBook, "no-book", false, "prove even what the opening book holds")
	addRulesFlag(command, &flags.rules)
	addJSONFlag(command)
	register(jobSolve, command)
}

func (f *solveFlags) run(ctx context.Context, args []string) error {
	positions, err := f.positions(args)
	if err != nil {
		return err
	}
	f.oracle.NoBook = f.oracle.NoBook || f.proof != ""
	if err := f.openFor(ctx, f.rules, f.oracle.AnswersWork(positions, f.moves)); err != nil {
		return err
	}
	printer := answerPrinter{total: len(positions)}
	defer f.adviseIfSlow()()
	if f.proof != "" {
		err = f.certify(ctx, positions, &printer)
	} else {
		err = f.solve(ctx, positions, &printer)
	}
	if err == nil && printer.unsolved > 0 {
		notef("Not fully solved: %d of %s. %s", printer.unsolved, format.Plural(len(positions), "position"), f.advice())
		return exitUndecided
	}
	return err
}

func (f *solveFlags) positions(args []string) ([]game.Position, error) {
	if f.file == "" {
		if len(args) == 0 {
			return []game.Position{f.rules.Start()}, nil
		}
		entry, err := fenfile.Parse(strings.Join(args, " "), f.rules)
		return []game.Position{entry.Position}, err
	}
	if len(args) > 0 {
		return nil, errors.New("give a position or --file, not both")
	}
	list, err := gamesource.ReadList(f.file, os.Stdin, f.rules)
	noteTitles(list.Name, list.Titles)
	return list.Positions, err
}

func noteTitles(name string, titles int) {
	if titles > 0 {
		notef("%s: skipped %s above the first position", name, format.Plural(titles, "line"))
	}
}

func (f *solveFlags) solve(ctx context.Context, positions []game.Position, printer *answerPrinter) error {
	for answer, err := range solver.Answers(ctx, f.oracle, positions, f.moves) {
		if err == nil {
			err = printer.print(answer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *solveFlags) certify(ctx context.Context, positions []game.Position, printer *answerPrinter) error {
	certified, err := solver.Certify(ctx, f.proof, positions, solver.CertifyOptions{Oracle: f.oracle, Moves: f.moves, Answered: printer.print})
	if certified.Values == 0 {
		notef("No certificate was written.")
	} else {
		notef("Wrote %s: %s and %s.", f.proof, format.Plural(certified.Values, "value"), format.Plural(certified.Facts, "fact"))
	}
	return err
}

// answerPrinter prints answers as they come, and counts them.
type answerPrinter struct {
	done, unsolved, total int
}

func (p *answerPrinter) print(answer solver.Answer) error {
	p.done++
	if answer.Spent != "" {
		p.unsolved++
	}
	bar.report("positions", int64(p.done), int64(p.total))
	return show(reports.Answer(answer))
}
