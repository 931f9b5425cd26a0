package datasets

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// plainValue gives one spelling to what programs write in several: 3 and 3.0, true and
// True, and a letter with its accent as one sign or two.
func plainValue(text string) string {
	if whole, zeros, found := strings.Cut(text, "."); found && (zeros == "0" || zeros == "00") {
		if _, err := strconv.ParseInt(whole, 10, 64); err == nil {
			return whole
		}
	}
	for _, truth := range [...]string{"true", "false"} {
		if strings.EqualFold(text, truth) {
			return truth
		}
	}
	return norm.NFC.String(text)
}

// valueKey is equal for texts in any case, and for all spellings of a number.
func valueKey(text string) string {
	if x, ok := number(text); ok {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.ToLower(text)
}

// number takes a long id for text, because it would be rounded.
func number(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && math.Abs(x) < 1<<53
}

var (
	datePattern    = regexp.MustCompile(`^\d{4}[-./]\d\d[-./]\d\d`)
	dateOrMonth    = regexp.MustCompile(`^\d{4}([-./]\d\d([-./]\d\d([T ].*)?)?)?$`)
	dateSeparators = strings.NewReplacer(".", "-", "/", "-", "T", " ")
	// localNumber has a decimal comma, or separates thousands.
	localNumber = regexp.MustCompile(`^[-+−]?(\d{1,3}([\pZ,.'’]\d{3})+([.,]\d+)?|\d+,\d+)$|^−[\d.]+$`)
	// localDate has its year last.
	localDate = regexp.MustCompile(`^(\d\d?[-./]){1,2}\d{4}\b`)
	// serialDate is a count of days or seconds, or a date without separators, if it stands for a date.
	serialDate = regexp.MustCompile(`^\d{5,}(\.\d+)?$`)
	// figures keeps a clock such as 300+2 in one piece.
	figures = regexp.MustCompile(`\d+(\+\d+)?`)

	truths       = strings.NewReplacer("true", "1", "false", "0")
	missingWords = []string{"", "?", "-", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "unknown", "unrated"}
)

// relation is how a tag's value stands to the one in a condition.
type relation int

const (
	below relation = iota - 1
	same
	above
	// different values have no order, as a word and a number have none.
	different
	// missing is a value such as "n/a", which stands for none.
	missing
	// unclear values may be one in two spellings, as 31/01/2026 and 2026-01-31 are.
	unclear
)

// relate takes values as plainValue spells them.
func relate(stored, wanted string) relation {
	x, isNumber := number(truths.Replace(stored))
	y, wantsNumber := number(truths.Replace(wanted))
	known := strings.TrimRight(stored, "?-./") // PDN writes 2026.01.?? for some day in January.
	switch {
	case strings.EqualFold(stored, wanted):
		return same
	case isNumber && wantsNumber:
		return relation(cmp.Compare(x, y))
	case dateOrMonth.MatchString(known) && dateOrMonth.MatchString(wanted):
		n := min(len(known), len(wanted))
		order := relation(cmp.Compare(dateSeparators.Replace(known[:n]), dateSeparators.Replace(wanted[:n])))
		if order != same || n == len(wanted) {
			return order
		} else if known == stored {
			return unclear
		}
		return missing
	case slices.Contains(missingWords, strings.ToLower(known)), strings.HasPrefix(stored, "??"):
		return missing
	case maySpell(stored, wanted), maySpell(wanted, stored):
		return unclear
	}
	return different
}

// maySpell reports whether a text could stand for a value that is a number or a date, or
// for a part of it.
func maySpell(text, value string) bool {
	found := figures.FindAllString(text, -1)
	if _, isNumber := number(value); isNumber {
		return localNumber.MatchString(text) || slices.Contains(found, value)
	}
	if localDate.MatchString(value) {
		others := figures.FindAllString(value, -1)
		unpadded := func(a, b string) bool { return valueKey(a) == valueKey(b) }
		return localDate.MatchString(text) && (len(found) != len(others) || slices.EqualFunc(found, others, unpadded))
	}
	return dateOrMonth.MatchString(value) && found != nil
}
