package view

import (
	"fmt"
	"html/template"
	"io"

	"alquerque/internal/chart"
	"alquerque/internal/format"
)

// Block is a piece of a section. Text and Markdown leave out what needs a page: a [Note],
// [Warning], [Method], [Figure], [Tree], [Replay], [Puzzle] or [Lines].
type Block interface {
	render(*renderer, io.Writer) error
}

type (
	// Text is a paragraph.
	Text string
	// Lead is a paragraph in large print.
	Lead string
	// Note is a paragraph in small print, for a method or a caveat.
	Note string
	// Warning is a paragraph that must not be missed.
	Warning string
	// Heading divides a section.
	Heading string
	// Code is a command or other text whose spacing matters.
	Code string
	// List is a list of sentences.
	List []string
	// Facts is a row of headline figures.
	Facts []Fact
	// Findings is a list of claims with their evidence.
	Findings []Finding
	// Row sets blocks side by side where there is room: two or three figures, or three diagrams.
	Row []Block
	// Group keeps blocks together as one cell of a Row.
	Group []Block
	// Method folds away how a result was measured. It is printed only if the reader opened it.
	Method []Block
)

// Textf returns a paragraph, formatted as by [fmt.Sprintf].
func Textf(layout string, args ...any) Text { return Text(fmt.Sprintf(layout, args...)) }

// Fact is a headline figure, such as {"Elo", "+31", "+12 to +50"}.
type Fact struct{ Label, Value, Detail string }

// Finding is a claim and its evidence, and optionally how that was measured and the
// title of the section that has more.
type Finding struct {
	Claim    string `json:"claim"`
	Evidence string `json:"evidence"`
	Method   string `json:"method,omitempty"`
	Section  string `json:"section,omitempty"`
}

// Details hides blocks on a page until the reader asks.
type Details struct {
	Summary string
	Blocks  []Block
}

// Table scrolls sideways on a narrow screen. A cell's lines after the first are
// small print on a page and bracketed elsewhere, which suits an interval.
type Table struct {
	// Head names the columns. A list of labelled values needs none.
	Head []string
	Rows [][]string
	// TextColumns is the number of leading columns that hold words, at least one.
	// A page sets the others to the right, as figures.
	TextColumns int
	// Caption is shown only on a page.
	Caption string
}

// Add appends a row to t.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Tree is a table whose rows fold out. Head names the label and then each cell.
type Tree struct {
	Head     []string
	Branches []Branch
}

// Branch is a row of a Tree.
type Branch struct {
	Label string
	// Badge is a word that makes the row stand out.
	Badge string
	// Given greys a row whose moves no player chose.
	Given    bool
	Cells    []string
	Open     bool
	Branches []Branch
}

// Figure is a chart, also saved as plots/Name.png and plots/Name.svg.
type Figure struct {
	Name    string
	Chart   chart.Picture
	Caption string
}

func (b Text) render(r *renderer, w io.Writer) error     { return r.show(w, "text", b) }
func (b Lead) render(r *renderer, w io.Writer) error     { return r.show(w, "lead", b) }
func (b Note) render(r *renderer, w io.Writer) error     { return r.show(w, "note", b) }
func (b Warning) render(r *renderer, w io.Writer) error  { return r.show(w, "warning", b) }
func (b Heading) render(r *renderer, w io.Writer) error  { return r.show(w, "heading", b) }
func (b Code) render(r *renderer, w io.Writer) error     { return r.show(w, "code", b) }
func (b List) render(r *renderer, w io.Writer) error     { return r.show(w, "list", b) }
func (b Facts) render(r *renderer, w io.Writer) error    { return r.show(w, "facts", b) }
func (b Findings) render(r *renderer, w io.Writer) error { return r.show(w, "findings", b) }
func (b Row) render(r *renderer, w io.Writer) error      { return r.show(w, "row", b) }
func (b Group) render(r *renderer, w io.Writer) error    { return r.show(w, "group", b) }
func (b Method) render(r *renderer, w io.Writer) error   { return r.show(w, "method", b) }
func (b Details) render(r *renderer, w io.Writer) error  { return r.show(w, "details", b) }
func (b Tree) render(r *renderer, w io.Writer) error     { return r.show(w, "tree", b) }

func (b only) render(r *renderer, w io.Writer) error {
	if !isOnPage(b) {
		return nil
	}
	return r.show(w, "blocks", b.blocks)
}

func (b Table) render(r *renderer, w io.Writer) error {
	b.TextColumns = max(1, b.TextColumns)
	return r.show(w, "table", b)
}

func (b Figure) render(r *renderer, w io.Writer) error {
	name := format.Anchor(b.Name)
	if name == "" || r.hasPlot(name) {
		name = format.Anchor(fmt.Sprint(name, " ", len(r.plots)+1))
	}
	r.plots = append(r.plots, plotFile{name, b.Chart})
	return r.show(w, "figure", struct {
		Name, Caption string
		Drawing       template.HTML
		Linked        bool
	}{name, b.Caption, template.HTML(r.glyphs.Inline(b.Chart)), r.linked})
}
