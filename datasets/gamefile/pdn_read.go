package gamefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// pdnParser reads PDN and plain move lists, which are PDN without tags.
type pdnParser struct {
	source *source
	lexer  lexer
	*entry
}

// entry is the game being read.
type entry struct {
	draft *draft
	tags  map[string]bool
	// words counts the tokens of the main line, and moves those that look like moves.
	words, moves int
	// variations holds the line of each open parenthesis.
	variations []int
	// These tell where a game without tags ends.
	numbered bool // it has move numbers
	wrapped  bool // it has gone on over a line end
	closed   bool // its result has been read
	setUp    bool // it began with PDN's command for a position
	// ownEvent marks a game whose first tag is the Event that export makes up.
	ownEvent bool
	// breaks counts the line ends since the main line's last token.
	breaks int
	notes  annotator
}

func (s *source) readPDN(text *bufio.Reader) error {
	p := pdnParser{source: s, lexer: lexer{lines: lineReader{text: text}}}
	for {
		t := p.lexer.next()
		if err := p.lexer.err; err != nil && err != io.EOF {
			return s.at(p.lexer.line, err)
		}
		if p.entry != nil && s.options.OnAnnotations != nil {
			p.notes.acceptSkipped(p.lexer.skipped, p.draft)
		}
		if p.entry != nil && (t.kind == endToken || p.startsGame(t)) {
			if err := p.flush(); err != nil {
				return err
			}
		}
		if t.kind == endToken {
			return nil
		}
		if p.entry == nil {
			p.entry = &entry{draft: s.newDraft(t.line)}
		}
		if err := p.accept(t); err != nil {
			return s.at(t.line, err)
		}
		if s.options.OnAnnotations != nil {
			p.notes.accept(t, p.draft)
		}
	}
}

// playMovetext reads a game's moves from a cell or a string.
func playMovetext(d *draft, text string, line int) {
	text = listPunctuation.Replace(text)
	p := pdnParser{lexer: lexer{rest: text, line: line, err: io.EOF}, entry: &entry{draft: d}}
	for t := p.lexer.next(); t.kind != endToken; t = p.lexer.next() {
		d.fail(line, p.accept(t))
	}
	p.checkVariations()
}

var listPunctuation = strings.NewReplacer("[", " ", "]", " ", "'", " ", ";", " ", "\n", " ")

func (e *entry) checkVariations() {
	if len(e.variations) > 0 {
		e.draft.fail(e.variations[0], errors.New("a variation opens with ( and is never closed"))
	}
}

func (p *pdnParser) flush() error {
	e := p.entry
	p.entry, p.lexer.size = nil, 0
	e.checkVariations()
	checkEmptyGame(e.draft)
	e.dropOwnEvent()
	if e.tags == nil && e.moves == 0 && e.draft.fields[startField].line == 0 {
		if isTitle := p.source.games == 0 && e.words > 0; isTitle || e.draft.fault == nil {
			return nil
		}
	}
	if tell := p.source.options.OnAnnotations; tell != nil {
		tell(e.notes.annotations)
	}
	return p.source.emit(e.draft)
}

// startsGame reports whether t belongs to the next game.
func (p *pdnParser) startsGame(t token) bool {
	p.breaks = max(p.breaks, t.breaks)
	switch {
	case t.kind == tagToken:
		return p.words > 0 || p.tags == nil || p.tags[t.name] && t.breaks > 1
	case t.kind == fenToken:
		return p.words > 0
	case len(p.variations) > 0:
		return p.tags == nil && t.breaks > 0 && (!p.numbered || t.kind == numberToken && t.text == "1.") && !p.variationCloses(t)
	case t.kind != wordToken && t.kind != numberToken && t.kind != setupToken:
		return false
	case p.closed:
		return p.breaks > 0 && !isScore(t.text) || t.kind != wordToken || looksLikeMove(t.text)
	case p.tags != nil || p.breaks == 0 || p.words == 0 || isScore(t.text):
		return false
	}
	continues := p.continuesList(t)
	p.wrapped = p.wrapped || continues
	return !continues
}

// variationCloses reports whether t, or a token not far after it, closes the open variation.
func (p *pdnParser) variationCloses(t token) bool {
	if t.kind == openToken {
		return p.lexer.variationCloses(2)
	}
	return t.kind == closeToken || p.lexer.variationCloses(1)
}

// continuesList decides whether a line goes on with the game of the line above.
// Lists have a game a line, unless move numbers or the board say otherwise.
func (p *pdnParser) continuesList(t token) bool {
	d := p.draft
	if p.setUp && p.moves == 0 && d.fault == nil && t.kind != setupToken {
		return true
	}
	if t.kind == numberToken {
		return t.text != "1." && (p.moves > 0 || d.fault == nil)
	}
	if p.moves == 0 && d.fault != nil {
		return false
	}
	d.begin()
	_, err := d.options.start(d.options.Rules).ParseMove(t.text)
	opens := err == nil
	if p.breaks > 1 {
		// In PDN a blank line is white space; in a list it ends a game.
		_, err := d.position.ParseMove(t.text)
		return (p.numbered || strings.EqualFold(filepath.Ext(p.source.name), ".pdn")) && d.fault == nil && err == nil && !opens
	}
	if d.fault == nil {
		if _, err := d.position.ParseMove(t.text); err == nil {
			return !opens || p.wrapped || p.numbered || p.moves == 0
		}
	}
	return !opens && (p.wrapped || p.numbered)
}

func isScore(text string) bool {
	_, ok := scores[text]
	return ok && text != "=" || text == "*" || text == doubleForfeit
}

func (p *pdnParser) accept(t token) error {
	switch d := p.draft; {
	case t.kind == faultToken:
		d.fail(t.line, errors.New(t.text))
		p.words++
	case t.kind == openToken:
		p.variations = append(p.variations, t.line)
		if len(p.variations) > maxNesting {
			return errTooDeep
		}
	case t.kind == closeToken && len(p.variations) == 0:
		d.fail(t.line, errors.New("a ) closes no variation"))
	case t.kind == closeToken:
		p.variations, p.breaks = p.variations[:len(p.variations)-1], 0
	case len(p.variations) > 0:
	case t.kind == tagToken:
		p.acceptTag(t)
	case t.kind == commentToken:
		p.acceptComment(t)
	default:
		p.acceptMainLine(t)
		p.words, p.breaks = p.words+1, 0
	}
	return nil
}

func (e *entry) acceptTag(t token) {
	if e.tags == nil {
		e.tags, e.ownEvent = map[string]bool{}, t.name == "Event" && t.text == ownEvent
	}
	e.tags[t.name] = true
	switch f := fieldNamed(t.name); {
	case t.name == "":
		e.draft.fail(t.line, fmt.Errorf(`%.60s is not a tag: write [Name "value"]`, strconv.Quote(t.text)))
	case f == movesField:
		e.draft.addTag(t.name, t.text)
	default:
		e.draft.state(f, t.name, t.text, t.line)
	}
}

func (e *entry) dropOwnEvent() {
	if d := e.draft; e.ownEvent && d.isExported() {
		d.tags = d.tags[1:]
	}
}

var measurePattern = regexp.MustCompile(`\[%(score|nodes|ns) (-?\d+)\]`)

var measureFields = map[string]field{"score": scoresField, "nodes": nodesField, "ns": timesField}

func (e *entry) acceptComment(t token) {
	e.draft.lastComment = t.text
	if !strings.Contains(t.text, "[%") || e.draft.fault != nil {
		return
	}
	for _, found := range measurePattern.FindAllStringSubmatch(t.text, -1) {
		if search := e.draft.lastSearch(); search != nil && !setMeasure(search, measureFields[found[1]], found[2]) {
			e.draft.fail(t.line, fmt.Errorf("%.40s is out of range", found[0]))
		}
	}
}

func (e *entry) acceptMainLine(t token) {
	d := e.draft
	switch {
	case t.kind == numberToken:
		e.numbered = true
	case t.kind != wordToken && d.begun:
		d.fail(t.line, errors.New("a new position is set up in the middle of the game: make it a game of its own"))
	case t.kind != wordToken:
		d.set(startField, t.text, t.line)
		e.setUp = t.kind == setupToken
	case isScore(t.text):
		e.closed = true
		if t.text != "*" {
			d.lastScore = statement{t.text, t.line}
		}
	case !e.acceptVerdict(t):
		played := len(d.game.Moves)
		d.play(t.text, t.line)
		if len(d.game.Moves) > played || looksLikeMove(t.text) {
			e.moves++
		}
		if e.closed && d.fault == nil {
			d.fail(t.line, fmt.Errorf("%s comes after the result", t.text))
		}
	}
}

// acceptVerdict takes words such as "draw" or "white resigns" after the moves.
func (e *entry) acceptVerdict(t token) bool {
	if e.moves == 0 || len(t.text) < 2 || t.text[1] <= '9' {
		return false
	}
	d, word := e.draft, folded(t.text)
	if _, ok := resultWords[word]; ok {
		d.lastScore, e.closed = statement{word, t.line}, true
		return true
	}
	if side, ok := resultWords[d.lastScore.text]; ok && slices.Contains(losingWords, word) {
		d.lastScore.text = reversed(side).String()
	}
	if endingWords[word] != "" {
		d.set(endingField, word, t.line)
		return true
	}
	return e.closed && (slices.Contains(losingWords, word) || slices.Contains([]string{"wins", "won", "on", "by"}, word))
}

var losingWords = []string{"resigns", "resigned", "loses", "lost", "forfeits"}
