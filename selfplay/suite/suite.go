// Package suite tests a bot on positions whose right moves are proved. [Open]
// reads a suite, [Shipped] is the program's own, and [Make] collects one.
// [Suite.Run] gets a bot's answers, and [Suite.Summarize] scores them and sets
// them against earlier ones.
package suite

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/textfile"
	"alquerque/solver"
)

const (
	suiteFormat = "alquerque-suite"
	version     = 1
	// MaxProblems is the most positions in a suite.
	MaxProblems = 100_000
	largestFile = 64 << 20
)

// Suite is a list of problems under one set of rules.
type Suite struct {
	Rules    game.Rules
	Problems []Problem

	// themed is the number of problems at the end that were added for their themes.
	themed int
}

// Problem is a position in which only some moves keep the value.
type Problem struct {
	Position game.Position `json:"fen"`
	Value    solver.Value  `json:"value"`
	Right    []game.Move   `json:"right"`
}

var (
	//go:embed standard.json
	standard []byte
	//go:embed themed.json
	themed []byte
)

// Shipped returns the standard suite, followed by more problems for each [Theme].
// Those count in the themes' scores and in comparisons, but not in [Suite.Score],
// and answers to the standard suite alone still compare.
func Shipped() (*Suite, error) {
	s, err := Open("")
	if err != nil {
		return nil, err
	}
	more, err := decode("the themed suite", themed)
	if err != nil {
		return nil, err
	}
	s.Problems, s.themed = append(s.Problems, more.Problems...), len(more.Problems)
	return s, nil
}

// general returns the suite without the problems that were added for their themes.
func (s *Suite) general() *Suite {
	return &Suite{Rules: s.Rules, Problems: s.Problems[:max(0, len(s.Problems)-s.themed)]}
}

// Open reads a suite, or returns the standard one of 1,000 problems if path is empty.
func Open(path string) (*Suite, error) {
	if path == "" {
		return decode("the standard suite", standard)
	}
	text, err := textfile.Read(path, largestFile)
	if err != nil {
		return nil, err
	}
	return decode(path, text)
}

type storedProblem struct {
	FEN   string   `json:"fen"`
	Value string   `json:"value"`
	Right []string `json:"right"`
}

func decode(name string, text []byte) (*Suite, error) {
	var stored struct {
		Format     string          `json:"format"`
		Version    int             `json:"version"`
		QuietLimit int             `json:"quiet_limit"`
		Positions  []storedProblem `json:"positions"`
	}
	if err := textfile.DecodeJSON(name, text, suiteFormat, version, &stored); err != nil {
		return nil, err
	}
	s := &Suite{Rules: game.Rules{QuietLimit: stored.QuietLimit}}
	if err := s.Rules.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if n := len(stored.Positions); n == 0 || n > MaxProblems {
		return nil, fmt.Errorf("%s: the suite has %d positions (accepted: 1 to %d)", name, n, MaxProblems)
	}
	for i, entry := range stored.Positions {
		problem, err := entry.parse(s.Rules)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: position %d: %w", name, textfile.LineAt(text, bytes.Index(text, []byte(`"`+entry.FEN+`"`))), i+1, err)
		}
		s.Problems = append(s.Problems, problem)
	}
	return s, nil
}

func (entry storedProblem) parse(rules game.Rules) (p Problem, err error) {
	if p.Position, err = rules.ParseFEN(entry.FEN); err != nil {
		return p, err
	}
	if p.Value.UnmarshalText([]byte(entry.Value)) != nil || p.Value < solver.Draw {
		return p, fmt.Errorf("the value is %.40q (accepted: win, draw)", entry.Value)
	}
	if len(entry.Right) == 0 {
		return p, errors.New("it has no right move")
	}
	for _, text := range entry.Right {
		m, err := p.Position.ParseMove(text)
		if err != nil {
			return p, err
		}
		p.Right = append(p.Right, m)
	}
	return p, nil
}

// isRight also accepts another path to the position that a right move reaches.
func (p Problem) isRight(m game.Move) bool {
	return p.Position.Legal(m) && slices.ContainsFunc(p.Right, func(right game.Move) bool { return p.Position.Play(right) == p.Position.Play(m) })
}

func (s *Suite) encode() []byte {
	lines := make([][]byte, len(s.Problems))
	for i, problem := range s.Problems {
		lines[i], _ = json.Marshal(problem) // no field can fail
	}
	const layout = "{\"format\": %q, \"version\": %d, \"quiet_limit\": %d, \"positions\": [\n%s\n]}\n"
	return fmt.Appendf(nil, layout, suiteFormat, version, s.Rules.Limit(), bytes.Join(lines, []byte(",\n")))
}

// Save writes the suite as JSON, a position a line.
func (s *Suite) Save(path string) error { return atomicfile.Write(path, s.encode()) }

// hash identifies the problems, however their file was laid out.
func (s *Suite) hash() string {
	digest := sha256.New()
	fmt.Fprintln(digest, s.Rules.Limit())
	for _, p := range s.Problems {
		fmt.Fprintln(digest, p.Position, p.Value, p.Right)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
