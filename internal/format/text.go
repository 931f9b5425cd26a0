package format

import (
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Table is rows of text, in aligned columns.
type Table struct {
	// Head names the columns. A list of labelled values needs none.
	Head []string
	Rows [][]string
}

// Add appends a row to t.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// String returns the table as lines with aligned columns.
func (t Table) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Head}, t.Rows...) {
		if row != nil {
			columns.Write([]byte(joinCells(row) + "\n"))
		}
	}
	columns.Flush()
	return trailingSpaces.ReplaceAllString(text.String(), "")
}

// trailingSpaces pad a row whose last cells are empty.
var trailingSpaces = regexp.MustCompile(`(?m) +$`)

// joinCells joins cells with tabs. No cell can add a column or a line.
func joinCells(cells []string) string {
	printable := make([]string, len(cells))
	for i, cell := range cells {
		printable[i] = Printable(cell)
	}
	return strings.Join(printable, "\t")
}

// Printable makes any text fit to stand on one line of an XML file or a terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}

// Anchor returns the fragment that links to the section with this title.
func Anchor(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}
