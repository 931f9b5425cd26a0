// Package format writes numbers, moves and tables for people to read.
package format

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Count writes a whole number with commas: "12,345".
func Count[N int | int64 | uint64](n N) string {
	return message.NewPrinter(language.English).Sprintf("%d", n)
}

// Plural writes a count and a noun: "1 game", "2 games".
func Plural[N int | int64 | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a share: 0.125 is "12.5%". Only none is 0%, and only all is 100%.
func Percent(share float64) string {
	switch {
	case share == 0 || share == 1:
		return fmt.Sprintf("%.0f%%", 100*share)
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share < 1 && share >= 0.9995:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// Signed writes a number with its sign, which zero lacks: "+0.25", "−3", "0.0".
func Signed(x float64, decimals int) string {
	digits := fmt.Sprintf("%.*f", decimals, math.Abs(x))
	switch {
	case strings.Trim(digits, "0.") == "":
		return digits
	case x < 0:
		return "−" + digits
	}
	return "+" + digits
}

// PercentInterval writes a share and its interval: "12.5% (10.0% to 15.1%)".
func PercentInterval(share, low, high float64) string {
	return fmt.Sprintf("%s (%s to %s)", Percent(share), Percent(low), Percent(high))
}
