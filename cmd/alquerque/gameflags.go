package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/internal/usercache"
)

// gameFlags choose the games of the commands that read datasets, and hide people's names.
type gameFlags struct {
	anonymityFlags
	// players holds, after open or view, the names as the games show them.
	players, tags []string
}

func (f *gameFlags) addTo(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.players, "player", nil, "use only the games of the player `NAME`; repeat it for several")
	command.Flags().StringArrayVar(&f.tags, "tag", nil,
		"use only games that meet a `CONDITION`: a tag's name, or one with =, !=, <, <=, > or >= and a value, such as \"rating>=1500\"; may be repeated")
	f.anonymityFlags.addTo(command)
}

// open is datasets.OpenAll and then view.
func (f *gameFlags) open(ctx context.Context, dirs ...string) (datasets.Set, error) {
	set, err := datasets.OpenAll(dirs...)
	if err != nil {
		return nil, err
	}
	return f.view(ctx, set)
}

// view returns the games that the flags ask for.
func (f *gameFlags) view(ctx context.Context, set datasets.Set) (datasets.Set, error) {
	filter := datasets.Filter{Players: f.players}
	for _, text := range f.tags {
		condition, err := datasets.ParseCondition(text)
		if err != nil {
			return nil, err
		}
		filter.Tags = append(filter.Tags, condition)
	}
	anonymity, err := f.anonymity(ctx)
	if anonymity != nil {
		set, err = set.Anonymize(ctx, *anonymity)
	}
	if err != nil {
		return nil, err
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

// anonymityFlags replace people's names.
type anonymityFlags struct {
	anonymize bool
	keep      []string
}

func (f *anonymityFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.anonymize, "anonymize", false, "replace people's names with pseudonyms, also in tags and notes")
	command.Flags().StringArrayVar(&f.keep, "keep-name", nil, "with --anonymize, leave `NAME` as it is, because it is a bot's; may be repeated")
}

// anonymity returns nil if names stay.
func (f *anonymityFlags) anonymity(ctx context.Context) (*datasets.Anonymity, error) {
	if !f.anonymize {
		if f.keep != nil {
			return nil, errors.New("--keep-name needs --anonymize")
		}
		return nil, nil
	}
	secret, err := usercache.PseudonymSecret(ctx)
	if err != nil {
		return nil, err
	}
	return &datasets.Anonymity{Secret: secret, Keep: f.keep}, nil
}
