// Command alquerque trains, tests, solves and analyses Alquerque bots.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"alquerque/internal/version"
)

// exitStatus ends the program with that status and no further message.
type exitStatus int

const (
	exitFailed      exitStatus = 1
	exitError       exitStatus = 2
	exitUndecided   exitStatus = 3
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// job is a heading in the list of commands.
type job string

const (
	jobStart   job = "Start here:"
	jobTune    job = "Tune a bot:"
	jobTest    job = "Test a bot:"
	jobReport  job = "Report, analyse and play:"
	jobSolve   job = "Solve the game:"
	jobData    job = "Move data and share work:"
	jobMeasure job = "Check this program:"
)

var jobs = []job{jobStart, jobTune, jobTest, jobReport, jobSolve, jobData, jobMeasure}

var root = &cobra.Command{
	Use:   "alquerque",
	Short: "Train, test, solve and analyse Alquerque bots",
	Long: `Train, test, solve and analyse Alquerque bots.

Results go to standard output, progress and messages to standard error.
Exit status: 0 success, 1 a check failed, 2 an error, 3 undecided, 130 interrupted.`,
	Example: `  alquerque run
  alquerque match alphabeta:nodes=2000 alphabeta:nodes=1000 --sprt 0,10
  alquerque help bots`,
	Version:           version.String(),
	PersistentPreRunE: checkFlags,
	SilenceErrors:     true,
	SilenceUsage:      true,
}

// register adds a command under a heading. Each command's file calls it from init.
func register(heading job, command *cobra.Command) {
	command.GroupID = string(heading)
	root.AddCommand(command)
}

func main() {
	for _, heading := range jobs {
		root.AddGroup(&cobra.Group{ID: string(heading), Title: string(heading)})
	}
	root.SetFlagErrorFunc(usageError)
	refuseUnknownSubcommands(root.Commands())
	ctx, stop := signal.NotifyContext(context.Background(), endingSignals()...)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	err := root.ExecuteContext(ctx)
	bar.erase()
	for _, hook := range slices.Backward(exitHooks) {
		err = cmp.Or(hook(), err)
	}
	os.Exit(int(statusOf(ctx, cmp.Or(stdout.err, err))))
}

// endingSignals end a command in good order, which stops engines and their children too.
func endingSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

var exitHooks []func() error

// atExit has something closed when the command has ended. An error then
// replaces the command's.
func atExit(hook func() error) { exitHooks = append(exitHooks, hook) }

func statusOf(ctx context.Context, err error) exitStatus {
	status, silent := errors.AsType[exitStatus](err)
	switch {
	case err == nil || silent:
		return status
	case ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))):
		notef("alquerque: interrupted")
		return exitInterrupted
	}
	notef("alquerque: %v", err)
	return exitError
}

func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s (see %s --help)", err, command.UseLine(), command.CommandPath())
}

// refuseUnknownSubcommands makes "tables bild" an error, where cobra would print
// the help and report success.
func refuseUnknownSubcommands(commands []*cobra.Command) {
	for _, command := range commands {
		if command.HasSubCommands() && !command.Runnable() {
			var names []string
			for _, sub := range command.Commands() {
				names = append(names, sub.Name())
			}
			command.Use, command.Args = command.Name()+" "+strings.Join(names, "|"), cobra.NoArgs
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
		if check := command.Args; check != nil {
			command.Args = func(command *cobra.Command, args []string) error {
				if err := check(command, args); err != nil {
					return usageError(command, err)
				}
				return nil
			}
		}
		refuseUnknownSubcommands(command.Commands())
	}
}
