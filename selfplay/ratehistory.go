package selfplay

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/stats"
)

var digits = regexp.MustCompile(`[0-9]+`)

// versionKey turns a name into a text that sorts v2 before v10.
func versionKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
}

// history returns the series of versions that patterns name; see [RateOptions]. Those
// that are named after their datasets keep the order of dirs, which may be hashes.
func history(players []stats.Rating, patterns, dirs []string) ([]string, error) {
	keys := map[string]string{}
	for _, p := range players {
		name, dir, _ := strings.Cut(p.Name, " (")
		place := slices.Index(dirs, strings.TrimSuffix(dir, ")"))
		keys[p.Name] = versionKey(fmt.Sprint(name, " ", place+1, " ", dir))
	}
	players = slices.SortedFunc(slices.Values(players), func(a, b stats.Rating) int { return cmp.Compare(keys[a.Name], keys[b.Name]) })
	if len(patterns) == 0 {
		const mostVersions = 500 // more names than that are a site's numbered visitors
		if family := largestFamily(players); len(family) <= mostVersions {
			return family, nil
		}
		return []string{}, nil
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

// succession returns the longest run of rated players in which each was the old bot of a match
// against the next. Names holds each dataset's players that are rated under another name.
func succession(set datasets.Set, names []map[string]string, players []stats.Rating) (longest []string) {
	var olds []string
	next := map[string]string{}
	for i, d := range set {
		if bots := d.Settings.Bots; d.Settings.Kind == matchKind && len(bots) == 2 {
			older := cmp.Or(names[i][bots[1].Name], bots[1].Name)
			olds, next[older] = append(olds, older), cmp.Or(names[i][bots[0].Name], bots[0].Name)
		}
	}
	for _, name := range olds {
		var run []string
		for ; !slices.Contains(run, name) && slices.ContainsFunc(players, func(p stats.Rating) bool { return p.Name == name }); name = next[name] {
			run = append(run, name)
		}
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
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
