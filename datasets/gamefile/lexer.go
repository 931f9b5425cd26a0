package gamefile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	numberToken // a move number, with its dots
	tagToken
	setupToken // a position within the moves
	fenToken   // a position that begins a line
	commentToken
	openToken
	closeToken
	faultToken // its text says what is wrong
)

type token struct {
	kind       tokenKind
	name, text string
	line       int
	// breaks counts the line ends since the last token.
	breaks int
}

// lexer splits PDN and move lists into tokens, a line at a time.
type lexer struct {
	text *bufio.Reader
	rest string // what is left of the line
	line int
	// size counts the bytes since the parser last set it to zero.
	size int
	err  error
}

// nextLine reports whether there is another line.
func (l *lexer) nextLine() bool {
	if l.err != nil {
		return false
	}
	l.line++
	l.rest, l.err = readLine(l.text)
	return l.err == nil
}

// readLine returns a line without its end, and io.EOF after the last.
func readLine(text *bufio.Reader) (string, error) {
	var line []byte
	for {
		piece, err := text.ReadSlice('\n')
		if len(line)+len(piece) > maxGameBytes {
			return "", errTooLarge
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			line = append(line, piece...)
			continue
		}
		if line != nil {
			piece = append(line, piece...)
		}
		if err == io.EOF && len(piece) > 0 {
			err = nil
		}
		return string(bytes.TrimSuffix(piece, []byte("\n"))), err
	}
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	l.size += n
	if l.size > maxGameBytes {
		l.rest, l.err = "", errTooLarge
	}
	return taken
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || r == ',' || r == '|' || r == '"' || r == '\u200b'
}

func (l *lexer) next() token {
	for breaks := 0; ; breaks++ {
		for l.rest = strings.TrimLeftFunc(l.rest, isSeparator); l.rest != ""; l.rest = strings.TrimLeftFunc(l.rest, isSeparator) {
			line := l.line
			if t, ok := l.scan(breaks > 0); ok {
				t.line, t.breaks = line, breaks
				return t
			}
		}
		if !l.nextLine() {
			return token{kind: endToken, line: l.line}
		}
	}
}

var (
	tagPattern = regexp.MustCompile(`^\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]`)
	// looseTag is a tag on a line of its own, with typed quotes or unescaped ones inside.
	looseTag     = regexp.MustCompile(`^\[\s*(\w+)\s*["“”„'](.*)["“”']\s*\]\s*$`)
	setupPattern = regexp.MustCompile(`^/\s*(?i:FEN)?\s*(?:"([^"]*)"|([^/"]+))\s*/`)
	fenPattern   = regexp.MustCompile(`^(?i)([bw1-9]+(?:/[bw1-9]+)+\s+[bw](?:\s+\d+)?)(?:\s+moves)?(?:[\s,;:|]|$)`)
	ugiStart     = regexp.MustCompile(`^(?i)startpos\s+moves\b`)
	spacedMove   = regexp.MustCompile(`^(?i)[a-e][1-5](?:\s*[-x:–—×]\s*[a-e][1-5])+`)
)

// scan reads at the start of l.rest, and reports whether it found a token there.
func (l *lexer) scan(startsLine bool) (token, bool) {
	switch c := l.rest[0]; {
	case c == '%', isRemark(l.rest), c == ';' && !separatesMoves(l.rest[1:], startsLine):
		l.rest = ""
	case c == ';':
		l.take(1)
	case c == '{':
		return l.comment(), true
	case c == '[':
		return l.tag(), true
	case c == '(':
		return token{kind: openToken, text: l.take(1)}, true
	case c == ')':
		return token{kind: closeToken, text: l.take(1)}, true
	case c == '*':
		return token{kind: wordToken, text: l.take(1)}, true
	default:
		if t, ok := l.position(startsLine); ok {
			return t, true
		}
		return l.word()
	}
	return token{}, false
}

// separatesMoves tells a semicolon between moves from one that starts a comment.
func separatesMoves(after string, startsLine bool) bool {
	item, _, _ := strings.Cut(after, ";")
	words := strings.Fields(item)
	isProse := func(word string) bool { return !strings.ContainsAny(word, "0123456789") }
	return !startsLine && len(words) <= 3 && !slices.ContainsFunc(words, isProse)
}

func (l *lexer) position(startsLine bool) (token, bool) {
	if l.rest[0] == '/' {
		if found := setupPattern.FindStringSubmatch(l.rest); found != nil {
			l.take(len(found[0]))
			return token{kind: setupToken, text: found[1] + found[2]}, true
		}
	} else if startsLine && ugiStart.MatchString(l.rest) {
		l.take(len(ugiStart.FindString(l.rest)))
		return token{kind: fenToken, text: "startpos"}, true
	} else if startsLine && strings.Contains(l.rest[:min(len(l.rest), 9)], "/") {
		if found := fenPattern.FindStringSubmatch(l.rest); found != nil {
			l.take(len(found[0]))
			return token{kind: fenToken, text: found[1]}, true
		}
	}
	return token{}, false
}

func (l *lexer) tag() token {
	found := tagPattern.FindStringSubmatch(l.rest)
	if found == nil {
		found = looseTag.FindStringSubmatch(l.rest)
	}
	if found == nil {
		return token{kind: tagToken, text: l.take(len(l.rest))}
	}
	l.take(len(found[0]))
	name, text := found[1], found[2]
	if strings.Contains(text, `\`) {
		if unquoted, err := strconv.Unquote(`"` + text + `"`); err == nil && fieldNamed(name) == noteField {
			text = strings.ToValidUTF8(unquoted, "\uFFFD")
		} else {
			text = tagUnescaper.Replace(text)
		}
	}
	return token{kind: tagToken, name: name, text: text}
}

var tagUnescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// comment stops at a line that is a tag, so that a missing brace costs one game.
func (l *lexer) comment() token {
	var text strings.Builder
	l.take(1)
	for {
		if end := strings.IndexByte(l.rest, '}'); end >= 0 {
			text.WriteString(l.take(end + 1)[:end])
			return token{kind: commentToken, text: text.String()}
		}
		text.WriteString(l.take(len(l.rest)))
		l.size++
		if !l.nextLine() || tagPattern.MatchString(l.rest) {
			return token{kind: faultToken, text: "a comment opens with { and is never closed"}
		}
		text.WriteByte('\n')
	}
}

func endsWord(r rune) bool {
	switch r {
	case '{', '}', '(', ')', '[', ';', '*', '$', '!', '?', '%':
		return true
	}
	return isSeparator(r)
}

// word reads a move, a move number or a result, and skips annotations.
func (l *lexer) word() (token, bool) {
	digits := len(l.rest) - len(strings.TrimLeft(l.rest, "0123456789"))
	marks := len(l.rest) - len(strings.TrimLeft(l.rest[digits:], ".…"))
	if marks > digits && !strings.HasPrefix(l.rest, "0.5") {
		return token{kind: numberToken, text: plain(l.take(marks))}, digits > 0
	}
	_, first := utf8.DecodeRuneInString(l.rest)
	end := len(l.rest)
	if i := strings.IndexFunc(l.rest[first:], endsWord); i >= 0 {
		end = first + i
	}
	switch c := l.rest[0]; {
	case c == '!', c == '?':
		l.take(1)
		return token{}, false
	case c == '$':
		l.take(end)
		return token{}, false
	case end <= 3 || spacedTail(l.rest[end:]):
		if move := spacedMove.FindString(l.rest); len(move) > end {
			return token{kind: wordToken, text: tidyMove(l.take(len(move)))}, true
		}
	}
	return token{kind: wordToken, text: tidyMove(l.take(end))}, true
}

func spacedTail(rest string) bool {
	return strings.HasPrefix(rest, " x") || strings.HasPrefix(rest, " -")
}

// tidyMove rewrites "c2 – c3!" and "c2c3" as "c2-c3".
func tidyMove(text string) string {
	text = strings.ReplaceAll(plain(text), " ", "")
	if trimmed := strings.TrimRight(text, "!?+#."); trimmed != "" {
		text = trimmed
	}
	if len(text) < 4 || len(text)%2 != 0 {
		return text
	}
	points := make([]string, 0, 4)
	for i := 0; i < len(text); i += 2 {
		if letter := text[i] | 0x20; letter < 'a' || letter > 'l' || text[i+1] < '1' || text[i+1] > '9' {
			return text
		}
		points = append(points, text[i:i+2])
	}
	return strings.Join(points, "-")
}
