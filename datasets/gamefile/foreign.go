package gamefile

import (
	"errors"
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

const blackMovesFirst = "in this game Black starts on ranks 1 and 2, d3 and e3, and moves first"

// checkGameType reads "number[,first colour,width,height,...]".
func checkGameType(text string) error {
	parts := strings.Split(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ",")
	switch name, known := otherGames[parts[0]]; {
	case len(parts) >= 4 && parts[2] == "5" && parts[3] == "5":
		if parts[1] == "W" {
			return fmt.Errorf("GameType %.40q says that White moves first, but %s", text, blackMovesFirst)
		}
	case known:
		return fmt.Errorf("this is another game, %s (GameType %.40q), not Alquerque", name, text)
	case len(parts) >= 4:
		return fmt.Errorf("this is another draughts game (GameType %.40q): Alquerque's board is 5 by 5", text)
	}
	return nil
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
	case numberedMove.MatchString(text):
		return fmt.Errorf("%.40s has numbered squares, so this looks like another draughts game: Alquerque's points run from a1 to e5", text)
	case largerMove.MatchString(text) && offBoard.MatchString(text):
		return fmt.Errorf("%.40s leaves the board at %s, so this looks like another draughts game: Alquerque's points run from a1 to e5", text, offBoard.FindString(text))
	}
	return nil
}

func looksLikeMove(text string) bool {
	return largerMove.MatchString(text) || chessMove.MatchString(text) || len(text) <= 8 && numberedMove.MatchString(text)
}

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

// parseStart reads our FEN, or PDN's list of pieces: "B:Wa5,b5:Ba1,b1".
func parseStart(text string, rules game.Rules) (p game.Position, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "" || text == "?" || strings.EqualFold(text, "startpos"):
		return rules.Start(), nil
	case strings.Contains(text, ":"):
		if p, err = parsePieceLists(text, rules); err != nil {
			return p, fmt.Errorf("%.60q is not a position: %w", text, err)
		}
	default:
		if p, err = rules.ParseFEN(text); err != nil {
			return p, err
		}
	}
	south := game.Rank(0) | game.Rank(1)
	if p.Pieces(game.White)&south == south && p.Pieces(game.Black)&south.Flip() == south.Flip() && p.PieceCount() == 2*game.MaxPieces {
		return p, fmt.Errorf("the position has White on ranks 1 and 2, as when White moves first, but %s", blackMovesFirst)
	}
	return p, nil
}

func parsePieceLists(text string, rules game.Rules) (game.Position, error) {
	parts := strings.Split(strings.ToLower(strings.TrimRight(strings.ReplaceAll(text, " ", ""), ".")), ":")
	board := []byte("11111/11111/11111/11111/11111")
	quiet := "0"
	for _, part := range parts[1:] {
		switch {
		case strings.HasPrefix(part, "h"):
			quiet = part[1:]
		case strings.HasPrefix(part, "f"):
		case strings.HasPrefix(part, "b"), strings.HasPrefix(part, "w"):
			if err := place(board, part[0], part[1:]); err != nil {
				return game.Position{}, err
			}
		default:
			return game.Position{}, errors.New("it needs the side to move and two lists of points, as in B:Wa5,b5:Ba1,b1")
		}
	}
	p, err := rules.ParseFEN(fmt.Sprintf("%s %s %s", board, parts[0], quiet))
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return p, err
}

func place(board []byte, piece byte, list string) error {
	for _, name := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) {
		at, err := game.ParsePoint(name)
		if err != nil {
			return fmt.Errorf("%w, and there are no kings, so this looks like another draughts game", err)
		}
		cell := &board[(game.Size-1-at.Rank())*(game.Size+1)+at.File()]
		if *cell != '1' {
			return fmt.Errorf("%v is listed twice", at)
		}
		*cell = piece
	}
	return nil
}
