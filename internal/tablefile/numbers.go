package tablefile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// words are what programs write for a truth value and for an empty cell.
var words = map[string]float64{
	"true": 1, "false": 0, "yes": 1, "no": 0,
	"": math.NaN(), "na": math.NaN(), "n/a": math.NaN(), "#n/a": math.NaN(), "<na>": math.NaN(), "null": math.NaN(), "none": math.NaN(),
}

// decimalMarks reads numbers written as text. A comma is a decimal mark, unless the
// file has decimal points too, or every comma could as well separate thousands.
type decimalMarks struct {
	// The first cell with a point, with a comma, and with a comma that must be decimal.
	point, comma, decimalComma string
}

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

func (n *decimalMarks) number(cell string) (float64, error) {
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return n.unusual(cell)
	}
	if n.point == "" && strings.Contains(cell, ".") {
		n.point = cell
	}
	return x, nil
}

func (n *decimalMarks) unusual(cell string) (float64, error) {
	text := strings.ToLower(strings.Replace(strings.TrimSpace(cell), "−", "-", 1))
	if x, found := words[text]; found {
		return x, nil
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch {
	case err != nil:
		return 0, fmt.Errorf("it holds %.40q", cell)
	case strings.Contains(text, "."):
		n.point = text
	case strings.Contains(text, ","):
		n.comma = text
		if n.decimalComma == "" && !thousands.MatchString(text) {
			n.decimalComma = text
		}
	}
	return x, nil
}

// mixed reports an error once both marks have been seen.
func (n *decimalMarks) mixed() error {
	if n.point != "" && n.comma != "" {
		return fmt.Errorf("the numbers have both points (%.40q) and commas (%.40q): save them with one decimal mark, and no separator of thousands", n.point, n.comma)
	}
	return nil
}

// ambiguous reports an error if the whole file has not shown what its commas mean.
func (n *decimalMarks) ambiguous() error {
	if n.comma != "" && n.decimalComma == "" {
		return fmt.Errorf("the comma in %.40q may be a decimal mark or separate thousands: save the numbers with decimal points only", n.comma)
	}
	return nil
}
