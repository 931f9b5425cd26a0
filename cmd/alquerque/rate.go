package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
)

type rateFlags struct {
	games   gameFlags
	people  peopleFlags
	options selfplay.RateOptions
	out     pageFolder
}

func init() {
	var flags rateFlags
	command := &cobra.Command{
		Use:   "rate DATASET...",
		Short: "Rate the players of any datasets together",
		Long: `Put the players of matches, tournaments and imported games on one Elo scale, and
give the chance that each is stronger than the next. No game is played.

Different bots that share a name are rated apart, each named after its dataset.
With --out, DIR holds a page that plots the ratings and the history of a series of
versions: by default, the names that differ only in their numbers, or the bots of
successive matches.

With --ladder, the people of a site's log are rated on the scale of the levels that
they played, and it says which level suits which players.`,
		Example: `  alquerque rate v2-v1 v3-v2 v4-v3 --anchor v1 --out ratings
  alquerque rate league nightly/* --history 'build-*' --out ratings
  alquerque rate site-games --by level --json
  alquerque rate site-games --ladder shipped`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	command.Flags().StringVar(&flags.options.Anchor, "anchor", "", "`NAME` of the player rated zero (default the mean is zero)")
	command.Flags().StringArrayVar(&flags.options.History, "history", nil,
		"`NAME` of a version to plot, where * stands for any text; repeat it, the oldest first")
	command.Flags().BoolVar(&flags.options.MergeNames, "merge-names", false, "rate different bots that share a name as one")
	command.Flags().StringVar((*string)(&flags.out), "out", "", "`DIR` for a page with plots")
	flags.games.addTo(command)
	flags.people.addTo(command)
	for _, other := range []string{"anchor", "history", "merge-names", "by"} {
		command.MarkFlagsMutuallyExclusive("ladder", other)
	}
	addJSONFlag(command)
	register(jobTest, command)
}

func (f *rateFlags) run(ctx context.Context, dirs []string) error {
	if f.people.ladder != "" {
		return f.ratePeople(ctx, dirs)
	}
	if err := f.out.check(view.RatingsPage); err != nil {
		return err
	}
	set, err := f.games.open(ctx, dirs...)
	if err != nil {
		return err
	}
	if err := f.people.group(ctx, set, &f.options); err != nil {
		return err
	}
	defer suggestLadder(set)
	f.options.Progress = bar.report
	result, err := selfplay.Rate(ctx, set, f.options)
	if err != nil {
		return err
	}
	return f.out.publish(reports.Ratings(result))
}
