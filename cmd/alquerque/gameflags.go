package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/internal/usercache"
)

// gameFlags choose the games of the commands that read datasets, and hide people's names.
type gameFlags struct {
	anonymityFlags
	// players holds, after open or choose, the names as the games show them.
	players, tags []string
}

func (f *gameFlags) addTo(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.players, "player", nil, "use only the games of the player `NAME`; repeat it for several")
	command.Flags().StringArrayVar(&f.tags, "tag", nil,
		"use only games that meet a `CONDITION`: a tag's name, or one with =, !=, <, <=, > or >= and a value, such as \"rating>=1500\"; may be repeated")
	f.anonymityFlags.addTo(command)
}

// open is datasets.OpenAll, hide and choose.
func (f *gameFlags) open(ctx context.Context, dirs ...string) (datasets.Set, error) {
	set, err := datasets.OpenAll(dirs...)
	if err != nil {
		return nil, err
	}
	if set, err = f.hide(ctx, set); err != nil {
		return nil, err
	}
	return f.choose(ctx, set)
}

// choose returns the games that --player and --tag ask for.
func (f *gameFlags) choose(ctx context.Context, set datasets.Set) (datasets.Set, error) {
	filter := datasets.Filter{Players: f.players}
	for _, text := range f.tags {
		condition, err := datasets.ParseCondition(text)
		if err != nil {
			return nil, err
		}
		filter.Tags = append(filter.Tags, condition)
	}
	selected, err := set.Select(ctx, filter)
	if err != nil {
		return nil, err
	}
	for i, name := range f.players {
		f.players[i] = set[0].ShownName(name)
	}
	if len(selected) > 0 && selected[0].Selection != "" {
		notef("Using %d of %s: %s.", selected.Len(), format.Plural(set.Len(), "game"), format.Printable(selected[0].Selection))
	}
	return selected, nil
}

// anonymityFlags hide people.
type anonymityFlags struct {
	anonymize bool
	options   datasets.Anonymity
}

func (f *anonymityFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.anonymize, "anonymize", false, "give people pseudonyms, and drop notes, paths and every tag that is not known to be harmless")
	command.Flags().StringArrayVar(&f.options.Keep, "keep-name", nil, "with --anonymize, leave `NAME` as it is, because it is a bot's; may be repeated")
	command.Flags().StringArrayVar(&f.options.KeepTags, "keep-tag", nil, "with --anonymize, keep the tag `NAME` as it is, with any names in it; may be repeated")
}

// anonymity returns nil if names stay.
func (f *anonymityFlags) anonymity(ctx context.Context) (_ *datasets.Anonymity, err error) {
	options := f.options
	switch {
	case f.anonymize:
		options.Dropped = noteDropped
		options.Secret, err = usercache.PseudonymSecret(ctx)
		return &options, err
	case options.Keep != nil:
		return nil, errors.New("--keep-name needs --anonymize")
	case options.KeepTags != nil:
		return nil, errors.New("--keep-tag needs --anonymize")
	}
	return nil, nil
}

// hide anonymizes the set, if the flags ask for that.
func (f *anonymityFlags) hide(ctx context.Context, set datasets.Set) (datasets.Set, error) {
	anonymity, err := f.anonymity(ctx)
	if anonymity == nil || err != nil {
		return set, err
	}
	return set.Anonymize(ctx, *anonymity)
}

// noteDropped is no part of a result, because a tag's name may be a person's.
func noteDropped(dropped datasets.Dropped) {
	list := func(what string, names []string) {
		if names != nil {
			notef("%s: %.2000s. --keep-tag NAME keeps one.", what, format.Printable(strings.Join(names, ", ")))
		}
	}
	list("Tags dropped", dropped.Tags)
	list("Tags dropped only where their value has an unusual form", dropped.Values)
	if dropped.Notes > 0 {
		notef("Notes dropped from %s.", format.Plural(dropped.Notes, "game"))
	}
}
