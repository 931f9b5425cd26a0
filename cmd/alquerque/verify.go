package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/solver"
	"alquerque/solver/verify"
)

type verifyFlags struct {
	tables              string
	rules               game.Rules
	workers             int
	checkTables, asJSON bool
}

func init() {
	var flags verifyFlags
	command := &cobra.Command{
		Use:   "verify [CERTIFICATE]",
		Short: "Check a certificate from \"solve --proof\", or the tables",
		Long: `Check a certificate with a small checker that shares only the rules and the table
look-up with the prover. With --check-tables, also check every table entry against
those after its moves; then the result rests on the rules alone.

The exit status is 1 if a check fails.`,
		Example: `  alquerque verify start.proof
  alquerque verify start.proof --check-tables --tables tables
  alquerque verify --check-tables`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	addTablesFlag(command, &flags.tables)
	command.Flags().BoolVar(&flags.checkTables, "check-tables", false, "check the tables for consistency")
	addWorkersFlag(command, &flags.workers)
	addRulesFlag(command, &flags.rules)
	command.Flags().Lookup("quiet-limit").Usage = "the tables' quiet limit, when there is no certificate to say it"
	addJSONFlag(command, &flags.asJSON)
	register(jobSolve, command)
}

type verification struct {
	Valid          bool           `json:"valid"`
	Flaw           verify.Flaw    `json:"flaw,omitempty"`
	QuietLimit     int            `json:"quiet_limit"`
	Claims         []verify.Claim `json:"values,omitempty"`
	Facts          int            `json:"facts"`
	TablePieces    int            `json:"table_pieces"`
	TablePositions int64          `json:"table_positions_checked"`
}

func (f *verifyFlags) run(ctx context.Context, args []string) error {
	if len(args) == 0 && !f.checkTables {
		return errors.New("name a certificate, or give --check-tables")
	}
	v, err := f.verify(ctx, args)
	if flaw, ok := errors.AsType[verify.Flaw](err); ok {
		v = verification{Flaw: flaw}
	} else if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(v)
	} else {
		err = printVerification(v)
	}
	if !v.Valid {
		return exitFailed
	}
	return err
}

func (f *verifyFlags) verify(ctx context.Context, args []string) (v verification, err error) {
	var certificate *verify.Certificate
	if len(args) > 0 {
		if certificate, err = verify.Read(args[0]); err != nil {
			return v, err
		}
		f.rules = certificate.Rules
	}
	tables, err := loadTables(ctx, f.tables, f.rules)
	if err != nil {
		return v, err
	}
	defer tables.Close()
	v = verification{Valid: true, QuietLimit: f.rules.Limit(), TablePieces: tables.Pieces()}
	if certificate != nil {
		if v.TablePieces = certificate.TablePieces; v.TablePieces > tables.Pieces() {
			return v, fmt.Errorf("%s rests on %d-piece tables, but these have %d: build them with \"alquerque tables build --pieces %[2]d\"",
				args[0], v.TablePieces, tables.Pieces())
		}
		v.Claims, v.Facts = certificate.Claims, certificate.Facts()
		err = certificate.Check(ctx, tables)
	}
	if err == nil && f.checkTables {
		bar := newProgress("checking tables")
		defer bar.finish()
		v.TablePositions, err = verify.CheckTables(ctx, tables, verify.TableOptions{Rules: f.rules, Pieces: v.TablePieces, Workers: f.workers, Progress: bar.set})
	}
	return v, err
}

func printVerification(v verification) error {
	if !v.Valid {
		_, err := fmt.Println("NOT VALID:", v.Flaw)
		return err
	}
	table := newTable()
	for _, claim := range v.Claims {
		fmt.Fprintf(table, "%v\t%s\n", claim.Position, valueText(claim.Position, claim.Value))
	}
	if v.Claims != nil {
		fmt.Fprintf(table, "Valid: %s, with a quiet limit of %d and %d-piece tables.\n", format.Plural(v.Facts, "fact"), v.QuietLimit, v.TablePieces)
	}
	if v.TablePositions > 0 {
		fmt.Fprintf(table, "The %d-piece tables are consistent: %s checked.\n", v.TablePieces, format.Plural(v.TablePositions, "position"))
	}
	return table.Flush()
}

// valueText names the side that a win or a loss is for.
func valueText(p game.Position, value solver.Value) string {
	if value == solver.Win || value == solver.Loss {
		return fmt.Sprintf("%v for %v", value, p.Side())
	}
	return value.String()
}
