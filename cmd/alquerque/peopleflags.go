package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/internal/people"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
	"alquerque/selfplay/ladder"
)

// peopleFlags are the flags of the commands that study a site's log.
type peopleFlags struct{ ladder, by string }

func (f *peopleFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.ladder, "ladder", "", "the levels that people played, if the records do not say: the `DIR` that levels wrote, or \"shipped\"")
	command.Flags().StringVar(&f.by, "by", "", "group by the value of a `TAG`, such as level or date")
}

// openLadder returns nil if none was named.
func (f *peopleFlags) openLadder() (*ladder.Result, error) {
	switch f.ladder {
	case "":
		return nil, nil
	case "shipped":
		return ladder.Shipped(), nil
	}
	return ladder.Load(f.ladder)
}

// group makes options rate the groups of --by apart.
func (f *peopleFlags) group(ctx context.Context, set datasets.Set, options *selfplay.RateOptions) error {
	if f.by == "" {
		return nil
	}
	grouping, err := set.GroupBy(ctx, f.by)
	if err != nil {
		return err
	}
	computers, err := people.FindComputers(ctx, set)
	if err != nil {
		return err
	}
	options.Player = computers.PlayersBy(grouping)
	return nil
}

// ratePeople is rate with --ladder.
func (f *rateFlags) ratePeople(ctx context.Context, dirs []string) error {
	if err := f.out.check(view.PeoplePage); err != nil {
		return err
	}
	levels, err := f.people.openLadder()
	if err != nil {
		return err
	}
	set, err := f.games.open(ctx, dirs...)
	if err != nil {
		return err
	}
	people, err := ladder.RatePeople(ctx, set, ladder.PeopleOptions{Ladder: levels, Progress: bar.report})
	if err != nil {
		return err
	}
	if len(people.Players) == 0 {
		warn(people.Warnings...)
		return errors.New("no person finished a game against a level: a game needs a player named like level:3, or a tag named level")
	}
	return f.out.publish(reports.People(people))
}

// suggestLadder points out the better way to rate a site's log.
func suggestLadder(set datasets.Set) {
	served := slices.ContainsFunc(set, func(d *datasets.Dataset) bool { return d.Settings.Kind == "serve" })
	if served || slices.ContainsFunc(set.TagNames(), func(name string) bool { return datasets.TagKey(name) == "level" }) {
		notef("To rate people on the levels' scale, and see which level suits whom, run report, or add --ladder shipped (or --ladder DIR for your own levels).")
	}
}
