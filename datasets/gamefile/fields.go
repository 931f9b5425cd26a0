package gamefile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"alquerque/datasets"
	"alquerque/game"
)

// field is a fact about a game, which a tag, a key or a column may state.
type field int

const (
	unknownField field = iota
	idField
	pairField
	blackField
	whiteField
	startField
	movesField
	openingField
	resultField
	endingField
	noteField
	scoresField
	nodesField
	timesField
	limitField
	quietField
	versionField
	gameTypeField
	fieldCount
)

// fieldNames lists each field's names, our own first.
var fieldNames = [fieldCount][]string{
	idField:       {"id", "game_id"},
	pairField:     {"pair"},
	blackField:    {"black", "black_player", "player_black", "black_name"},
	whiteField:    {"white", "white_player", "player_white", "white_name"},
	startField:    {"start", "fen", "start_fen", "start_position"},
	movesField:    {"moves", "move_list", "movetext"},
	openingField:  {"opening_plies"},
	resultField:   {"result", "winner", "outcome"},
	endingField:   {"ending", "termination"},
	noteField:     {"note"},
	scoresField:   {"scores"},
	nodesField:    {"nodes"},
	timesField:    {"times"},
	limitField:    {"quiet_limit"},
	quietField:    {"start_quiet_count"},
	versionField:  {"format_version"},
	gameTypeField: {"game_type"},
}

func (f field) String() string { return fieldNames[f][0] }

var fieldsByName = func() map[string]field {
	fields := map[string]field{}
	for f, names := range fieldNames {
		for _, name := range names {
			fields[folded(name)] = field(f)
		}
	}
	return fields
}()

func fieldNamed(name string) field { return fieldsByName[folded(name)] }

// folded keeps a name's letters and digits, in lower case.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// wholeNumber also reads "12.0" and "1e+05", as spreadsheets and data frames write them.
func wholeNumber(text string) (int64, bool) {
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	// "1.000" may mean a thousand.
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) == 3 {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return int64(x), err == nil && x == math.Trunc(x) && math.Abs(x) < maxID
}

// maxID bounds ids and pairs to what every JSON reader keeps exactly.
const maxID = 1 << 53

var typography = strings.NewReplacer("–", "-", "—", "-", "−", "-", "‑", "-", "‐", "-", "×", "x", "½", "1/2", "…", "...")

// plain undoes what word processors do to moves and scores.
func plain(text string) string {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return typography.Replace(text)
		}
	}
	return text
}

// scores maps a score to its result if Black's points come first.
var scores = map[string]game.Result{
	"1-0": game.BlackWins, "2-0": game.BlackWins, "0-1": game.WhiteWins, "0-2": game.WhiteWins,
	"1/2-1/2": game.Draw, "1-1": game.Draw, "0.5-0.5": game.Draw, "1/2": game.Draw, "0.5": game.Draw, "=": game.Draw,
}

var resultWords = map[string]game.Result{
	"black": game.BlackWins, "b": game.BlackWins, "blackwins": game.BlackWins, "blackwon": game.BlackWins,
	"white": game.WhiteWins, "w": game.WhiteWins, "whitewins": game.WhiteWins, "whitewon": game.WhiteWins,
	"draw": game.Draw, "d": game.Draw, "drawn": game.Draw, "tie": game.Draw, "unfinished": game.Unfinished,
}

const doubleForfeit = "0-0"

// claim is what a text says the result is.
type claim struct {
	result        game.Result
	stated, score bool
}

func parseResult(text string) (claim, error) {
	compact := strings.ReplaceAll(strings.ReplaceAll(plain(text), " ", ""), ":", "-")
	if result, ok := scores[compact]; ok {
		return claim{result, true, true}, nil
	}
	if result, ok := resultWords[folded(text)]; ok {
		return claim{result: result, stated: true}, nil
	}
	switch compact {
	case "", "*", "?", "-":
		return claim{}, nil
	case doubleForfeit:
		return claim{}, fmt.Errorf("the result 0-0, a loss for both players, cannot be stored")
	}
	return claim{}, fmt.Errorf("%.40q is not a result (accepted: black, white, draw, unfinished, 1-0, 0-1, 1/2-1/2, 2-0, 0-2, 1-1, *)", text)
}

func reversed(r game.Result) game.Result {
	switch r {
	case game.BlackWins:
		return game.WhiteWins
	case game.WhiteWins:
		return game.BlackWins
	}
	return r
}

var endingWords = map[string]game.Ending{
	"nopieces": game.NoPieces, "blocked": game.Blocked, "quietlimit": game.QuietLimit,
	"agreement": datasets.Agreement, "agreed": datasets.Agreement, "drawagreed": datasets.Agreement,
	"resignation": datasets.Resignation, "resigned": datasets.Resignation, "resigns": datasets.Resignation, "resign": datasets.Resignation,
	"adjudication": datasets.Adjudication, "adjudicated": datasets.Adjudication,
	"time": datasets.OutOfTime, "timeforfeit": datasets.OutOfTime, "timeout": datasets.OutOfTime,
	"illegalmove": datasets.IllegalMove, "rulesinfraction": datasets.IllegalMove,
	"crash": datasets.Crash, "hang": datasets.Hang, "flood": datasets.Flood,
	"": "", "normal": "", "unterminated": "", "unfinished": "",
}
