package page

import (
	"io"
	"io/fs"
	"regexp"
	"strings"
	"text/template"

	"alquerque/internal/format"
)

// Prose is a set of paragraphs, written as named text templates. Line breaks in
// them count as spaces, and what they produce stays text.
type Prose struct{ templates *template.Template }

// MustParseProse reads the embedded files that match a pattern. Their templates
// may call count, plural and side.
func MustParseProse(files fs.FS, pattern string) Prose {
	functions := template.FuncMap{"count": format.Count[int], "plural": format.Plural[int], "side": format.Side}
	return Prose{template.Must(template.New("").Funcs(functions).ParseFS(files, pattern))}
}

// Text returns the named paragraph, filled in from data, as a [Text].
func (p Prose) Text(name string, data any) Block { return paragraph{p, "text", name, data} }

// Note returns the named paragraph, filled in from data, as a [Note].
func (p Prose) Note(name string, data any) Block { return paragraph{p, "note", name, data} }

type paragraph struct {
	Prose
	style, name string
	data        any
}

func (b paragraph) render(r *renderer, w io.Writer) error {
	var text strings.Builder
	if err := b.templates.ExecuteTemplate(&text, b.name, b.data); err != nil {
		return err
	}
	return r.show(w, b.style, strings.Join(strings.Fields(text.String()), " "))
}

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
