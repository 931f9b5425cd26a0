package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"alquerque/eval/fit"
	"alquerque/internal/view"
	"alquerque/reports"
)

// tableFitFlags are the flags of fit --table.
type tableFitFlags struct {
	options    fit.TableOptions
	path, unit string
	report     pageFolder
	force      replacing
}

// tableFlags belong to fit --table alone, and sharedFitFlags to both kinds of fit.
var (
	tableFlags     = []string{"table", "target", "features", "group", "unit", "report", "force"}
	sharedFitFlags = []string{"out", "workers", "seed", "json"}
)

func (f *tableFitFlags) addTo(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.path, "table", "", "fit your own features, from this CSV or Parquet `FILE`, instead of datasets")
	set.StringVar(&f.options.Target, "target", "", "with --table, the `COLUMN` of results: 0 to 1, or win, draw and loss")
	set.StringSliceVar(&f.options.Features, "features", nil, "with --table, the `COLUMNS` to weigh, at most 500, as A,B,... or a pattern such as 'f_*'")
	set.StringVar(&f.options.Group, "group", "", "with --table, the `COLUMN` that marks rows of one opening or game (default a column named opening or game)")
	set.StringVar(&f.unit, "unit", "", "with --table, give the weights in units of `FEATURE[=WORTH]`, such as material=100 (default log-odds)")
	set.StringVar((*string)(&f.report), "report", "", "with --table, also write a page to `DIR`")
	set.BoolVar((*bool)(&f.force), "force", false, "with --table, replace the file of --out")
}

// checkArgs holds each kind of fit to its own arguments and flags.
func (f *tableFitFlags) checkArgs(command *cobra.Command, args []string) (err error) {
	set, isTable := command.Flags(), command.Flags().Changed("table")
	set.Visit(func(flag *pflag.Flag) {
		switch {
		case slices.Contains(sharedFitFlags, flag.Name), isTable == slices.Contains(tableFlags, flag.Name):
		case isTable:
			err = fmt.Errorf("--%s is for fitting datasets, and cannot be used with --table", flag.Name)
		default:
			err = fmt.Errorf("--%s is for fitting your own features: give --table FILE too", flag.Name)
		}
	})
	switch {
	case err != nil:
		return err
	case !isTable && len(args) > 0 && !set.Changed("out"):
		return missingFlag("out")
	case !isTable:
		return cobra.MinimumNArgs(1)(command, args)
	case len(args) > 0:
		return fmt.Errorf("--table takes the place of datasets, but %q is given too (write features as A,B,C, without spaces)", args[0])
	case f.options.Target == "":
		return missingFlag("target")
	case len(f.options.Features) == 0:
		return missingFlag("features")
	}
	return nil
}

func (f *tableFitFlags) run(ctx context.Context, out string, workers int) error {
	if err := f.prepare(out); err != nil {
		return err
	}
	f.options.Workers, f.options.Progress = workers, bar.report
	result, err := fit.Table(ctx, f.path, f.options)
	if err != nil {
		return err
	}
	if out != "" {
		if err := result.Save(out); err != nil {
			return err
		}
	}
	return f.report.publish(reports.TableFit(result))
}

// prepare reads --unit, and refuses outputs that could not be written after the fit.
func (f *tableFitFlags) prepare(out string) (err error) {
	name, worth, hasWorth := strings.Cut(f.unit, "=")
	f.options.Unit = name
	if hasWorth {
		if f.options.UnitWorth, err = strconv.ParseFloat(worth, 64); err != nil || f.options.UnitWorth <= 0 || name == "" {
			return fmt.Errorf("--unit cannot be %.60q (accepted: a feature, or a feature and a worth above 0, such as material=100)", f.unit)
		}
	}
	if sameFile(out, f.path) {
		return errors.New("--out names the table itself")
	}
	if err := f.force.check(out); err != nil {
		return err
	}
	return f.report.check(view.TableFitPage)
}
