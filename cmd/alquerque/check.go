package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/reports"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check"
)

func init() {
	var options check.Options
	command := &cobra.Command{
		Use:   "check BOT",
		Short: "Test whether a bot knows the rules, and name the one it breaks",
		Long: `Test an engine's protocol, and then each rule by name, in positions where the
bot's move shows whether it knows the rule. A failure comes with the smallest
position and the lines to paste into the engine.

A weak bot never fails. Its limit is raised where a check needs more search, and
a check that still cannot tell is inconclusive. The exit status is 1 if any
check fails, else 3 if any is inconclusive.`,
		Example: `  alquerque check ugi:cmd=node,arg=bot.js
  alquerque check ugi:cmd=./my-bot,depth=4 --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return runCheck(command.Context(), args[0], options)
		},
	}
	addSeedFlag(command, &options.Seed)
	addWorkersFlag(command, &options.Workers)
	addJSONFlag(command)
	register(jobTest, command)
}

func runCheck(ctx context.Context, botText string, options check.Options) error {
	spec, err := bot.Parse(botText)
	if err != nil {
		return err
	}
	options.Progress = bar.report
	result, err := check.Run(ctx, spec, options)
	if err != nil {
		return err
	}
	if err := show(reports.Check(result)); err != nil {
		return err
	}
	return map[check.Status]error{check.Fail: exitFailed, check.Inconclusive: exitUndecided}[result.Status()]
}
