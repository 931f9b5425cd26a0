package view

import (
	"fmt"
	"strings"

	"alquerque/internal/format"
)

// Text returns the view for a terminal. Sentences follow each other line by line, and
// a blank line sets off each section, table, board and piece of code.
func (v View) Text() string {
	var text strings.Builder
	var last Block
	for _, section := range v.Sections {
		for i, b := range plain(InText, section.Blocks) {
			if _, titled := last.(Heading); last != nil && !titled && (i == 0 || !isSentence(last) || !isSentence(b)) {
				text.WriteString("\n")
			}
			text.WriteString(textOf(b))
			last = b
		}
	}
	return text.String()
}

func isSentence(b Block) bool {
	switch b.(type) {
	case Text, List:
		return true
	}
	return false
}

func textOf(b Block) (text string) {
	switch b := b.(type) {
	case Text, Heading:
		return format.Printable(fmt.Sprint(b)) + "\n"
	case List:
		for _, item := range b {
			text += "- " + format.Printable(item) + "\n"
		}
	case Code:
		for line := range strings.SplitSeq(strings.TrimRight(string(b), "\n"), "\n") {
			text += format.Printable(line) + "\n"
		}
	case Table:
		return b.flat(format.Printable).String()
	}
	return text
}

// plain reduces blocks to the five kinds that need no page: Text, Heading, List, Code and Table.
func plain(medium Media, blocks []Block) (list []Block) {
	for _, b := range blocks {
		switch b := b.(type) {
		case Text, Heading, Code:
			list = append(list, b)
		case Lead:
			list = append(list, Text(b))
		case List:
			if len(b) > 0 {
				list = append(list, b)
			}
		case Table:
			if len(b.Head)+len(b.Rows) > 0 {
				list = append(list, b)
			}
		case Facts:
			list = append(list, plain(medium, []Block{b.table()})...)
		case Findings:
			list = append(list, plain(medium, []Block{b.Sentences()})...)
		case Diagram:
			if b.Caption != "" {
				list = append(list, Text(b.Caption))
			}
			list = append(list, Code(format.Board(b.Position)))
		case Row:
			list = append(list, plain(medium, b)...)
		case Group:
			list = append(list, plain(medium, b)...)
		case Details:
			list = append(list, plain(medium, b.Blocks)...)
		case only:
			if b.media&medium != 0 {
				list = append(list, plain(medium, b.blocks)...)
			}
		}
	}
	return list
}

func (b Facts) table() (table Table) {
	for _, f := range b {
		table.Add(f.Label, strings.TrimSuffix(f.Value+"\n"+f.Detail, "\n"))
	}
	return table
}

// Sentences returns each claim with its evidence.
func (b Findings) Sentences() (list List) {
	for _, f := range b {
		list = append(list, strings.TrimSpace(f.Claim+" "+f.Evidence))
	}
	return list
}

// flat puts each cell on one line, with its small print in brackets, and passes it through quote.
func (b Table) flat(quote func(string) string) format.Table {
	row := func(cells []string) (flat []string) {
		for _, cell := range cells {
			if first, rest, found := strings.Cut(cell, "\n"); found {
				cell = first + " (" + rest + ")"
			}
			flat = append(flat, quote(cell))
		}
		return flat
	}
	table := format.Table{Head: row(b.Head)}
	for _, cells := range b.Rows {
		table.Add(row(cells)...)
	}
	return table
}
