package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/internal/format"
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

A weak bot never fails: where it is too weak to tell, a check is inconclusive.
A search of four plies is enough. The exit status is 1 if any check fails.`,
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
	if asJSON {
		err = printJSON(result)
	} else {
		printCheckResult(result)
	}
	if err == nil && result.Count(check.Fail) > 0 {
		return exitFailed
	}
	return err
}

func printCheckResult(result *check.Result) {
	var table format.Table
	for _, c := range result.Checks {
		if c.Status == check.Fail {
			c.Status, c.Reason = "FAIL", ""
		}
		table.Add(string(c.Status), c.Name, c.Reason)
	}
	printf("%v", table)
	for _, c := range result.Checks {
		if c.Failure != nil {
			printf("\n%s", failureText(c))
		}
	}
	printf("\n%s: %d passed, %d failed, %d inconclusive\n", result.Bot.Name,
		result.Count(check.Pass), result.Count(check.Fail), result.Count(check.Inconclusive))
	if len(result.Unsupported) > 0 && result.Count(check.Fail) == 0 {
		printf("Left out, since the engine lacks these optional commands: %s\n", strings.Join(result.Unsupported, ", "))
	}
}

func failureText(c check.Check) string {
	f := c.Failure
	text := fmt.Sprintf("FAIL %s: %s\n\n", c.Name, c.Rule)
	if p := f.Position; p != (game.Position{}) {
		text += fmt.Sprintf("%s\n\n%s to move, after %s in a row\n",
			strings.TrimRight(format.Board(p), "\n"), format.Side(p.Side()), format.Plural(p.Quiet(), "quiet step"))
	}
	text += fmt.Sprintf("Expected: %s\nGot:      %s\n", f.Expected, strings.ReplaceAll(f.Got, "\n", "\n          "))
	if c.Reason != "" {
		text += fmt.Sprintf("Evidence: %s\n", c.Reason)
	}
	return text + "To see it again, paste into the engine:\n  " + strings.Join(f.Commands, "\n  ") + "\n"
}
