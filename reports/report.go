package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/eval/fit"
	"alquerque/reports/internal/page"
	"alquerque/selfplay"
	"alquerque/solver"
)

// Options says what a report holds besides its games. The zero value gives a
// report without proven values.
type Options struct {
	// Title replaces the page's usual title.
	Title string
	// Fit, if set, adds fitted weights and their calibration.
	Fit *fit.Result
	// Match, if set, adds the match that checked the fit.
	Match *selfplay.MatchResult
	// Tables, if set, gives the true values of endgames.
	Tables *solver.Tables
	// SolveTime is spent on proving positions beyond the tables. With none, the
	// same games always give the same report.
	SolveTime time.Duration
	// Cache, if set, saves SolveTime the values that were proved before, and keeps new ones.
	Cache *solver.Cache
	// Workers is the number of threads that solve; zero means one for each core.
	Workers int
	// Progress, if set, is told how far each stage has come, one call at a time.
	Progress func(stage string, done, total int64)
}

// Result is what a written report has to say in brief.
type Result struct {
	// Page and Numbers are the paths of index.html and report.json.
	Page, Numbers string
	// Findings are the sentences that open the page.
	Findings []string
	// Warnings say what a reader must know about the games.
	Warnings []string
}

func resultIn(dir string) Result {
	return Result{Page: filepath.Join(dir, page.IndexFile), Numbers: filepath.Join(dir, page.NumbersFile)}
}

const (
	reportKind    = "report"
	reportFormat  = "alquerque-report"
	reportVersion = 1
)

// Write reports on the games of one or more datasets, in the folder dir. It reads
// them once, and keeps only counts and samples of bounded size.
//
// Several datasets are shown side by side, and also pooled if they share their
// rules. If they do not, the result has a warning.
func Write(ctx context.Context, dir string, set datasets.Set, options Options) (Result, error) {
	if options.Progress == nil {
		options.Progress = func(string, int64, int64) {}
	}
	if err := cmp.Or(checkReportable(set), page.CheckFolder(dir, reportKind)); err != nil {
		return Result{}, err
	}
	numbers, err := gatherReport(ctx, set, options)
	if err != nil {
		return Result{}, err
	}
	result := resultIn(dir)
	result.Warnings = numbers.Warnings
	for _, f := range numbers.Findings {
		result.Findings = append(result.Findings, f.Claim+" "+f.Evidence)
	}
	return result, page.Write(dir, numbers.page(options.Title), numbers)
}

func checkReportable(set datasets.Set) error {
	if len(set) == 0 {
		return errors.New("a report needs a dataset")
	}
	var folders []os.FileInfo
	for _, d := range set {
		if d.Len() == 0 {
			return fmt.Errorf("%s holds no games", d.Dir)
		}
		folder, _ := os.Stat(d.Dir)
		if slices.ContainsFunc(folders, func(f os.FileInfo) bool { return os.SameFile(f, folder) }) {
			return fmt.Errorf("%s is named twice, and its games would count twice", d.Dir)
		}
		folders = append(folders, folder)
	}
	return nil
}

// CheckFolder returns the error with which [Write] would refuse dir: one that is
// neither missing, nor empty, nor an earlier report. Call it before long work, to fail early.
func CheckFolder(dir string) error { return page.CheckFolder(dir, reportKind) }
