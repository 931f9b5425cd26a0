// Package page lays out the offline HTML pages of every report, and writes their
// folders. All text given to it stays text.
package page

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"alquerque/internal/atomicfile"
	"alquerque/internal/format"
	"alquerque/internal/version"
	"alquerque/reports/internal/chart"
)

// Page is one HTML file that needs no other.
type Page struct {
	// Kind names the sort of page, such as "match". A folder that holds a page of
	// one kind is never given a page of another.
	Kind            string
	Title, Subtitle string
	Sections        []Section
}

// Section is a titled part of a page. One without blocks is left out, and one
// with the same title as the one before continues it.
type Section struct {
	Title  string
	Blocks []Block
}

// Add appends blocks to s.
func (s *Section) Add(blocks ...Block) { s.Blocks = append(s.Blocks, blocks...) }

// Warn appends a [Warning] for each text.
func (s *Section) Warn(texts []string) {
	for _, text := range texts {
		s.Add(Warning(text))
	}
}

var (
	//go:embed page.html blocks.html board.html
	templateFiles embed.FS
	//go:embed page.css
	styleSheet string
	//go:embed replay.js
	script string

	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"anchor":  format.Anchor,
		"phrases": phrases,
		"lines":   func(text string) []string { return strings.Split(text, "\n") },
		"render":  new(renderer).render, // replaced for each page
	}).ParseFS(templateFiles, "*.html"))
)

// renderer draws the blocks of one page and collects their figures.
type renderer struct {
	templates *template.Template
	// linked says that the plots will lie beside the page as files.
	linked bool
	plots  []plotFile
	glyphs chart.Glyphs
	// lists counts the Lines so far.
	lists int
}

type plotFile struct {
	Name    string
	picture chart.Picture
}

func (r *renderer) hasPlot(name string) bool {
	return slices.ContainsFunc(r.plots, func(p plotFile) bool { return p.Name == name })
}

func (r *renderer) show(w io.Writer, name string, data any) error {
	return r.templates.ExecuteTemplate(w, name, data)
}

func (r *renderer) render(b Block) (template.HTML, error) {
	var out strings.Builder
	err := b.render(r, &out)
	return template.HTML(out.String()), err
}

// WriteFile replaces a file by the page, without links to plots or numbers beside it.
func (p Page) WriteFile(path string) error {
	html, err := p.html(&renderer{})
	if err != nil {
		return err
	}
	return atomicfile.Write(path, html)
}

func (p Page) html(r *renderer) ([]byte, error) {
	set, err := templates.Clone()
	if err != nil {
		return nil, err
	}
	r.templates = set.Funcs(template.FuncMap{"render": r.render})
	p.Sections = joinSections(p.Sections)
	var out bytes.Buffer
	err = r.templates.ExecuteTemplate(&out, "page.html", struct {
		Page
		Style   template.CSS
		Script  template.JS
		Version string
		Linked  bool
		// Letters is called after the plots are drawn.
		Letters func() template.HTML
	}{p, template.CSS(styleSheet), template.JS(script), version.String(), r.linked,
		func() template.HTML { return template.HTML(r.glyphs.Outlines()) }})
	return out.Bytes(), err
}

func joinSections(sections []Section) (joined []Section) {
	for _, s := range sections {
		if last := len(joined) - 1; last >= 0 && joined[last].Title == s.Title {
			joined[last].Blocks = slices.Concat(joined[last].Blocks, s.Blocks)
		} else if len(s.Blocks) > 0 {
			joined = append(joined, s)
		}
	}
	return joined
}
