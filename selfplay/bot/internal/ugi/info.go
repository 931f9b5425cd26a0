package ugi

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"alquerque/game"
)

const (
	// mateScore is the score of a won game. A win n plies away scores n less.
	mateScore = 30000
	// maxMatePlies keeps such scores apart from wins of unknown length, which are lower.
	maxMatePlies = 5000
)

// readInfos returns what a search's "info" lines say. The last line usually says it all.
func readInfos(lines []byte) (a Answer) {
	if a.readInfo(string(lines[bytes.LastIndexByte(lines, '\n')+1:])); a.Scored && a.Depth > 0 && a.Nodes > 0 {
		return a
	}
	a = Answer{}
	for line := range strings.Lines(string(lines)) {
		a.readInfo(line)
	}
	return a
}

// readInfo keeps what an "info" line says of the search, and skips the rest. A
// score and depth count only if they are exact and belong to the principal line.
func (a *Answer) readInfo(line string) {
	read, principal, previous := *a, true, ""
	for word := range strings.FieldsSeq(line) {
		if word == "string" {
			break
		}
		if previous == "score" && word != "cp" && word != "mate" {
			previous = "cp" // many engines leave the unit out
		}
		switch previous {
		case "nodes", "depth", "cp", "mate", "multipv":
			if n, ok := nearestWhole(word); ok {
				read.set(previous, n)
				principal = principal && (previous != "multipv" || n <= 1)
			}
		}
		principal = principal && word != "lowerbound" && word != "upperbound"
		previous = word
	}
	if principal {
		*a = read
	}
	a.Nodes = read.Nodes
}

// nearestWhole reads a number as a script may print it: 12.5, 1e6 or -Infinity.
func nearestWhole(word string) (n int64, ok bool) {
	const largest = 1 << 53
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(x) {
		return 0, false
	}
	return int64(math.Round(min(max(x, -largest), largest))), true
}

func (a *Answer) set(field string, n int64) {
	bounded := int32(min(max(n, -mateScore), mateScore))
	switch {
	case field == "nodes":
		a.Nodes = max(n, 0)
	case field == "depth":
		a.Depth = int(max(bounded, 0))
	case field == "cp":
		a.Score, a.Scored = bounded, true
	case field == "mate" && n > 0:
		a.Score, a.Scored = mateScore-min(bounded, maxMatePlies), true
	case field == "mate":
		a.Score, a.Scored = min(-bounded, maxMatePlies)-mateScore, true
	}
}

// info returns the line that reports a.
func info(a Answer, spent time.Duration) string {
	text := []byte("info")
	if a.Depth > 0 {
		text = fmt.Appendf(text, " depth %d", a.Depth)
	}
	switch plies := mateScore - max(a.Score, -a.Score); {
	case !a.Scored:
	case a.LengthUnknown || plies < 1 || plies > maxMatePlies:
		text = fmt.Appendf(text, " score cp %d", a.Score)
	case a.Score > 0:
		text = fmt.Appendf(text, " score mate %d", plies)
	default:
		text = fmt.Appendf(text, " score mate %d", -plies)
	}
	rate := float64(a.Nodes) / max(spent, time.Microsecond).Seconds()
	text = fmt.Appendf(text, " nodes %d time %d nps %.0f pv", a.Nodes, spent.Milliseconds(), rate)
	if len(a.Line) == 0 {
		a.Line = []game.Move{a.Move}
	}
	for _, m := range a.Line {
		text, _ = m.AppendText(append(text, ' '))
	}
	return string(text)
}
