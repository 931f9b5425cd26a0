package gamefile

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
		number := plain(l.take(marks))
		if after := strings.TrimLeft(l.rest, " "); strings.HasPrefix(after, "..") || strings.HasPrefix(after, "…") {
			number += ".." // "1. ..." is "1...".
		}
		return token{kind: numberToken, text: number}, digits > 0
	}
	end := l.wordEnd()
	switch c := l.rest[0]; {
	case c == '!', c == '?':
		l.skip(l.take(len(l.rest) - len(strings.TrimLeft(l.rest, "!?"))))
		return token{}, false
	case c == '$':
		if found := gluedGlyph.FindStringSubmatch(l.rest[:end]); found != nil {
			end = len(found[1])
		}
		l.skip(l.take(end))
		return token{}, false
	case end < 2 || l.rest[1] < '1' || l.rest[1] > '5' || digits > 0:
		return token{kind: wordToken, text: tidyMove(l.take(end))}, true
	}
	if l.joinBrokenMove() {
		end = l.wordEnd()
	}
	if end <= 3 || end%3 == 0 || spacedTail(l.rest[end:]) {
		if move := spacedMove.FindString(l.rest); len(move) > end {
			return token{kind: wordToken, text: tidyMove(l.take(len(move)))}, true
		}
	}
	if !isPath(l.rest[:end]) {
		if found := gluedMove.FindStringSubmatch(l.rest[:end]); found != nil {
			end = len(found[1])
		}
	}
	return token{kind: wordToken, text: tidyMove(l.take(end))}, true
}

func (l *lexer) wordEnd() int {
	_, first := utf8.DecodeRuneInString(l.rest)
	if i := strings.IndexFunc(l.rest[first:], endsWord); i >= 0 {
		return first + i
	}
	return len(l.rest)
}

// isPath is a quick test for the shape of "a1xa3xc3".
func isPath(word string) bool {
	for i := 2; i < len(word); i += 3 {
		if word[i] != '-' && word[i] != 'x' {
			return false
		}
	}
	return len(word)%3 == 2
}

// joinBrokenMove adds the next lines to l.rest while a move goes on in them.
func (l *lexer) joinBrokenMove() (joined bool) {
	const longest = 80
	for len(l.rest) < longest {
		next, ok := l.lines.peek(0)
		next, start := strings.TrimSpace(next), strings.TrimSpace(l.rest)
		if !ok || next == "" || !strings.ContainsAny(start[len(start)-1:]+next[:1], "-x:") || !partialMove.MatchString(start) {
			break
		}
		if whole := start + next; !partialMove.MatchString(whole) && len(spacedMove.FindString(whole)) <= len(start) {
			break
		}
		l.nextLine()
		l.rest, joined = start+strings.TrimLeftFunc(l.rest, unicode.IsSpace), true
	}
	return joined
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
