// Package fenfile reads lists of positions, such as books of openings.
package fenfile

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/textfile"
)

const (
	maxPositions  = 10_000_000
	maxLineLength = 16 << 10
	// maxTitles is how many lines without a position may stand above the first.
	maxTitles  = 10
	delimiters = ",;|\t"
)

var (
	looksLikeFEN   = regexp.MustCompile(`(?i)/\w*/\w*/|^\s*[bw1-5]*[bw][bw1-5]*/`)
	looksLikeMoves = regexp.MustCompile(`(?i)^\s*(startpos\s*$|(startpos\s+)?(moves\s+)?(\d+\.+\s*)?[a-z]\d[-x:][a-z]\d)`)
	// notAMove matches what may stand among moves: a move number, and the words of UGI.
	notAMove    = regexp.MustCompile(`(?i)^(\d+\.+)?(moves$|startpos$)?`)
	wholeNumber = regexp.MustCompile(`^[-+]?\d+$`)
)

// Entry is a position, with the way that it was written.
type Entry struct {
	Start    game.Position
	Moves    []game.Move
	Position game.Position // after the moves
}

// Options says how to read a list.
type Options struct {
	Rules game.Rules
	// JoinCells reads the cells of a row as one text, so that moves in the cells
	// after a FEN are played. Otherwise such moves are taken for notes on the position.
	// Below a header, just those of the column "moves" are played.
	JoinCells bool
}

// Read calls add for the position on each line, written as for Parse. In a table,
// the position is the first cell that looks like one. Text after "#" is a comment.
// Titles and headers above the first position are skipped, and their number is
// returned. Errors name the line, those of add too.
func Read(name string, text io.Reader, options Options, add func(Entry) error) (titles int, err error) {
	started := false
	var header movesColumn
	err = textfile.EachLine(name, text, maxLineLength, func(_ int, line string) error {
		cells := splitCells(line)
		if len(cells) == 0 || textfile.IsRemark(line) {
			return nil
		}
		if header.delimiter != 0 {
			cells = append(slices.DeleteFunc(cells, looksLikeMoves.MatchString), header.cell(line))
		}
		entry, found, err := options.parseRow(cells)
		if !found && !started && titles < maxTitles {
			titles++
			if len(cells) > 1 { // a header
				header = findMovesColumn(line)
				options.JoinCells = header.delimiter != 0
			}
			return nil
		}
		if err != nil {
			return err
		}
		started = true
		return add(entry)
	})
	if err == nil && !started {
		err = fmt.Errorf("%s: the file holds no positions: write a FEN or moves on each line, such as %q", name, options.Rules.Start())
	}
	return titles, err
}

// Positions returns the positions of a list, with its repeats and finished games,
// and the number of titles above them.
func Positions(name string, text io.Reader, rules game.Rules) (list []game.Position, titles int, err error) {
	titles, err = Read(name, text, Options{Rules: rules}, func(entry Entry) error {
		if len(list) == maxPositions {
			return fmt.Errorf("the file has more than the limit of %d positions", maxPositions)
		}
		list = append(list, entry.Position)
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	return list, titles, nil
}

// movesColumn is where a table has the moves to play. The zero value is nowhere.
type movesColumn struct {
	delimiter rune
	index     int
}

func findMovesColumn(header string) movesColumn {
	for _, delimiter := range delimiters {
		for c := (movesColumn{delimiter, 0}); c.index <= strings.Count(header, string(delimiter)); c.index++ {
			if strings.EqualFold(c.cell(header), "moves") {
				return c
			}
		}
	}
	return movesColumn{}
}

func (c movesColumn) cell(line string) string {
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = c.delimiter, true, c.delimiter != '\t'
	if cells, _ := r.Read(); c.index < len(cells) {
		return strings.TrimSpace(strings.Join(splitCells(strings.Trim(cells[c.index], "[] ")), " "))
	}
	return ""
}

// splitCells returns the cells that are not blank.
func splitCells(line string) []string {
	line, _, _ = strings.Cut(strings.ReplaceAll(line, `"`, " "), "#")
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(delimiters, r) })
	return slices.DeleteFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

// parseRow also reports whether any cell looks like a position.
func (o Options) parseRow(cells []string) (entry Entry, found bool, err error) {
	if o.JoinCells {
		if entry, err := Parse(strings.Join(cells, " "), o.Rules); err == nil {
			return entry, true, nil
		}
	}
	var chosen []string
	rest := cells
	if at := slices.IndexFunc(cells, looksLikeFEN.MatchString); at >= 0 {
		end := at + 1
		if len(strings.Fields(cells[at])) == 1 { // the FEN's fields have a cell each
			end = min(at+3, len(cells))
		}
		chosen, rest = slices.Clone(cells[at:end]), cells[end:]
	}
	if chosen == nil || o.JoinCells {
		for _, cell := range rest {
			if looksLikeMoves.MatchString(cell) {
				chosen = append(chosen, cell)
			}
		}
	}
	found = chosen != nil
	if !found {
		chosen = cells[:1]
	}
	entry, err = Parse(strings.Join(chosen, " "), o.Rules)
	return entry, found, err
}

// Parse reads a FEN, moves from the start position, or a FEN and then moves.
func Parse(text string, rules game.Rules) (entry Entry, err error) {
	words := strings.Fields(text)
	entry.Start = rules.Start()
	if len(words) == 0 || notAMove.FindString(words[0]) == "" && !looksLikeMoves.MatchString(text) {
		fields := min(2, len(words))
		if len(words) > 2 && wholeNumber.MatchString(words[2]) {
			fields++
		}
		if entry.Start, err = rules.ParseFEN(strings.Join(words[:fields], " ")); err != nil {
			return Entry{}, err
		}
		words = words[fields:]
	}
	entry.Position = entry.Start
	for _, word := range words {
		move := strings.TrimPrefix(word, notAMove.FindString(word))
		if move == "" {
			continue
		}
		m, err := entry.Position.ParseMove(move)
		if err != nil {
			return Entry{}, err
		}
		entry.Moves, entry.Position = append(entry.Moves, m), entry.Position.Play(m)
	}
	return entry, nil
}
