// Package view is the one shape in which a job's result is shown. A [View] is a few
// sections of blocks, and becomes text, JSON, Markdown or a page that opens offline.
// All text given to it stays text.
package view

import (
	"encoding/json"
	"io"
)

// View is a result, ready to be shown. One that has no page needs only Data and Sections.
type View struct {
	// Data is the result itself, which becomes the JSON. For a folder it must be an object with some keys.
	Data any
	// Versioned says that Data names its own format and version. Otherwise report.json has them from Kind.
	Versioned bool
	Kind      Kind
	// Title and Subtitle head the page.
	Title, Subtitle string
	// Headline is the result in a line, and heads the Markdown.
	Headline string
	// Warnings open the page and close the Markdown. Text leaves them to standard error.
	Warnings []string
	Sections []Section
}

// Of returns the view of a result that has no page.
func Of(data any, blocks ...Block) View {
	return View{Data: data, Sections: []Section{{Blocks: blocks}}}
}

// Postscript ends the text and the Markdown with blocks that the page lacks, such as the files that a command wrote.
func (v *View) Postscript(blocks ...Block) {
	v.Sections = append(v.Sections, Section{Blocks: []Block{Only(OffPage, blocks...)}})
}

// WriteJSON writes the data as one line.
func (v View) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v.Data)
}

// Kind names a sort of page. A folder that holds a page of one kind is never given a page of another.
type Kind string

// Pages store their kind, so its spelling must never change.
const (
	AnalysisPage   Kind = "analysis"
	ComparePage    Kind = "compare"
	GradesPage     Kind = "grade"
	LevelsPage     Kind = "levels"
	MatchPage      Kind = "match"
	PeoplePage     Kind = "people"
	RatingsPage    Kind = "ratings"
	ReportPage     Kind = "report"
	ScalingPage    Kind = "scaling"
	SweepPage      Kind = "sweep"
	TableFitPage   Kind = "table-fit"
	TournamentPage Kind = "tournament"
	TrainingPage   Kind = "train"
	TuningPage     Kind = "tune"
)

// Section is a part of a view. Only a page shows its title. One without blocks is
// left out, and one with the same title as the one before continues it.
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

// PageOnly returns s, left out of text and Markdown.
func (s Section) PageOnly() Section {
	if len(s.Blocks) > 0 {
		s.Blocks = []Block{Only(OnPage, s.Blocks...)}
	}
	return s
}

// Media is a set of the forms that a view takes for people.
type Media uint8

// The forms, which may be joined with |.
const (
	InText Media = 1 << iota
	InMarkdown
	OnPage

	OffPage = InText | InMarkdown
)

// Only shows blocks in some media, and leaves them out of the others.
func Only(media Media, blocks ...Block) Block { return only{media, blocks} }

type only struct {
	media  Media
	blocks []Block
}
