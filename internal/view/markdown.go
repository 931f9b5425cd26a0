package view

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"alquerque/internal/format"
)

// Markdown returns the view as a comment for a pull request on GitHub.
func (v View) Markdown() string {
	var parts []string
	if heading := cmp.Or(v.Headline, v.Title); heading != "" {
		parts = append(parts, "### "+literal(heading)+"\n")
	}
	for _, section := range v.Sections {
		for _, b := range plain(InMarkdown, section.Blocks) {
			parts = append(parts, markdownOf(b))
		}
	}
	for _, warning := range v.Warnings {
		parts = append(parts, "> "+literal(warning)+"\n")
	}
	return strings.Join(parts, "\n")
}

func markdownOf(b Block) (text string) {
	switch b := b.(type) {
	case Text:
		return literal(string(b)) + "\n"
	case Heading:
		return "#### " + literal(string(b)) + "\n"
	case List:
		for _, item := range b {
			text += "- " + literal(item) + "\n"
		}
	case Code:
		fence := fenceFor(string(b), "```")
		return fmt.Sprintf("%s\n%s%s\n", fence, textOf(b), fence)
	case Table:
		if b.Head == nil {
			b.Head = make([]string, len(b.Rows[0])) // GitHub draws no table without one
		}
		table := b.flat(func(cell string) string { return strings.ReplaceAll(literal(cell), "|", `\|`) })
		line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
		text = line(table.Head) + strings.Repeat("|---", len(table.Head)) + "|\n"
		for _, row := range table.Rows {
			text += line(row)
		}
	}
	return text
}

// markup matches what GitHub could take for a style, tag, link, mention, emoji or the start of a block.
var markup = regexp.MustCompile("(?i)[`*_~$<>@#&\\\\]|\\][(\\[:]|://|www\\.|gh-\\d|:[\\w+-]+:|^ *([-+]|\\d+[.)]) |^ *---")

// literal keeps text as it is. A backslash would not stop a mention or a link, but a code span does.
func literal(text string) string {
	if text = format.Printable(text); !markup.MatchString(text) {
		return text
	}
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor lengthens a fence until the text cannot close it.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
