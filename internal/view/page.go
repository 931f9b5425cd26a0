package view

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"alquerque/internal/atomicfile"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/version"
)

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

// WriteFile replaces a file by the page, which needs no other file.
func (v View) WriteFile(path string) error {
	html, err := v.html(&renderer{})
	if err != nil {
		return err
	}
	return atomicfile.Write(path, html)
}

func (v View) html(r *renderer) ([]byte, error) {
	set, err := templates.Clone()
	if err != nil {
		return nil, err
	}
	r.templates = set.Funcs(template.FuncMap{"render": r.render})
	v.Sections = joinSections(v.pageSections())
	var out bytes.Buffer
	err = r.templates.ExecuteTemplate(&out, "page.html", struct {
		View
		Style   template.CSS
		Script  template.JS
		Version string
		Linked  bool
		// Letters is called after the plots are drawn.
		Letters func() template.HTML
	}{v, template.CSS(styleSheet), template.JS(script), version.String(), r.linked,
		func() template.HTML { return template.HTML(r.glyphs.Outlines()) }})
	return out.Bytes(), err
}

// pageSections opens with the warnings.
func (v View) pageSections() []Section {
	var warnings Section
	warnings.Warn(v.Warnings)
	if len(v.Sections) > 0 {
		warnings.Title = v.Sections[0].Title
	}
	return append([]Section{warnings}, v.Sections...)
}

func isOnPage(b Block) bool {
	limited, is := b.(only)
	return !is || limited.media&OnPage != 0
}

func joinSections(sections []Section) (joined []Section) {
	for _, s := range sections {
		if last := len(joined) - 1; last >= 0 && joined[last].Title == s.Title {
			joined[last].Blocks = slices.Concat(joined[last].Blocks, s.Blocks)
		} else if slices.ContainsFunc(s.Blocks, isOnPage) {
			joined = append(joined, s)
		}
	}
	return joined
}
