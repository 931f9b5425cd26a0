package gamefile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
)

const (
	blackMovesFirst  = "in this game Black starts on ranks 1 and 2, d3 and e3, and moves first"
	whiteFirstAdvice = "import --white-first reads files in which White moves first from ranks 1 and 2"
)

// start returns the position from which the file's games begin, with the first
// player as Black. A mirrored game is replayed as it is written, so that messages
// name its own points, and is turned round afterwards.
func (o ReadOptions) start(rules game.Rules) game.Position {
	if o.Mirrored {
		return rules.Start().Mirror()
	}
	return rules.Start()
}

// parseStart reads our FEN, or PDN's list of pieces: "B:Wa5,b5:Ba1,b1".
func (o ReadOptions) parseStart(text string, rules game.Rules) (p game.Position, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "" || text == "?" || strings.EqualFold(text, "startpos"):
		return o.start(rules), nil
	case strings.Contains(text, ":"):
		if p, err = parsePieceLists(text, rules); err != nil {
			return p, fmt.Errorf("%.60q is not a position: %w", text, err)
		}
	default:
		if p, err = rules.ParseFEN(text); err != nil {
			return p, err
		}
	}
	if o.WhiteFirst {
		p = rules.Position(p.Pieces(game.White), p.Pieces(game.Black), p.Side().Opponent(), p.Quiet())
	}
	south := game.Rank(0) | game.Rank(1)
	switch {
	case p.Pieces(game.White)&south != south || p.Pieces(game.Black)&south.Flip() != south.Flip() || p.PieceCount() != 2*game.MaxPieces:
		return p, nil
	case o.WhiteFirst:
		return p, errors.New("the position has Black on ranks 1 and 2: import it without --white-first")
	}
	return p, fmt.Errorf("the position has White on ranks 1 and 2, as when White moves first, but %s (%s)", blackMovesFirst, whiteFirstAdvice)
}

func parsePieceLists(text string, rules game.Rules) (game.Position, error) {
	parts := strings.Split(strings.ToLower(strings.TrimRight(strings.Join(strings.Fields(text), ""), ".")), ":")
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
	return p, cmp.Or(errors.Unwrap(err), err)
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

// pieceLists writes PDN's FEN, which has no place for the quiet count.
func pieceLists(p game.Position) string {
	letters := [...]string{game.Black: "B", game.White: "W"}
	text := letters[p.Side()]
	for _, side := range []game.Side{game.White, game.Black} {
		var names []string
		for at := range p.Pieces(side).All() {
			names = append(names, at.String())
		}
		text += ":" + letters[side] + strings.Join(names, ",")
	}
	return text
}

// withQuietCount adds the count that stands in a field of its own.
func (d *draft) withQuietCount(start game.Position) game.Position {
	count := int(d.number(quietField, 0, int64(start.Rules().Limit()), int64(start.Quiet())))
	if start.Quiet() != 0 && count != start.Quiet() {
		d.fail(d.fields[quietField].line, errors.New("the quiet count is given twice, as "+strconv.Itoa(start.Quiet())+" and as "+strconv.Itoa(count)))
	}
	return start.WithQuiet(count)
}

var mirroredFiles = strings.NewReplacer("a", "e", "b", "d", "d", "b", "e", "a")

// mirror swaps left and right in a game.
func mirror(g *datasets.Game) {
	mirrorVisits(g)
	g.Start = g.Start.Mirror()
	for i, m := range g.Moves {
		g.Moves[i] = mirrored(m)
	}
}

func mirrored(m game.Move) game.Move {
	_ = m.UnmarshalText([]byte(mirroredFiles.Replace(m.String()))) // The lines are symmetric.
	return m
}

// otherSetup follows a game that has an illegal move on the board whose middle
// rank is set up the other way round, in case that is the whole fault.
type otherSetup struct {
	position game.Position
	fits     bool
	// cause is why the move is illegal on the expected board.
	cause error
}

func (o *otherSetup) play(text string) {
	if !o.fits {
		return
	}
	m, err := o.position.ParseMove(text)
	if o.fits = err == nil; o.fits {
		o.position = o.position.Play(m)
	}
}

// tryOtherSetup replays the moves so far, and then the one that failed.
func (d *draft) tryOtherSetup(text string, cause error) {
	start := d.game.Start
	if start != d.options.start(start.Rules()) {
		return
	}
	d.other = otherSetup{start.Mirror(), true, cause}
	for _, m := range d.game.Moves {
		d.other.play(m.String())
	}
	d.other.play(text)
}

func (d *draft) explainOtherSetup() {
	switch first := d.sideName(game.Black); {
	case !d.other.fits:
	case d.options.Mirrored:
		d.fault = fmt.Errorf("%w; the game fits the standard set-up (%s on d3 and e3): import it without --mirrored", d.other.cause, first)
	default:
		d.fault = fmt.Errorf("%w; the game fits the mirrored set-up (%s on a3 and b3), which import --mirrored reads", d.other.cause, first)
	}
}

// sideName returns what the file calls one of our sides.
func (d *draft) sideName(side game.Side) string {
	if (side == game.White) != d.options.WhiteFirst {
		return "White"
	}
	return "Black"
}
