package gamefile

import (
	"fmt"
	"regexp"
	"strings"

	"alquerque/game"
)

// otherGames names the numbers of PDN's GameType tag. Alquerque has none.
var otherGames = map[string]string{
	"0": "chess", "20": "international draughts", "21": "English draughts", "22": "Italian draughts",
	"23": "pool checkers", "24": "Spanish draughts", "25": "Russian draughts", "26": "Brazilian draughts",
	"27": "Canadian draughts", "28": "Portuguese draughts", "29": "Czech draughts", "30": "Turkish draughts",
	"31": "Thai draughts", "40": "Frisian draughts", "41": "Spantsiretti draughts", "50": "Othello",
}

// checkGameType reads "number[,first colour,width,height,...]".
func checkGameType(text string, whiteFirst bool) error {
	parts := strings.Split(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ",")
	switch name, known := otherGames[parts[0]]; {
	case len(parts) >= 4 && parts[2] == "5" && parts[3] == "5":
		if parts[1] == "W" && !whiteFirst {
			return fmt.Errorf("GameType %.40q says that White moves first, but %s (%s)", text, blackMovesFirst, whiteFirstAdvice)
		}
		if parts[1] == "B" && whiteFirst {
			return fmt.Errorf("GameType %.40q says that Black moves first: import it without --white-first", text)
		}
	case known:
		return fmt.Errorf("this is another game, %s (GameType %.40q), not Alquerque", name, text)
	case len(parts) >= 4:
		return fmt.Errorf("this is another draughts game (GameType %.40q): Alquerque's board is 5 by 5", text)
	}
	return nil
}

// checkEmptyGame refuses a game of PDN whose GameType is a number for other games,
// unless a move or a position has shown it to be Alquerque.
func checkEmptyGame(d *draft) {
	const lastAssigned = 50
	stated := d.fields[gameTypeField]
	number, _, _ := strings.Cut(stated.text, ",")
	n, ok := wholeNumber(number)
	if ok && n >= 0 && n <= lastAssigned && len(d.game.Moves) == 0 && d.fields[startField].text == "" && !strings.Contains(stated.text, ",5,5") {
		d.begin()
		d.fail(stated.line, fmt.Errorf("this is another game (GameType %.40q), not Alquerque", stated.text))
	}
}

var (
	numberedMove = regexp.MustCompile(`^\d\d?([-x:]\d\d?)+$`)
	largerMove   = regexp.MustCompile(`^(?i)[a-l]\d\d?([-x:][a-l]\d\d?)+$`)
	offBoard     = regexp.MustCompile(`(?i)[f-l]\d\d?|[a-e](1\d|[6-9])`)
	chessMove    = regexp.MustCompile(`^([KQRBN][a-h1-8]?x?|[a-h]x)?[a-h][1-8][+#]?$`)
)

// foreignMove explains a move that belongs to another game, and is nil otherwise.
func foreignMove(text string) error {
	switch {
	case !hasDigit(text):
	case numberedMove.MatchString(text):
		return fmt.Errorf("%.40s has numbered squares, so this looks like another draughts game: Alquerque's points run from a1 to e5", text)
	case largerMove.MatchString(text) && offBoard.MatchString(text):
		return fmt.Errorf("%.40s leaves the board at %s, so this looks like another draughts game: Alquerque's points run from a1 to e5", text, offBoard.FindString(text))
	}
	return nil
}

func looksLikeMove(text string) bool {
	return hasDigit(text) && (largerMove.MatchString(text) || chessMove.MatchString(text) || len(text) <= 8 && numberedMove.MatchString(text))
}

// hasDigit spares words of prose the patterns.
func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// explainFirstMove recognises games that start otherwise than ours.
func explainFirstMove(start game.Position, text string, cause error) error {
	if start != start.Rules().Start() {
		return cause
	}
	if chessMove.MatchString(text) {
		return fmt.Errorf("%w; is this a game of chess?", cause)
	}
	if _, err := whiteToMove(start).ParseMove(text); err == nil {
		return fmt.Errorf("White moves first here, but %s: %w", blackMovesFirst, cause) //lint:ignore ST1005 White is a name.
	}
	return cause
}

func whiteToMove(p game.Position) game.Position {
	return p.Rules().Position(p.Pieces(game.Black), p.Pieces(game.White), game.White, p.Quiet())
}
