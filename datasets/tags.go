package datasets

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Tag is a fact about a game that came with its file, such as a date, a rating or
// a level. Names are the same if their letters and digits are, in any case: "Black
// rating" is "black_rating".
type Tag struct{ Name, Value string }

// Tags holds a game's tags. Import sorts them by name, and keeps no empty ones.
type Tags []Tag

// Get returns the value of the tag with this name, or nothing. It has one spelling for
// what programs write in several: "3.0" is "3", "True" is "true", and accents are composed.
func (tags Tags) Get(name string) string {
	for _, tag := range tags {
		if tag.Name == name {
			return plainValue(tag.Value)
		}
	}
	key := TagKey(name)
	for _, tag := range tags {
		if TagKey(tag.Name) == key {
			return plainValue(tag.Value)
		}
	}
	return ""
}

// TagKey is equal for all spellings of a tag's name.
func TagKey(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(name)), name)
}

// TagNames returns the name of each tag that some stored game has, sorted.
func (s Set) TagNames() (names []string) {
	for _, d := range s {
		if d.anonymizer != nil {
			names = append(names, d.anonymizer.shownTags(d.tagNames)...)
		} else {
			names = append(names, d.tagNames...)
		}
	}
	return distinctTagNames(names)
}

// distinctTagNames keeps the first spelling of each name.
func distinctTagNames(names []string) []string {
	byKey := map[string]string{}
	for _, name := range slices.Backward(names) {
		byKey[TagKey(name)] = name
	}
	names = names[:0]
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		names = append(names, byKey[key])
	}
	return names
}
