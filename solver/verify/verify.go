// Package verify checks certificates, endgame tables and the opening book. Its
// checks are kept small and share only the rules and the look-ups with the prover,
// so that you can trust a result without trusting the prover.
package verify

import (
	"context"
	"errors"
	"fmt"

	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/textfile"
	"alquerque/solver"
)

// Options says which tables to use, and how. The zero value uses the default
// tables of the standard game, which are built on first use.
type Options struct {
	// TablesDir is a folder of endgame tables.
	TablesDir string
	// Rules are those of the tables. [Certificate] takes them from the file instead.
	Rules game.Rules
	// CheckTables makes [Certificate] also check the tables that the proof rests
	// on. The result then depends on the rules alone.
	CheckTables bool
	// Workers check the tables. Zero means one for each core.
	Workers int
	// Progress, if set, is told how far each stage has come, one call at a time.
	Progress progress.Func
}

// StageBuilding is the stage of [Options.Progress] in which missing default tables are built.
const StageBuilding = "building tables"

// Result is the verdict on a certificate, on tables or on a book.
type Result struct {
	Valid bool `json:"valid"`
	// Flaw says why the result is not valid. The other fields are then zero.
	Flaw       string  `json:"flaw,omitempty"`
	QuietLimit int     `json:"quiet_limit"`
	Claims     []Claim `json:"values,omitempty"`
	// Facts counts the statements that back the claims.
	Facts       int `json:"facts"`
	TablePieces int `json:"table_pieces"`
	// TablePositions counts the entries checked, without those that symmetry repeats.
	TablePositions int64 `json:"table_positions_checked"`
	// Book is set by the check of an opening book.
	Book *BookCounts `json:"book,omitempty"`
}

// Claim is a position's value for the side to move, as a certificate states it.
type Claim struct {
	Position game.Position `json:"fen"`
	Value    solver.Value  `json:"value"`
	line     int32
}

// Certificate checks that the certificate in a file proves all its claims. A
// false or damaged one gives a Result that is not valid. An error means that
// there is no verdict, as when the file is no certificate or the tables are too small.
func Certificate(ctx context.Context, path string, options Options) (Result, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	c, err := parse(path, file)
	if err != nil {
		return verdict(Result{}, err)
	}
	options.Rules = c.rules
	tables, err := options.load(ctx)
	if err != nil {
		return Result{}, err
	}
	defer tables.Close()
	if c.tablePieces > tables.Pieces() {
		return Result{}, tooSmall(path, c.tablePieces, tables)
	}
	result := Result{QuietLimit: c.rules.Limit(), Claims: c.claims, Facts: len(c.facts), TablePieces: c.tablePieces}
	err = c.check(ctx, tables)
	if err == nil && options.CheckTables {
		result.TablePositions, err = checkTables(ctx, tables, c.tablePieces, options)
	}
	return verdict(result, err)
}

func tooSmall(name string, needed int, tables *solver.Tables) error {
	return fmt.Errorf(`%s rests on %d-piece tables, but these have %d: build them with "alquerque tables build --pieces %[2]d"`,
		name, needed, tables.Pieces())
}

// Tables checks every entry of a set of tables against the entries after its
// moves, which only the true values pass. Tables that cannot be opened are an error.
func Tables(ctx context.Context, options Options) (Result, error) {
	tables, err := options.load(ctx)
	if err != nil {
		return Result{}, err
	}
	defer tables.Close()
	result := Result{QuietLimit: options.Rules.Limit(), TablePieces: tables.Pieces()}
	result.TablePositions, err = checkTables(ctx, tables, tables.Pieces(), options)
	return verdict(result, err)
}

func (o Options) load(ctx context.Context) (*solver.Tables, error) {
	build := solver.BuildOptions{Rules: o.Rules, Progress: o.Progress.Stage(StageBuilding)}
	return solver.LoadTables(ctx, o.TablesDir, build)
}

// verdict turns a flaw into a result, and leaves other errors as they are.
func verdict(result Result, err error) (Result, error) {
	if _, ok := errors.AsType[flaw](err); ok {
		return Result{Flaw: err.Error()}, nil
	} else if err != nil {
		return Result{}, err
	}
	result.Valid = true
	return result, nil
}
