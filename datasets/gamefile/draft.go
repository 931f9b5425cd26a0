package gamefile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/tablefile"
	"alquerque/internal/version"
)

// draft collects a game from any format: first its fields, then its moves. It
// keeps the first fault and ignores what follows.
type draft struct {
	options ReadOptions
	line    int
	fields  [fieldCount]statement
	// results holds every statement of the result, such as a score and a winner.
	results         []statement
	tags            datasets.Tags
	whiteNamedFirst bool
	partition       []tablefile.Constant

	game     datasets.Game
	position game.Position
	begun    bool
	// lastScore is the result written after the moves.
	lastScore statement
	// lastComment follows the last move, and resultReason is the "on time" of a result in words.
	lastComment, resultReason string
	// confirmed marks a stated winner who also won on the board.
	confirmed bool

	fault     error
	faultLine int
	// earlyFault marks a fault so early that the game may not be Alquerque at all.
	earlyFault bool
	other      otherSetup
}

// statement is a field's text. Its line is zero if the field is absent.
type statement struct {
	text string
	line int
}

func (d *draft) fail(line int, err error) {
	if d.fault == nil && err != nil {
		d.fault, d.faultLine = err, line
	}
}

func (d *draft) set(f field, text string, line int) {
	if f == whiteField && d.fields[blackField].line == 0 {
		d.whiteNamedFirst = true
	}
	if f == resultField && text != "" {
		d.results = append(d.results, statement{text, line})
		return
	}
	switch earlier := d.fields[f]; {
	case text == "" && earlier.line != 0:
	case earlier.text != "" && earlier.text != text:
		d.fail(line, fmt.Errorf("%v is given twice, as %.40q and as %.40q", f, earlier.text, text))
	default:
		d.fields[f] = statement{text, line}
	}
}

// number returns a field's value, or else the fallback.
func (d *draft) number(f field, least, most, fallback int64) int64 {
	s := d.fields[f]
	if strings.TrimSpace(s.text) == "" {
		return fallback
	}
	n, ok := wholeNumber(s.text)
	if !ok || n < least || n > most {
		d.fail(s.line, fmt.Errorf("%v is %.40q, not a whole number from %d to %d", f, s.text, least, most))
		return fallback
	}
	return n
}

// begin sets up the board, once.
func (d *draft) begin() {
	if d.begun {
		return
	}
	d.begun = true
	d.statePartition()
	if found := d.number(versionField, 1, 1<<31, formatVersion); found > quietVersion {
		d.fail(d.fields[versionField].line, version.FormatTooNew(found, quietVersion))
	}
	d.fail(d.fields[gameTypeField].line, checkGameType(d.fields[gameTypeField].text, d.options.WhiteFirst))
	rules := game.Rules{QuietLimit: int(d.number(limitField, 1, game.MaxQuietLimit, int64(d.options.Rules.Limit())))}
	start, err := d.options.parseStart(d.fields[startField].text, rules)
	d.fail(d.fields[startField].line, err)
	if err == nil {
		start = d.withQuietCount(start)
	}
	d.game.Start, d.position = start, start
}

// play replays the next move.
func (d *draft) play(text string, line int) {
	d.begin()
	if d.fault != nil {
		d.other.play(text)
		if !d.earlyFault {
			return
		}
		if foreign := foreignMove(text); foreign != nil {
			d.fault, d.faultLine, d.earlyFault = foreign, line, false
		}
		return
	}
	m, err := d.position.ParseMove(text)
	if err != nil {
		d.failMove(text, line, err)
		return
	}
	d.game.Moves, d.position, d.lastComment = append(d.game.Moves, m), d.position.Play(m), ""
}

func (d *draft) failMove(text string, line int, cause error) {
	const early = 4
	ply := len(d.game.Moves)
	foreign := foreignMove(text)
	d.earlyFault = foreign == nil && ply < early
	where := fmt.Sprintf("%s's move %d (ply %d)", strings.ToLower(d.sideName(d.position.Side())), moveNumber(d.game.Start, ply), ply+1)
	if hasDigit(text) {
		d.tryOtherSetup(text, fmt.Errorf("%s: %w", where, cause))
	}
	if foreign != nil && ply < early {
		cause = foreign
	} else if ply == 0 && hasDigit(text) && !d.options.WhiteFirst {
		cause = explainFirstMove(d.position, text, cause)
	}
	d.fail(line, fmt.Errorf("%s: %w", where, cause))
}

// moveNumber counts a move of Black and White's reply as one.
func moveNumber(start game.Position, ply int) int { return (ply+int(start.Side()))/2 + 1 }

// lastSearch returns the search of the last move, or nil before the first.
func (d *draft) lastSearch() *datasets.Search {
	g := &d.game
	if len(g.Moves) == 0 {
		return nil
	}
	g.Searches = append(g.Searches, make([]datasets.Search, len(g.Moves)-len(g.Searches))...)
	return &g.Searches[len(g.Moves)-1]
}

// missingValues is how JSON, DuckDB, Python and R write a gap in a list.
var missingValues = []string{"null", "nan", "none", "<na>", "na"}

// numpyScalar is the wrapping of a number in Python's text of a list: np.float64(1.0).
var numpyScalar = regexp.MustCompile(`np\.\w+\(|\)`)

// setMeasure stores a score, a node count or a time in a search.
func setMeasure(search *datasets.Search, f field, text string) bool {
	n, ok := wholeNumber(text)
	switch {
	case !ok:
		return slices.Contains(missingValues, strings.ToLower(text))
	case f == scoresField:
		search.Score, search.Scored = int32(n), true
		return int64(search.Score) == n
	case f == nodesField:
		search.Nodes = n
	default:
		search.Time = time.Duration(n)
	}
	return n >= 0
}

// readMeasures reads a list with an entry for each move. In a file that we did
// not write, a list that does not fit is taken to mean something else, and
// becomes a tag.
func (d *draft) readMeasures(f field) {
	s := d.fields[f]
	if strings.Contains(s.text, "np.") {
		s.text = numpyScalar.ReplaceAllString(s.text, "")
	}
	entries := strings.FieldsFunc(s.text, func(r rune) bool { return strings.ContainsRune("[],\" \t\n", r) })
	if len(entries) == 0 {
		return
	}
	d.lastSearch()
	searches := slices.Clone(d.game.Searches)
	fits := len(entries) == len(searches)
	for i := 0; fits && i < len(entries); i++ {
		fits = setMeasure(&searches[i], f, entries[i])
	}
	if fits {
		d.game.Searches = searches
	} else if d.isExported() {
		d.fail(s.line, fmt.Errorf("%v needs a whole number or null for each of the %d moves", f, len(d.game.Moves)))
	} else {
		d.keepAsTag(f)
	}
}

// idOrPair returns a stated id or pair. Other programs' ids need not be numbers.
func (d *draft) idOrPair(f field) int64 {
	if d.isExported() {
		return d.number(f, 0, math.MaxInt64/2, unnumbered)
	}
	if n, ok := wholeNumber(d.fields[f].text); ok && n >= 0 && n < maxID {
		return n
	}
	return unnumbered
}

// isExported reports whether export wrote the game, so that every field must fit.
func (d *draft) isExported() bool { return d.fields[versionField].text != "" }

// player returns a name. In typed files, spacing does not tell players apart.
func (d *draft) player(f field, unnamed string) string {
	name := d.fields[f].text
	if !d.isExported() {
		name = strings.Join(strings.Fields(strings.Trim(name, "\x00")), " ")
	}
	return cmp.Or(name, unnamed)
}

// finish returns the game without its tags. It counts only if there is no fault.
func (d *draft) finish() *datasets.Game {
	d.begin()
	if d.fault != nil {
		d.explainOtherSetup()
		return nil
	}
	for _, f := range []field{scoresField, nodesField, timesField} {
		d.readMeasures(f)
	}
	if slices.ContainsFunc(d.game.Searches, func(s datasets.Search) bool { return s != datasets.Search{} }) {
		d.lastSearch()
	} else {
		d.game.Searches = nil
	}
	g := d.game
	first, second := blackField, whiteField
	if d.options.WhiteFirst {
		first, second = second, first
	}
	g.Black, g.White = d.player(first, "Black"), d.player(second, "White")
	g.Note = d.fields[noteField].text
	d.takeDetails(&g)
	g.OpeningPlies = int(d.number(openingField, 0, int64(len(g.Moves)), 0))
	d.setOutcome(&g)
	g.ID, g.Pair = d.idOrPair(idField), d.idOrPair(pairField)
	if g.Pair == unnumbered {
		d.keepAsTag(pairField)
	}
	if !strings.Contains(d.fields[gameTypeField].text, ",") { // A site's "blitz", not PDN's description of the board.
		d.keepAsTag(gameTypeField)
	}
	if d.options.Mirrored {
		mirror(&g)
	}
	return &g
}
