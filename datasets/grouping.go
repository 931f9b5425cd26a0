package datasets

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"alquerque/game"
)

// Grouping sorts games into a few groups by the value of a tag.
type Grouping struct {
	// Tag is the name that was asked for.
	Tag string
	// BySide says that each side has a value of its own, as "club" has in games with
	// the tags "black_club" and "white_club".
	BySide bool
	// Groups names the groups, in order.
	Groups []string

	groupOf map[string]string
}

const mostGroups = 20

// GroupBy reads every game once, and makes a group of each value of a tag, in any letter
// case. Of more than 20 values, dates are joined into days, months or years, numbers into
// ten ranges of about equal size, and the rarest texts into "other".
func (s Set) GroupBy(ctx context.Context, tag string) (*Grouping, error) {
	grouping := &Grouping{Tag: tag, groupOf: map[string]string{}}
	if err := s.checkTags([]Condition{{name: tag}}); err != nil {
		if s.checkTags([]Condition{{name: "black " + tag}}) != nil && s.checkTags([]Condition{{name: "white " + tag}}) != nil {
			return nil, err
		}
		grouping.BySide = true
	}
	counts, spelling := map[string]int{}, map[string]string{}
	for g, err := range s.Games() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, side := range []game.Side{game.Black, game.White} {
			if value := grouping.value(g, side); value != "" {
				key := valueKey(value)
				spelling[key] = cmp.Or(spelling[key], value)
				counts[spelling[key]]++
			}
		}
	}
	if len(counts) == 0 && slices.ContainsFunc(s, func(d *Dataset) bool { return d.anonymizer != nil }) {
		return nil, fmt.Errorf("the games cannot be grouped by %.60q, because anonymizing drops that tag (--keep-tag keeps it)", tag)
	}
	values := slices.SortedFunc(maps.Keys(counts), compareForGroups)
	for i, group := range groupsOf(values, counts) {
		grouping.groupOf[valueKey(values[i])] = group
		if group != otherGroup && !slices.Contains(grouping.Groups, group) {
			grouping.Groups = append(grouping.Groups, group)
		}
	}
	if slices.Contains(slices.Collect(maps.Values(grouping.groupOf)), otherGroup) {
		grouping.Groups = append(grouping.Groups, otherGroup)
	}
	return grouping, nil
}

// Of returns the group of one side of a game, or nothing if it lacks the tag.
func (p *Grouping) Of(g *Game, side game.Side) string {
	return p.groupOf[valueKey(p.value(g, side))]
}

func (p *Grouping) value(g *Game, side game.Side) string {
	if p.BySide {
		return g.Tags.Get(side.String() + " " + p.Tag)
	}
	return g.Tags.Get(p.Tag)
}

// compareForGroups puts numbers first, in their order.
func compareForGroups(a, b string) int {
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case aIsNumber && bIsNumber:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	}
	return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
}

const otherGroup = "other"

// groupsOf returns the group of each of the sorted values.
func groupsOf(values []string, counts map[string]int) []string {
	if len(values) <= mostGroups {
		return values
	}
	groups := slices.Repeat([]string{otherGroup}, len(values))
	numbers, dates := 0, 0
	for _, value := range values {
		if _, ok := number(value); ok {
			numbers++
		} else if datePattern.MatchString(value) {
			dates++
		}
	}
	switch {
	case 2*numbers > len(values):
		joinNumbers(groups, values[:numbers], counts)
	case 2*dates > len(values):
		joinDates(groups, values)
	default:
		commonest := slices.Clone(values)
		slices.SortStableFunc(commonest, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
		for _, value := range commonest[:mostGroups-1] {
			groups[slices.Index(values, value)] = value
		}
	}
	return groups
}

func joinNumbers(groups, values []string, counts map[string]int) {
	const ranges = 10
	total := 0
	for _, value := range values {
		total += counts[value]
	}
	from, seen, made := 0, 0, 0
	for i, value := range values {
		seen += counts[value]
		if seen*ranges < total*(made+1) {
			continue
		}
		name := strings.Join(slices.Compact([]string{values[from], value}), " to ")
		for ; from <= i; from++ {
			groups[from] = name
		}
		made = seen * ranges / total
	}
}

func joinDates(groups, values []string) {
	for _, layout := range []string{"2006-01-02", "2006-01", "2006"} {
		periods := map[string]bool{}
		for i, value := range values {
			if datePattern.MatchString(value) {
				groups[i] = dateSeparators.Replace(value[:len(layout)])
				periods[groups[i]] = true
			}
		}
		if len(periods) <= mostGroups {
			return
		}
	}
}
