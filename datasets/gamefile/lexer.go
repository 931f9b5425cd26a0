package gamefile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"alquerque/internal/textfile"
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
	lines lineReader
	rest  string // what is left of the line
	line  int
	// size counts the bytes since the parser last set it to zero.
	size int
	err  error
	// skipped holds the glyphs, and the comments after a semicolon, that came before the last token.
	skipped []string
}

// nextLine reports whether there is another line.
func (l *lexer) nextLine() bool {
	if l.err != nil {
		return false
	}
	l.line++
	l.rest, l.err = l.lines.read()
	return l.err == nil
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

// skip notes a text that is no token. It keeps few, since comments do not count towards a game's size.
func (l *lexer) skip(text string) {
	const mostSkipped = 100
	if len(l.skipped) < mostSkipped {
		l.skipped = append(l.skipped, text)
	}
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || r == ',' || r == '|' || r == '"' || r == '\u200b'
}

func (l *lexer) next() token {
	l.skipped = l.skipped[:0]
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

// gap is the white space of PDN, which includes comments from % to the end of a line.
const gap = `(?:\s|%.*\n)*`

// tagWord is a tag's name, in any script.
const tagWord = `[\pL\pM\pN\p{So}\p{Cf}_]+`

var (
	tagPattern    = regexp.MustCompile(`^\[` + gap + `(` + tagWord + `)` + gap + `"((?:[^"\\]|\\(?s:.))*)"` + gap + `\]`)
	unfinishedTag = regexp.MustCompile(`^\[\s*(` + tagWord + `\s*(".*)?)?(%.*)?$`)
	// looseTag is a tag on a line of its own, with typed quotes or unescaped ones inside.
	looseTag     = regexp.MustCompile(`^\[\s*(` + tagWord + `)\s*["“”„'](.*)["“”']\s*\]\s*$`)
	setupPattern = regexp.MustCompile(`^/\s*(?i:FEN)?\s*(?:"([^"]*)"|([^/"]+))\s*/`)
	wrappedSetup = regexp.MustCompile(`^/\s*FEN\s*"([^"]*)"\s*/`)
	fenPattern   = regexp.MustCompile(`^(?i)([bw1-9]+(?:/[bw1-9]+)+\s+[bw](?:\s+\d+)?)(?:\s+moves)?(?:[\s,;:|]|$)`)
	ugiStart     = regexp.MustCompile(`^(?i)startpos\s+moves\b`)
	spacedMove   = regexp.MustCompile(`^(?i)[a-e][1-5](?:\s*[-x:–—×]\s*[a-e][1-5])+`)
	partialMove  = regexp.MustCompile(`^(?i)[a-e][1-5](?:\s*[-x:]\s*[a-e][1-5])*(?:\s*[-x:])?$`)
	anyMove      = regexp.MustCompile(`[a-e][1-5][-x:][a-e][1-5]`)
	// PDN needs no space between tokens.
	gluedMove  = regexp.MustCompile(`^(?i)([a-e][1-5](?:[-x:][a-e][1-5])+)(?:[a-e][1-5][-x:]?[a-e]|\d+\.|[012]-[012]$|1/2|/|\.\.\.)`)
	gluedGlyph = regexp.MustCompile(`^(?i)(\$\d+?)(?:[a-e][1-5]|[012]-[012]$|1/2-|/FEN|\.)`)
)

// scan reads at the start of l.rest, and reports whether it found a token there.
func (l *lexer) scan(startsLine bool) (token, bool) {
	switch c := l.rest[0]; {
	case c == '%', textfile.IsRemark(l.rest):
		l.rest = ""
	case c == ';' && !separatesMoves(l.rest[1:], startsLine):
		l.skip(l.rest[1:])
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
		found := setupPattern.FindStringSubmatch(l.rest)
		if found == nil {
			found = l.extend(wrappedSetup, "/")
		}
		if found != nil {
			l.take(len(found[0]))
			return token{kind: setupToken, text: strings.Join(found[1:], "")}, true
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

// extend joins the lines to l.rest over which a token goes on, and returns the
// pattern's groups. If the pattern does not match, it changes nothing.
func (l *lexer) extend(pattern *regexp.Regexp, closer string) []string {
	const mostLines = 100
	lines := []string{l.rest}
	for tries := 0; len(lines) <= mostLines && tries < 4; {
		line, ok := l.lines.peek(len(lines) - 1)
		if !ok {
			break
		}
		lines = append(lines, line)
		if !strings.Contains(line, closer) {
			continue
		}
		tries++
		joined := strings.Join(lines, "\n")
		if found := pattern.FindStringSubmatch(joined); found != nil {
			for range len(lines) - 1 {
				l.nextLine()
			}
			l.rest = joined
			return found
		}
	}
	return nil
}

func (l *lexer) tag() token {
	found := tagPattern.FindStringSubmatch(l.rest)
	if found == nil {
		found = looseTag.FindStringSubmatch(l.rest)
	}
	if found == nil && unfinishedTag.MatchString(l.rest) {
		found = l.extend(tagPattern, "]")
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

// comment reads to the closing brace. If that is missing, it stops at a line that is
// a tag, so that the fault costs one game.
func (l *lexer) comment() token {
	var text strings.Builder
	l.take(1)
	for closes := false; ; {
		if end := strings.IndexByte(l.rest, '}'); end >= 0 {
			text.WriteString(l.take(end + 1)[:end])
			return token{kind: commentToken, text: text.String()}
		}
		text.WriteString(l.take(len(l.rest)))
		l.size++
		more := l.nextLine()
		if more && !closes && tagPattern.MatchString(l.rest) {
			closes = l.commentCloses()
			more = closes
		}
		if !more {
			return token{kind: faultToken, text: "a comment opens with { and is never closed"}
		}
		text.WriteByte('\n')
	}
}

// commentCloses looks ahead from a tag inside a comment. A brace that closes a
// comment on the moves below that tag belongs to the next game.
func (l *lexer) commentCloses() bool {
	moves := false
	for n, line, ok := 0, l.rest, true; ok; n++ {
		before, _, closed := strings.Cut(line, "}")
		before, _, opens := strings.Cut(before, "{")
		moves = moves || hasDigit(before) && anyMove.MatchString(before)
		if opens && (moves || strings.TrimSpace(before) == "" && closed) {
			return false
		}
		if closed {
			return true
		}
		line, ok = l.lines.peek(n)
	}
	return false
}

// variationCloses looks ahead for the parenthesis that closes depth open ones.
func (l *lexer) variationCloses(depth int) bool {
	for n, line, ok := 0, l.rest, true; ok; n++ {
		for _, c := range []byte(line) {
			if c == '(' {
				depth++
			} else if c == ')' {
				depth--
			}
			if depth == 0 {
				return true
			}
		}
		line, ok = l.lines.peek(n)
	}
	return false
}
