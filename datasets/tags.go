package datasets

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Tag is a fact about a game that came with its file, such as a date, a rating or
// a level. Names are the same if their letters and digits are, in any case: "Black
// rating" is "black_rating".
type Tag struct{ Name, Value string }

// Tags holds a game's tags. Import sorts them by name, and keeps no empty ones.
type Tags []Tag

// Get returns the value of the tag with this name, or nothing.
func (tags Tags) Get(name string) string {
	for _, tag := range tags {
		if tag.Name == name {
			return tag.Value
		}
	}
	key := TagKey(name)
	for _, tag := range tags {
		if TagKey(tag.Name) == key {
			return tag.Value
		}
	}
	return ""
}

// TagKey is equal for all spellings of a tag's name.
func TagKey(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name), name)
}

// TagNames returns the name of each tag that some stored game has, sorted.
func (s Set) TagNames() (names []string) {
	for _, d := range s {
		names = append(names, d.tagNames...)
	}
	return distinctTagNames(names)
}

// distinctTagNames keeps the first spelling of each name.
func distinctTagNames(names []string) []string {
	seen := map[string]bool{}
	names = slices.DeleteFunc(names, func(name string) bool {
		key := TagKey(name)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(TagKey(a), TagKey(b)) })
	return names
}
