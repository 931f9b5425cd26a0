package view

import (
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"text/template"

	"alquerque/internal/format"
)

// Prose is a set of paragraphs, written as named text templates. Line breaks in
// them count as spaces, and what they produce stays text.
type Prose struct{ templates *template.Template }

// MustParseProse reads the embedded files that match a pattern. Their templates
// may call count, plural, side, percent and percentInterval.
func MustParseProse(files fs.FS, pattern string) Prose {
	functions := template.FuncMap{
		// Counts come as integers of several types.
		"count":  func(n reflect.Value) string { return format.Count(n.Int()) },
		"plural": func(n reflect.Value, noun string) string { return format.Plural(n.Int(), noun) },
		"side":   format.Side, "percent": format.Percent, "percentInterval": format.PercentInterval,
	}
	return Prose{template.Must(template.New("").Funcs(functions).ParseFS(files, pattern))}
}

// Fill returns the named paragraph, filled in from data. The templates are part of
// the program, so like [MustParseProse] it panics if one is faulty.
func (p Prose) Fill(name string, data any) string {
	var text strings.Builder
	if err := p.templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// Text returns the named paragraph as a [Text].
func (p Prose) Text(name string, data any) Text { return Text(p.Fill(name, data)) }

// Note returns the named paragraph as a [Note].
func (p Prose) Note(name string, data any) Note { return Note(p.Fill(name, data)) }

var moveOrInterval = regexp.MustCompile(`\b[a-e][1-5]-[a-e][1-5]\b|[0-9.]+–[0-9.]+%?`)

// phrase is some text, and then a move or an interval that must stay on one line.
type phrase struct{ Text, Unbroken string }

func phrases(text string) (list []phrase) {
	from := 0
	for _, match := range moveOrInterval.FindAllStringIndex(text, -1) {
		list = append(list, phrase{text[from:match[0]], text[match[0]:match[1]]})
		from = match[1]
	}
	return append(list, phrase{Text: text[from:]})
}
