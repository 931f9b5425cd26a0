package reports

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/people"
	"alquerque/internal/view"
	"alquerque/selfplay/ladder"
)

// siteNumbers is the part of report.json on people's games and on tags.
type siteNumbers struct {
	// People is missing if no game was against a level.
	People *people.Result `json:"people,omitempty"`
	By     *tagGroups     `json:"by,omitempty"`
}

func gatherSite(ctx context.Context, set datasets.Set, options Options) (n siteNumbers, err error) {
	people, err := ladder.RatePeople(ctx, set, ladder.PeopleOptions{Ladder: options.Ladder, Progress: options.Progress})
	switch {
	case err != nil:
		return n, err
	case len(people.Players) == 0 && options.Ladder != nil:
		return n, errors.New(strings.Join(append([]string{"no person finished a game against a level of the ladder."}, people.Warnings...), " "))
	case len(people.Players) > 0 || len(people.Warnings) > 0 && slices.ContainsFunc(set.TagNames(), isLevelTag):
		n.People = people
	}
	if options.By != "" {
		n.By, err = groupGames(ctx, set, options.By, len(people.Players) > 0)
	}
	return n, err
}

func (n siteNumbers) siteSections() []view.Section {
	warnings := view.Section{Title: peopleTitle}
	warnings.Warn(n.warnings())
	return []view.Section{warnings, peopleSection(n.People), groupsSection(n.By)}
}

func isLevelTag(name string) bool { return datasets.TagKey(name) == "level" }

func (n siteNumbers) warnings() []string {
	if n.People == nil {
		return nil
	}
	return n.People.Warnings
}
