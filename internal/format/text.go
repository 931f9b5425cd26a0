package format

import (
	"strings"
	"unicode"
)

// Printable makes any text fit to stand on one line of an XML file or a terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}
