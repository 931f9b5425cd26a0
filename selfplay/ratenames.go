package selfplay

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/stats"
)

// playerNames tells apart different bots of one name. It returns, for each dataset,
// the new names of its bots, and warnings that say what was done.
func playerNames(set datasets.Set, merge bool) (names []map[string]string, warnings []string) {
	versions, firstDir := map[string][]datasets.Bot{}, map[datasets.Bot]string{}
	var undescribed []string
	for _, d := range set {
		for _, b := range d.Settings.Bots {
			if !slices.Contains(versions[b.Name], b) {
				versions[b.Name], firstDir[b] = append(versions[b.Name], b), d.Dir
			}
		}
		if len(d.Settings.Bots) < 2 {
			undescribed = append(undescribed, d.Dir)
		}
	}
	ownName := func(b datasets.Bot) string { return fmt.Sprintf("%s (%s)", b.Name, firstDir[b]) }
	for _, d := range set {
		renamed := map[string]string{}
		for _, b := range d.Settings.Bots {
			if len(versions[b.Name]) > 1 && !merge {
				renamed[b.Name] = ownName(b)
			}
		}
		names = append(names, renamed)
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		bots := versions[name]
		if len(bots) == 1 {
			continue
		}
		var ownNames []string
		for _, b := range bots {
			ownNames = append(ownNames, ownName(b))
		}
		treatment := "They are rated apart, as " + strings.Join(ownNames, ", ")
		if merge {
			treatment = "They are rated as one, as asked"
		}
		warnings = append(warnings, fmt.Sprintf("%d bots with different settings, weights or files are named %s. %s.", len(bots), name, treatment))
	}
	if len(set) > 1 && len(undescribed) > 0 {
		warnings = append(warnings, fmt.Sprintf("The players of %s are known only by name, so each is taken to be the player of that name "+
			"in the other datasets.", strings.Join(undescribed, ", ")))
	}
	return names, warnings
}

var digits = regexp.MustCompile(`[0-9]+`)

// byVersion orders names so that v2 comes before v10.
func byVersion(a, b string) int {
	pad := func(number string) string { return fmt.Sprintf("%020s", number) }
	return cmp.Compare(digits.ReplaceAllStringFunc(a, pad), digits.ReplaceAllStringFunc(b, pad))
}

// history returns the series of versions that patterns name; see [RateOptions].
func history(players []stats.Rating, patterns []string) ([]string, error) {
	players = slices.SortedFunc(slices.Values(players), func(a, b stats.Rating) int { return byVersion(a.Name, b.Name) })
	if len(patterns) == 0 {
		return largestFamily(players), nil
	}
	var series []string
	group := 0
	for _, pattern := range patterns {
		fits, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		if err != nil || !slices.ContainsFunc(players, func(p stats.Rating) bool { return fits.MatchString(p.Name) }) {
			return nil, fmt.Errorf("the history names %.80q, which fits no player", pattern)
		}
		for _, p := range players {
			if !fits.MatchString(p.Name) || slices.Contains(series, p.Name) {
				continue
			}
			if len(series) > 0 && p.Group != group {
				return nil, fmt.Errorf("no chain of games links %s with %s, so they cannot be in one history", series[0], p.Name)
			}
			series, group = append(series, p.Name), p.Group
		}
	}
	return series, nil
}

// largestFamily returns the most names of one group that differ only in numbers, if there are two.
func largestFamily(players []stats.Rating) []string {
	families, largest := map[string][]string{}, []string{}
	for _, p := range players {
		name, _, _ := strings.Cut(p.Name, " (") // without the dataset that playerNames may add
		key := fmt.Sprint(p.Group, " ", digits.ReplaceAllString(name, "0"))
		families[key] = append(families[key], p.Name)
		if len(families[key]) > max(1, len(largest)) {
			largest = families[key]
		}
	}
	return largest
}
