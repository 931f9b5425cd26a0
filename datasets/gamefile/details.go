package gamefile

import (
	"encoding/json"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/record"
)

// A column of [record.Details] travels as a tag whose value is JSON, so every format has it.

// exportedTagName keeps a game's own tag apart from the details.
func exportedTagName(name string) string {
	if slices.ContainsFunc(record.Columns, func(c record.Column) bool { return folded(c.Name) == folded(name) }) {
		return "source_" + name
	}
	return tagName(name)
}

// takeDetails moves details from the tags to g. A tag of the same name that holds
// something else stays a tag.
func (d *draft) takeDetails(g *datasets.Game) {
	for _, c := range record.Columns {
		// In a file that we wrote, visits that do not fit are a fault, which the game's check names.
		set := func(text string) bool {
			before := g.Details
			if c.Set(&g.Details, withoutNumpy(text)) && (d.isExported() || visitsFit(g)) {
				return true
			}
			g.Details = before
			return false
		}
		isWhole := func(tag datasets.Tag) bool { return tag.Value[0] == '[' && folded(tag.Name) == folded(c.Name) }
		isPart := func(tag datasets.Tag) bool { return strings.HasPrefix(tag.Name, c.Name+"_") }
		if at := slices.IndexFunc(d.tags, isWhole); at >= 0 && set(d.tags[at].Value) {
			d.tags = slices.Delete(d.tags, at, at+1)
		} else if slices.ContainsFunc(d.tags, isPart) && set(joinParts(d.tags, c.Name+"_")) {
			d.tags = slices.DeleteFunc(d.tags, isPart)
		}
	}
	g.Note = record.TakeRestarts(&g.Details, g.Note)
}

// nestedJSON returns the JSON of a list of lists, whose numbers stay numbers.
func nestedJSON(lists [][]string) string {
	texts := make([]string, len(lists))
	for i, list := range lists {
		for j, value := range list {
			if !isNumber(value) {
				list[j] = string(appendQuoted(nil, value))
			}
		}
		texts[i] = "[" + strings.Join(list, ",") + "]"
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// joinParts returns the JSON of a list of structs, which Parquet gives as a list for each field.
func joinParts(tags datasets.Tags, prefix string) string {
	var structs []map[string]string
	for _, tag := range tags {
		field, isPart := strings.CutPrefix(tag.Name, prefix)
		var values []string
		if isPart && json.Unmarshal([]byte(tag.Value), &values) != nil {
			return ""
		}
		for i, value := range values {
			if i == len(structs) {
				structs = append(structs, map[string]string{})
			}
			structs[i][field] = value
		}
	}
	text, _ := json.Marshal(structs) // Any strings can be written.
	return string(text)
}
