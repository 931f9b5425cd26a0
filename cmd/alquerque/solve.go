package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/fenfile"
	"alquerque/internal/format"
	"alquerque/internal/provers"
	"alquerque/internal/textfile"
	"alquerque/solver"
	"alquerque/solver/verify"
)

type solveFlags struct {
	proverFlags
	file, proof   string
	rules         game.Rules
	moves, asJSON bool
}

func init() {
	var flags solveFlags
	command := &cobra.Command{
		Use:   "solve [FEN]",
		Short: "Prove whether a position is won, drawn or lost",
		Long: `Prove the value of a position for the side to move, and give a best line. The
position is a FEN, moves from the start, or a FEN and then moves; by default it
is the start. If the time, nodes or memory end first, the value is "unknown" and
the exit status 3.`,
		Example: `  alquerque solve "1ww1b/2ww1/5/bb3/b4 w 26"
  alquerque tables build --pieces 8 && alquerque solve --moves --proof start.proof
  alquerque solve --file positions.txt --time 10s --json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.pool.Limits.Time = 10 * time.Minute
	flags.addTo(command)
	command.Flags().StringVar(&flags.file, "file", "", "`FILE` with a position a line, or - for standard input")
	command.Flags().BoolVar(&flags.moves, "moves", false, "value each move too")
	command.Flags().StringVar(&flags.proof, "proof", "", "`FILE` to write a certificate to, for \"verify\"; uses one core")
	addRulesFlag(command, &flags.rules)
	addJSONFlag(command, &flags.asJSON)
	register(jobSolve, command)
}

func (f *solveFlags) run(ctx context.Context, args []string) error {
	positions, err := f.positions(args)
	if err != nil {
		return err
	}
	if f.proof != "" && !verify.MayReplace(f.proof) {
		return fmt.Errorf("%s exists and is not a certificate: remove it or choose another name", f.proof)
	}
	tables, err := f.open(ctx, f.rules)
	if err != nil {
		return err
	}
	defer tables.Close()
	if f.proof != "" {
		return f.certify(ctx, positions)
	}
	return f.print(f.pool.Answers(ctx, positions, f.moves), len(positions))
}

func (f *solveFlags) positions(args []string) ([]game.Position, error) {
	switch {
	case f.file != "" && len(args) > 0:
		return nil, errors.New("give a position or --file, not both")
	case f.file == "-":
		text, err := textfile.NewReader(os.Stdin)
		if err != nil {
			return nil, fmt.Errorf("standard input: %w", err)
		}
		return f.read("standard input", text)
	case f.file != "":
		text, err := textfile.Open(f.file)
		if err != nil {
			return nil, err
		}
		defer text.Close()
		return f.read(f.file, text)
	case len(args) == 0:
		return []game.Position{f.rules.Start()}, nil
	}
	p, err := fenfile.Parse(strings.Join(args, " "), f.rules)
	return []game.Position{p}, err
}

func (f *solveFlags) read(name string, text io.Reader) ([]game.Position, error) {
	positions, titles, err := fenfile.Read(name, text, f.rules)
	if titles > 0 {
		notef("%s: skipped %s above the first position", name, format.Plural(titles, "line"))
	}
	return positions, err
}

// certify solves on one prover, whose memory then holds the whole proof.
func (f *solveFlags) certify(ctx context.Context, positions []game.Position) error {
	prover := solver.NewProver(f.pool.Tables, f.pool.Memory)
	var proved []game.Position
	status := f.print(func(yield func(provers.Answer, error) bool) {
		for _, p := range positions {
			answer := f.pool.Answer(ctx, prover, p, f.moves)
			if proved = append(proved, answer.Proved()...); !yield(answer, ctx.Err()) {
				return
			}
		}
	}, len(positions))
	if len(proved) == 0 || status != nil && status != exitUndecided {
		notef("No certificate was written.")
		return status
	}
	facts := 0
	err := atomicfile.WriteFrom(f.proof, func(w io.Writer) (err error) {
		facts, err = prover.WriteProof(ctx, w, proved, f.pool.Limits)
		return err
	})
	if err == nil {
		notef("Wrote %s: %s and %s.", f.proof, format.Plural(len(proved), "value"), format.Plural(facts, "fact"))
	}
	return cmp.Or(err, status)
}

func (f *solveFlags) print(answers iter.Seq2[provers.Answer, error], total int) error {
	defer f.adviseIfSlow()()
	bar := newProgress("positions")
	defer bar.finish()
	if term.IsTerminal(int(os.Stdout.Fd())) || total == 1 {
		bar.finish() // the answers show the progress
	}
	done, open := 0, 0
	for answer, err := range answers {
		if err == nil && f.asJSON {
			err = printJSON(answer)
		} else if err == nil {
			err = printAnswer(answer)
		}
		if err != nil {
			return err
		}
		if done++; answer.Spent != "" {
			open++
		}
		if done < total {
			bar.set(int64(done), int64(total))
		}
	}
	if bar.finish(); open > 0 {
		notef("Not fully solved: %d of %s. %s", open, format.Plural(total, "position"), f.advice())
		return exitUndecided
	}
	return nil
}

func printAnswer(a provers.Answer) error {
	verdict := valueText(a.Position, a.Value)
	if a.Value == solver.Unknown {
		verdict += fmt.Sprintf(" (out of %s)", a.Spent)
	}
	table := newTable()
	fmt.Fprintf(table, "%v: %s\n", a.Position, verdict)
	moves := a.Position.Moves()
	slices.SortFunc(moves, func(m, n game.Move) int {
		return cmp.Or(cmp.Compare(a.Moves[n], a.Moves[m]), strings.Compare(m.String(), n.String()))
	})
	for _, m := range moves {
		if value, ok := a.Moves[m]; ok {
			fmt.Fprintf(table, "  %v\t%v\n", m, value)
		}
	}
	if len(a.Line) > 0 {
		fmt.Fprintf(table, "  line: %s\n", movesText(a.Line))
	}
	return table.Flush()
}

func movesText(moves []game.Move) string { return strings.Trim(fmt.Sprint(moves), "[]") }
