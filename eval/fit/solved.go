package fit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"alquerque/game"
	"alquerque/internal/holdout"
	"alquerque/internal/textfile"
	"alquerque/solver"
)

// Solved is a position and its exact value for the mover.
type Solved struct {
	Position game.Position
	Value    solver.Value
}

// ReadSolved reads the lines that "solve --json" prints, and leaves out those
// whose value is unknown.
func ReadSolved(path string, rules game.Rules) ([]Solved, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readSolved(path, file, rules)
}

func readSolved(name string, text io.Reader, rules game.Rules) (all []Solved, err error) {
	const maxLineLength = 1 << 20
	err = textfile.EachLine(name, text, maxLineLength, func(_ int, line string) error {
		solved, err := parseSolved([]byte(line), rules)
		if solved.Value != solver.Unknown {
			all = append(all, solved)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s: the file holds no solved position", name)
	}
	return all, nil
}

func parseSolved(line []byte, rules game.Rules) (Solved, error) {
	var fields struct {
		FEN   string        `json:"fen"`
		Value *solver.Value `json:"value"`
	}
	if err := json.Unmarshal(line, &fields); err != nil {
		return Solved{}, fmt.Errorf("not a line of solve --json: %w", err)
	}
	if fields.Value == nil {
		return Solved{}, errors.New(`"value" is missing`)
	}
	p, err := rules.ParseFEN(fields.FEN)
	return Solved{p, *fields.Value}, err
}

func (c *corpus) addSolved(all []Solved) {
	for _, solved := range all {
		if isQuiet(solved.Position) && solved.Value != solver.Unknown {
			c.add([]sample{newSample(solved.Position, worth(solved.Value))}, holdout.Opening(solved.Position), true)
		}
	}
}
