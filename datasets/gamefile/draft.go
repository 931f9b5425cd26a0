package gamefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/version"
)

// draft collects a game from any format: first its fields, then its moves. It
// keeps the first fault and ignores what follows.
type draft struct {
	options ReadOptions
	line    int
	fields  [fieldCount]statement

	game     datasets.Game
	position game.Position
	begun    bool
	// lastScore is the result written after the moves.
	lastScore statement

	fault     error
	faultLine int
	// earlyFault marks a fault so early that the game may not be Alquerque at all.
	earlyFault bool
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
	switch earlier := d.fields[f]; {
	case f == unknownField, text == "" && earlier.line != 0:
	case earlier.text != "" && earlier.text != text && !d.sameResult(f, earlier.text, text):
		d.fail(line, fmt.Errorf("%v is given twice, as %.40q and as %.40q", f, earlier.text, text))
	default:
		d.fields[f] = statement{text, line}
	}
}

func (d *draft) sameResult(f field, one, other string) bool {
	a, _ := parseResult(one, d.options.WhiteScoreFirst)
	b, _ := parseResult(other, d.options.WhiteScoreFirst)
	return f == resultField && a.stated && b.stated && a.result == b.result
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
	if found := d.number(versionField, 1, 1<<31, formatVersion); found > formatVersion {
		d.fail(d.fields[versionField].line, version.FormatTooNew(found, formatVersion))
	}
	d.fail(d.fields[gameTypeField].line, checkGameType(d.fields[gameTypeField].text))
	rules := game.Rules{QuietLimit: int(d.number(limitField, 1, game.MaxQuietLimit, int64(d.options.Rules.Limit())))}
	start, err := parseStart(d.fields[startField].text, rules)
	d.fail(d.fields[startField].line, err)
	d.game.Start, d.position = start, start
}

// play replays the next move.
func (d *draft) play(text string, line int) {
	d.begin()
	if d.fault != nil {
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
	d.game.Moves, d.position = append(d.game.Moves, m), d.position.Play(m)
}

func (d *draft) failMove(text string, line int, cause error) {
	const early = 4
	ply := len(d.game.Moves)
	foreign := foreignMove(text)
	d.earlyFault = foreign == nil && ply < early
	if foreign != nil && ply < early {
		cause = foreign
	} else if ply == 0 {
		cause = explainFirstMove(d.position, text, cause)
	}
	d.fail(line, fmt.Errorf("%v's move %d (ply %d): %w", d.position.Side(), moveNumber(d.game.Start, ply), ply+1, cause))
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

// setMeasure stores a score, a node count or a time in a search.
func setMeasure(search *datasets.Search, f field, text string) bool {
	n, ok := wholeNumber(text)
	switch {
	case !ok:
		return strings.EqualFold(text, "null")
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
// not write, a list that does not fit is taken to mean something else.
func (d *draft) readMeasures(f field) {
	s := d.fields[f]
	entries := strings.FieldsFunc(s.text, func(r rune) bool { return strings.ContainsRune("[], \t\n", r) })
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
		name = strings.Join(strings.Fields(name), " ")
	}
	return cmp.Or(name, unnamed)
}

// finish returns the game, which counts only if there is no fault.
func (d *draft) finish() *datasets.Game {
	d.begin()
	if d.fault != nil {
		return nil
	}
	g := d.game
	g.Black, g.White = d.player(blackField, "Black"), d.player(whiteField, "White")
	g.Note = d.fields[noteField].text
	g.OpeningPlies = int(d.number(openingField, 0, int64(len(g.Moves)), 0))
	d.setOutcome(&g)
	for _, f := range []field{scoresField, nodesField, timesField} {
		d.readMeasures(f)
	}
	if slices.ContainsFunc(d.game.Searches, func(s datasets.Search) bool { return s != datasets.Search{} }) {
		d.lastSearch()
		g.Searches = d.game.Searches
	} else {
		g.Searches = nil
	}
	g.ID, g.Pair = d.idOrPair(idField), d.idOrPair(pairField)
	return &g
}

// statedResult returns what the result field and the score after the moves agree on.
func (d *draft) statedResult() (claim, int) {
	stated, last := d.fields[resultField], d.lastScore
	first, err := parseResult(stated.text, d.options.WhiteScoreFirst)
	if winner, ok := d.playerNamed(stated.text); err != nil && ok {
		first, err = claim{result: winner.Wins(), stated: true}, nil
	}
	d.fail(stated.line, err)
	second, err := parseResult(last.text, d.options.WhiteScoreFirst)
	d.fail(last.line, err)
	if !first.stated {
		return second, cmp.Or(last.line, d.line)
	}
	if second.stated && first.result != second.result {
		d.fail(last.line, fmt.Errorf("the result is given as %.40q, but the moves are followed by %.40q", stated.text, last.text))
	}
	return first, stated.line
}

// playerNamed returns the side of the one player who has this name.
func (d *draft) playerNamed(name string) (side game.Side, ok bool) {
	name = folded(name)
	black, white := folded(d.fields[blackField].text) == name, folded(d.fields[whiteField].text) == name
	if white {
		side = game.White
	}
	return side, name != "" && black != white
}

// setOutcome fills in what the text leaves out, and checks the rest against the board.
func (d *draft) setOutcome(g *datasets.Game) {
	stated, line := d.statedResult()
	ending, known := endingWords[folded(d.fields[endingField].text)]
	if !known {
		g.Note = strings.TrimSpace(d.fields[endingField].text + "\n" + g.Note)
	}
	onBoard, boardEnding := d.position.Outcome()
	claimsBoard := ending == game.NoPieces || ending == game.Blocked || ending == game.QuietLimit
	g.Result, g.Ending = stated.result, ending
	switch {
	case onBoard != game.Unfinished:
		if !stated.stated {
			g.Result = onBoard
		}
		if g.Result == onBoard && !claimsBoard {
			g.Ending = boardEnding
		}
	case ending == datasets.Adjudication && g.Result == game.Unfinished:
		g.Ending = "" // it still awaits the referee
	case ending == datasets.Agreement && !stated.stated:
		g.Result = game.Draw
	case ending == "" && g.Result == game.Draw:
		g.Ending = datasets.Agreement
	case ending == "" && g.Result != game.Unfinished:
		g.Ending = datasets.Resignation
	}
	err := g.Check()
	if err != nil && stated.score && g.Result != onBoard && reversed(g.Result) == onBoard {
		err = fmt.Errorf("%w; %s", err, scoreHint(d.options.WhiteScoreFirst))
	}
	d.fail(line, err)
}

func scoreHint(whiteFirst bool) string {
	if whiteFirst {
		return "with --white-score-first, 1-0 is a win for White"
	}
	return "1-0 is a win for Black, who moves first (import --white-score-first reads it the other way)"
}
