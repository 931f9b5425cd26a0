package reports

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"alquerque/datasets"
)

// datasetNames returns the shortest ends of the folders' paths that tell them
// apart, so that a published page says little about its author's disk.
func datasetNames(set datasets.Set) []string {
	names := make([]string, len(set))
	for kept, longest := 1, 1; kept <= longest; kept++ {
		for i, d := range set {
			path, _ := filepath.Abs(d.Dir)
			parts := strings.Split(filepath.ToSlash(path), "/")
			names[i], longest = strings.Join(parts[max(0, len(parts)-kept):], "/"), max(longest, len(parts))
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			break
		}
	}
	for i, d := range set {
		if d.Selection != "" {
			names[i] += " (only " + d.Selection + ")"
		}
	}
	return names
}

// versionedNames marks with its dataset's label each bot whose name stands for
// another bot elsewhere in the set, so that two versions never share a row.
func versionedNames(set datasets.Set, index int, label string) map[string]string {
	aliases := map[string]string{}
	for _, own := range set[index].Settings.Bots {
		for _, d := range set {
			if slices.ContainsFunc(d.Settings.Bots, func(b datasets.Bot) bool { return b.Name == own.Name && !b.Same(own) }) {
				aliases[own.Name] = fmt.Sprintf("%s (%s)", own.Name, label)
			}
		}
	}
	return aliases
}
