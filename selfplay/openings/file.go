package openings

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/fenfile"
	"alquerque/internal/textfile"
)

const maxOpenings = 1_000_000

// Read loads a file with an opening a line: a FEN, a list of moves from the
// start, or a FEN and then moves. Text after "#" is a comment, and a CSV file
// may have titles, a header and other columns. It also returns how many lines it
// left out because they repeat an earlier opening.
func Read(path string, rules game.Rules) (book *Book, repeats int, err error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	return read(path, file, rules)
}

func read(name string, text io.Reader, rules game.Rules) (book *Book, repeats int, err error) {
	var list []Opening
	seen := map[game.Position]bool{}
	content := sha256.New()
	titles, err := fenfile.Read(name, text, fenfile.Options{Rules: rules, JoinCells: true}, func(entry fenfile.Entry) error {
		canonical := entry.Position.Canonical()
		switch _, ending := entry.Position.Outcome(); {
		case ending != "":
			return fmt.Errorf("the game is already over here (%s)", ending)
		case len(list) == maxOpenings:
			return fmt.Errorf("the file has more than the limit of %d openings", maxOpenings)
		case seen[canonical]:
			repeats++
		default:
			seen[canonical], list = true, append(list, Opening{entry.Start, entry.Moves})
			// A dataset names its book by this hash, so the text must never change.
			fmt.Fprintln(content, entry.Start, entry.Moves)
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	return &Book{
		name:   fmt.Sprintf("file of %d, sha256 %x", len(list), content.Sum(nil)[:8]),
		titles: titles,
		round:  func(uint64) iter.Seq[Opening] { return slices.Values(list) },
	}, repeats, nil
}

// Titles returns how many lines [Read] skipped above the first opening.
func (b *Book) Titles() int { return b.titles }

// String returns the opening as a line that [Read] takes.
func (o Opening) String() string {
	var words []string
	if len(o.Moves) == 0 || o.Start != o.Start.Rules().Start() {
		words = append(words, o.Start.String())
	}
	for _, m := range o.Moves {
		words = append(words, m.String())
	}
	return strings.Join(words, " ")
}

// Write writes openings a line each.
func Write(w io.Writer, list []Opening) error {
	buffered := bufio.NewWriter(w)
	for _, opening := range list {
		fmt.Fprintln(buffered, opening)
	}
	return buffered.Flush()
}

// Save writes openings to a file, atomically. It replaces a file only if the
// list starts with all that the file holds.
func Save(path string, list []Opening) error {
	var text strings.Builder
	if err := Write(&text, list); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && !strings.HasPrefix(text.String(), string(old)) {
		return fmt.Errorf("%s exists and holds something else: remove it or choose another name", path)
	}
	return atomicfile.Write(path, []byte(text.String()))
}
