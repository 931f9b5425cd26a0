package gamesource

import (
	"io"

	"alquerque/game"
	"alquerque/internal/fenfile"
	"alquerque/internal/textfile"
)

// List is the positions of a file.
type List struct {
	// Name is what messages call the file.
	Name      string
	Positions []game.Position
	// Titles counts the lines that were skipped above the first position.
	Titles int
}

// ReadList reads a position a line from the file at path, or from input if path is "-".
func ReadList(path string, input io.Reader, rules game.Rules) (list List, err error) {
	if path == "-" {
		list.Name, input = "standard input", textfile.NewReader(input)
	} else {
		file, err := textfile.Open(path)
		if err != nil {
			return List{}, err
		}
		defer file.Close()
		list.Name, input = path, file
	}
	list.Positions, list.Titles, err = fenfile.Positions(list.Name, input, rules)
	return list, err
}
