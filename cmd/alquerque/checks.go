package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"alquerque/datasets"
	"alquerque/internal/outdir"
)

// exclusiveGroups is the annotation in which MarkFlagsMutuallyExclusive lists a
// flag's groups, each as names with spaces between them.
const exclusiveGroups = "cobra_annotation_mutually_exclusive"

// checkFlags runs before cobra's own checks, to say the same in plainer words. It
// also refuses an empty path, which is usually a shell variable that was not set.
func checkFlags(command *cobra.Command, _ []string) (err error) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		switch placeholder, _ := pflag.UnquoteUsage(flag); {
		case !flag.Changed && flag.Annotations[cobra.BashCompOneRequiredFlag] != nil:
			err = missingFlag(flag.Name)
		case flag.Changed && flag.Value.String() == "" && (placeholder == "DIR" || placeholder == "FILE"):
			err = fmt.Errorf("--%s is empty", flag.Name)
		}
		for _, group := range flag.Annotations[exclusiveGroups] {
			given := slices.DeleteFunc(strings.Fields(group), func(name string) bool { return !command.Flags().Changed(name) })
			if len(given) > 1 {
				err = fmt.Errorf("--%s cannot be used together", strings.Join(given, " and --"))
			}
		}
	})
	if err != nil {
		return usageError(command, err)
	}
	return checkOutputs(command)
}

// outputFlags names the flags that say where a command writes.
var outputFlags = []string{"out", "save", "pdn", "html", "proof", "cache", "store", "tables", "protocol-log"}

// checkOutputs refuses, before any work, an output that would break a dataset.
func checkOutputs(command *cobra.Command) error {
	for _, name := range outputFlags {
		if flag := command.Flags().Lookup(name); flag != nil && flag.Changed {
			if err := datasets.CheckOutput(flag.Value.String()); err != nil {
				return err
			}
		}
	}
	return nil
}

func missingFlag(name string) error { return fmt.Errorf("--%s is required", name) }

// replacing is the --force of the commands that write a file.
type replacing bool

func (r *replacing) addTo(command *cobra.Command) {
	command.Flags().BoolVar((*bool)(r), "force", false, "replace a file that exists")
}

// check refuses an output that exists or that another command is making, and keeps others from
// it until this one ends. An empty path is no output.
func (r replacing) check(path string) error {
	if path == "" {
		return nil
	}
	release, err := outdir.ClaimFile(path)
	if err != nil {
		return err
	}
	atExit(func() error {
		release()
		return nil
	})
	if _, err := os.Lstat(path); err == nil && !r {
		return fmt.Errorf("%s exists: choose another name, or replace it with --force", path)
	}
	return nil
}

func sameFile(a, b string) bool {
	one, errA := os.Stat(a)
	other, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(one, other)
}
