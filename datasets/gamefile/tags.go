package gamefile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"alquerque/datasets"
)

// state takes what a tag, a key or a column says: one of our fields, or else a tag.
func (d *draft) state(f field, name, text string, line int) {
	if f == unknownField {
		d.addTag(name, text)
	} else {
		d.set(f, text, line)
	}
}

// statePartition takes from the names of the file's folders what the game itself does not state.
func (d *draft) statePartition() {
	for _, c := range d.partition {
		switch f := fieldNamed(c.Name); {
		case f == resultField && d.results != nil, d.fields[f].text != "", d.tags.Get(c.Name) != "":
		case f == scoresField || f == nodesField || f == timesField: // "nodes=1000" names an experiment, not a list.
			d.addTag(c.Name, c.Value)
		case f == blackField || f == whiteField:
			d.fields[f], d.whiteNamedFirst = statement{c.Value, d.line}, false
		default:
			d.state(f, c.Name, c.Value, d.line)
		}
	}
}

// rowIndex matches the columns in which data frames number their rows.
var rowIndex = regexp.MustCompile(`^(Unnamed: \d+|__index_level_\d+__)$`)

func (d *draft) addTag(name, value string) {
	name, value = strings.Join(strings.Fields(name), " "), strings.TrimSpace(value)
	if name != "" && value != "" && !rowIndex.MatchString(name) {
		d.tags = append(d.tags, datasets.Tag{Name: tagName(name), Value: value})
	}
}

// tagName keeps a tag from being taken for one of our fields.
func tagName(name string) string {
	if fieldNamed(name) != unknownField {
		return "source_" + name
	}
	return name
}

// keepAsTag saves a field's text when it cannot be stored as that field.
func (d *draft) keepAsTag(f field) { d.addTag(f.String(), d.fields[f].text) }

// finishTags sorts the tags, and numbers those that repeat a name with another value.
func (d *draft) finishTags() datasets.Tags {
	if len(d.tags) == 0 {
		return nil
	}
	type keyed struct {
		datasets.Tag
		key string
	}
	var kept []keyed
	values, copies := map[string]string{}, map[string]int{}
	for _, tag := range d.tags {
		if d.options.WhiteFirst {
			tag = swapTagColours(tag)
		}
		name, first := tag.Name, datasets.TagKey(tag.Name)
		if values[first] == tag.Value {
			continue
		}
		key := first
		for values[key] != "" {
			copies[first]++
			tag.Name = name + "_" + strconv.Itoa(copies[first]+1)
			key = datasets.TagKey(tag.Name)
		}
		values[key], kept = tag.Value, append(kept, keyed{tag, key})
	}
	slices.SortFunc(kept, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	tags := make(datasets.Tags, len(kept))
	for i, tag := range kept {
		tags[i] = tag.Tag
	}
	return tags
}

var (
	colourSwapper = strings.NewReplacer("black", "white", "white", "black", "Black", "White", "White", "Black", "BLACK", "WHITE", "WHITE", "BLACK")
	sideLetters   = strings.NewReplacer("b", "w", "w", "b", "B", "W", "W", "B")
	colourTag     = regexp.MustCompile(`colou?r|side`)
)

// swapTagColours keeps WhiteElo, or "human: white", with the player that it describes.
func swapTagColours(tag datasets.Tag) datasets.Tag {
	tag.Name = colourSwapper.Replace(tag.Name)
	if strings.EqualFold(tag.Value, "black") || strings.EqualFold(tag.Value, "white") {
		tag.Value = colourSwapper.Replace(tag.Value)
	} else if len(tag.Value) == 1 && colourTag.MatchString(folded(tag.Name)) {
		tag.Value = sideLetters.Replace(tag.Value)
	}
	return tag
}

// spellings gives a tag one name in all games: the first that was met.
type spellings map[string]string

func (s spellings) unify(tags datasets.Tags) {
	for i, tag := range tags {
		key := datasets.TagKey(tag.Name)
		s[key] = cmp.Or(s[key], tag.Name)
		tags[i].Name = s[key]
	}
}

// pdnTagName makes a name fit PDN, which wants a capital and then letters, digits and "_".
func pdnTagName(name string) string {
	letters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			return r
		}
		return '_'
	}, name))
	if len(letters) == 0 || !unicode.IsLetter(letters[0]) {
		return "Tag" + string(letters)
	}
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
