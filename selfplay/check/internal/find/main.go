// Find searches for the positions of the checks, which takes two minutes. Run it with
//
//	go generate ./selfplay/check/internal/questions
//
// It writes the same file again for as long as package model and the shipped weights are unchanged.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"

	"alquerque/internal/atomicfile"
	"alquerque/selfplay/check/internal/questions"
	"alquerque/solver"
)

func main() {
	only := flag.String("only", "", `the sets to find anew, with commas: "legal", "depth" or names of trials (default all)`)
	tables := flag.String("tables", "", "a folder with tables of 7 pieces or more (default the set in the user's cache, built if need be)")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: find [-only SETS] [-tables DIR] FILE")
	}
	if err := rewrite(flag.Arg(0), *only, *tables); err != nil {
		log.Fatal(err)
	}
}

// rewrite saves the file after each set, since one may take minutes.
func rewrite(path, only, tablesDir string) error {
	known := []string{"legal", "depth"}
	for _, plan := range trialPlans {
		known = append(known, plan.name)
	}
	wanted := known
	if only != "" {
		wanted = strings.Split(only, ",")
	}
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no set %q (accepted: %s)", name, strings.Join(known, ", "))
		}
	}
	openFinder := sync.OnceValues(func() (trialFinder, error) {
		tables, err := solver.LoadTables(context.Background(), tablesDir, solver.BuildOptions{Pieces: mostPieces})
		if err == nil && tables.Pieces() < mostPieces {
			err = fmt.Errorf("%s holds tables of %d pieces, not %d", tablesDir, tables.Pieces(), mostPieces)
		}
		return newTrialFinder(tables), err
	})
	sets := maps.Clone(questions.Sets())
	for _, name := range wanted {
		if name == "legal" {
			maps.DeleteFunc(sets, func(name string, _ []questions.Question) bool { return !isTrialSet(name) })
			maps.Copy(sets, findLegalSets())
		} else if finder, err := openFinder(); err != nil {
			return err
		} else if err := finder.replace(sets, name); err != nil {
			return err
		}
		if err := atomicfile.Write(path, questions.Format(sets)); err != nil {
			return err
		}
	}
	return nil
}

// replace finds the depth controls anew, or the sets of the trial with this name.
func (f trialFinder) replace(sets map[string][]questions.Question, name string) (err error) {
	if i := slices.IndexFunc(trialPlans, func(plan trialPlan) bool { return plan.name == name }); i >= 0 {
		sets[name+"/test"], sets[name+"/control"], err = f.find(trialPlans[i])
		return err
	}
	for _, plies := range []int{2, 3} {
		if sets[questions.DepthSet(plies)], err = f.findDepthControls(plies); err != nil {
			return err
		}
	}
	return nil
}

func isTrialSet(name string) bool { return strings.Contains(name, "/") }
