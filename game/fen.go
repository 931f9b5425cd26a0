package game

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ParseFEN reads a position of the standard game. See [Rules.ParseFEN].
func ParseFEN(text string) (Position, error) { return Rules{}.ParseFEN(text) }

// ParseFEN reads ranks 5 to 1, the side to move and the quiet steps so far, as in
// "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0". Case does not matter, and a missing
// quiet count is zero.
func (r Rules) ParseFEN(text string) (Position, error) {
	if err := r.Validate(); err != nil {
		return Position{}, err
	}
	p, err := r.parseFields(strings.Fields(strings.ToLower(text)))
	if err != nil {
		return Position{}, fmt.Errorf("%s is not a position: %w", excerpt(text), err)
	}
	return p, nil
}

func (r Rules) parseFields(fields []string) (Position, error) {
	if len(fields) < 2 || len(fields) > 3 {
		return Position{}, fmt.Errorf("it needs the ranks, the side to move and the quiet count, as in %q", Start())
	}
	pieces, err := parseRanks(fields[0])
	if err != nil {
		return Position{}, err
	}
	side := Black
	switch fields[1] {
	case "b":
	case "w":
		side = White
	default:
		return Position{}, fmt.Errorf("the side to move is %s, not b or w", excerpt(fields[1]))
	}
	if pieces[side.Opponent()] == 0 {
		return Position{}, fmt.Errorf("%v has just moved but has no pieces", side.Opponent())
	}
	quiet := 0
	if len(fields) == 3 {
		if quiet, err = strconv.Atoi(fields[2]); err != nil || quiet < 0 || quiet > r.Limit() {
			return Position{}, fmt.Errorf("the quiet count is %s, not a number from 0 to %d", excerpt(fields[2]), r.Limit())
		}
	}
	return r.Position(pieces[Black], pieces[White], side, quiet), nil
}

func parseRanks(text string) (pieces [2]Points, err error) {
	if n := strings.Count(text, "/") + 1; n != Size {
		return pieces, fmt.Errorf("the board has 5 ranks, not %d", n)
	}
	rank := Size
	for row := range strings.SplitSeq(text, "/") {
		rank--
		file := 0
		for _, c := range row {
			switch {
			case c == 'b':
				pieces[Black] |= PointAt(file, rank).Set()
			case c == 'w':
				pieces[White] |= PointAt(file, rank).Set()
			case c >= '1' && c <= '9':
				file += int(c - '1')
			default:
				return pieces, fmt.Errorf("rank %d holds %q, not b, w or a count of empty points", rank+1, c)
			}
			file++
		}
		if file != Size {
			return pieces, fmt.Errorf("rank %d has %d points, not 5", rank+1, file)
		}
	}
	if max(pieces[Black].Count(), pieces[White].Count()) > MaxPieces {
		return pieces, errors.New("a side has more than 12 pieces")
	}
	return pieces, nil
}

// String returns the position as a FEN.
func (p Position) String() string {
	text, _ := p.AppendText(make([]byte, 0, 36))
	return string(text)
}

// AppendText appends the FEN. It never fails.
func (p Position) AppendText(text []byte) ([]byte, error) {
	for rank := Size - 1; rank >= 0; rank-- {
		for file := range Size {
			switch at := PointAt(file, rank); {
			case p.Pieces(Black).Has(at):
				text = append(text, 'b')
			case p.Pieces(White).Has(at):
				text = append(text, 'w')
			case file > 0 && text[len(text)-1] <= '9':
				text[len(text)-1]++
			default:
				text = append(text, '1')
			}
		}
		text = append(text, '/')
	}
	text = append(text[:len(text)-1], ' ', "bw"[p.Side()&1], ' ')
	return strconv.AppendInt(text, int64(p.Quiet()), 10), nil
}

// MarshalText returns the FEN. A FEN does not hold the quiet limit, so it is
// read back with [Rules.ParseFEN].
func (p Position) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// excerpt quotes a user's text for an error message, cut short if it is long.
func excerpt(text string) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(text[:longest]) + "..."
	}
	return strconv.Quote(text)
}
