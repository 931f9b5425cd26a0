package gamefile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/tablefile"
	"alquerque/internal/textfile"
)

// readAny tells Parquet from text.
func (s *source) readAny(r io.Reader) error {
	table, text, err := tablefile.Detect(s.name, r)
	if err != nil {
		return err
	}
	if table == nil {
		return s.readText(bufio.NewReaderSize(text, headBytes))
	}
	if file, ok := r.(*os.File); ok {
		s.takeDatasetRules(file.Name())
	}
	return s.readTable(table)
}

// takeDatasetRules is for a dataset's own files, whose rules are in its manifest.
func (s *source) takeDatasetRules(path string) {
	if d, err := datasets.Open(filepath.Dir(path)); err == nil {
		s.options.Rules = d.Settings.Rules
	}
}

var (
	jsonStart = regexp.MustCompile(`^[\s\[]*\{\s*"[^"]*"\s*:`)
	movesKey  = regexp.MustCompile(`(?i)"move[^"]*"\s*:`)
	tagLine   = regexp.MustCompile(`(?m)^\s*\[\s*` + tagWord + `\s*"`)
	moveStart = regexp.MustCompile(`^[\s"]*(\d+\.\s*)?[a-eA-E][1-5][-xX:]`)
	// pdnComments may hold what looks like a table's header.
	pdnComments = regexp.MustCompile(`\{[^}]*\}|(?m)^%.*`)
)

func (s *source) readText(text *bufio.Reader) error {
	head, err := text.Peek(headBytes)
	if err != nil && err != io.EOF {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	extension := strings.ToLower(filepath.Ext(s.name))
	tabular := extension == ".csv" || extension == ".tsv"
	header := tablefile.FindHeader(head, headerNames)
	switch {
	case jsonStart.Match(head) && (extension != ".pdn" || movesKey.Match(head)):
		return s.readJSON(text)
	case tabular && header.Score > 0, header.Score > 1 && header.Line < firstTagLine(head) && !inComment(head, header.Line):
		table, err := header.Open(s.name, text)
		if err != nil {
			return err
		}
		return s.readTable(table)
	case extension == ".jsonl" || extension == ".ndjson" || extension == ".json":
		return s.readJSON(text)
	case tabular && len(bytes.TrimSpace(head)) > 0 && !moveStart.Match(head) && !tagLine.Match(head):
		return s.at(1, fmt.Errorf("none of the first %d lines is a header with a column named moves", tablefile.HeaderLines))
	case len(head) == headBytes && !showsGame(head):
		if text, err = s.searchForGame(text); text == nil {
			return err
		}
	}
	return s.readPDN(text)
}

func firstTagLine(head []byte) int {
	if at := tagLine.FindIndex(head); at != nil {
		return textfile.LineAt(head, at[1])
	}
	return math.MaxInt
}

func inComment(head []byte, line int) bool {
	for _, at := range pdnComments.FindAllIndex(head, tablefile.HeaderLines) {
		first, last := textfile.LineAt(head, at[0]), textfile.LineAt(head, at[1])
		if first <= line && line <= last && (first < last || at[0] == 0 || head[at[0]-1] == '\n') {
			return true
		}
	}
	return false
}

// searchForGame skims a text that starts without a sign of a game, which is far
// quicker than parsing it. It returns the whole text again, or nil if there is no sign.
func (s *source) searchForGame(text *bufio.Reader) (*bufio.Reader, error) {
	var skimmed bytes.Buffer
	for number := 1; skimmed.Len() < maxPreambleBytes; number++ {
		line, err := readLine(text)
		if err == io.EOF {
			return nil, nil
		} else if err != nil {
			return nil, s.at(number, err)
		}
		from := skimmed.Len()
		skimmed.WriteString(line)
		skimmed.WriteByte('\n')
		if showsGame(skimmed.Bytes()[from:]) {
			return bufio.NewReaderSize(io.MultiReader(&skimmed, text), headBytes), nil
		}
	}
	return nil, fmt.Errorf("%s holds no games in its first %d MiB", s.name, maxPreambleBytes>>20)
}

var gameSign = regexp.MustCompile(`^(?i)(\[\s*` + tagWord + `\s*["“”„']|[a-e][1-5]\s*[-x:–—×]?\s*[a-e][1-5]|/[bw1-5]+/[bw1-5]+/|/\s*FEN|startpos\s+moves)`)

// showsGame reports whether a text holds a tag, a move or a position.
func showsGame(text []byte) bool {
	for i := 0; i+1 < len(text); i++ {
		c, next := text[i]|0x20, text[i+1]
		candidate := text[i] == '[' || text[i] == '/' || c >= 'a' && c <= 'e' && next >= '1' && next <= '5' ||
			c == 's' && bytes.HasPrefix(text[i:], []byte("startpos"))
		if candidate && gameSign.Match(text[i:min(len(text), i+80)]) {
			return true
		}
	}
	return false
}
