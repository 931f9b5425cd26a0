package datasets

import (
	"alquerque/internal/record"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Anonymity says how people's names are replaced.
type Anonymity struct {
	// Secret decides the pseudonyms: with the same one a person always gets the same,
	// and without it a guessed name cannot be checked. If empty, a random one is used.
	Secret string
	// Keep lists names that are not people's, beyond those that Anonymize knows.
	Keep []string
}

// Anonymize returns a view of the games in which each person has a pseudonym, such
// as "person-k3v9x2qa", as a player and wherever a tag or a note names them. It reads
// every game once, so call it before [Set.Select], while it can learn all the names.
//
// Every player is a person, except the datasets' own bots, "Black", "White" and names
// such as "computer", "level 3" and "mcts:iterations=100". So is the value of a tag
// such as "annotator", "user_id" or "email".
func (s Set) Anonymize(ctx context.Context, options Anonymity) (Set, error) {
	p := &pseudonyms{secret: options.Secret, kept: map[string]bool{}, byName: map[string]string{},
		byWords: map[string]string{}, nameParts: map[string]bool{}, taken: map[string]bool{}}
	if p.secret == "" {
		p.secret = rand.Text()
	}
	for _, name := range options.Keep {
		p.kept[name] = true
	}
	for _, d := range s {
		for _, b := range d.Settings.Bots {
			p.kept[b.Name] = true
		}
	}
	for g, err := range s.Games() {
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.add(g.Black)
		p.add(g.White)
		for _, tag := range g.Tags {
			if namesPerson(tag.Name) {
				p.add(tag.Value)
			}
		}
	}
	views := make(Set, len(s))
	for i, d := range s {
		views[i] = d.view()
		if d.pseudonyms == nil {
			views[i].pseudonyms, views[i].Selection = p, p.text(d.Selection)
		}
	}
	return views, nil
}

// ShownName returns the name under which d yields a stored player's games: the
// pseudonym if the player has one, and otherwise the name itself.
func (d *Dataset) ShownName(name string) string {
	if d.pseudonyms == nil {
		return name
	}
	return d.pseudonyms.name(name)
}

var (
	placeholder   = regexp.MustCompile(`^(?i:black|white|true|false|yes|no|\?|-|)$|^person-[a-z2-7]{8}$`)
	plainSettings = regexp.MustCompile(`^[a-z0-9_=,.+-]*$`)
	personTag     = regexp.MustCompile(`^(black|white)?(name|id|ip)$` +
		`|(user|player|person|human|visitor|opponent|account|member|annotator|author|arbiter|referee|nick|login)(name|id|ip)?\d?$` +
		`|(first|last|sur|full|real|display|screen)name$|e?mail(address)?$|ip(addr|address)$|(client|remote)(ip|addr)$|phone$`)
	email = regexp.MustCompile(`[\pL\pN._%+-]+@[\pL\pN-]+(\.[\pL\pN-]+)+`)
)

// notAPerson is false for a bot whose settings could name someone, as a file's path may.
func notAPerson(name string) bool {
	settings, computer := computerSettings(name)
	return computer && plainSettings.MatchString(settings) || placeholder.MatchString(name)
}

func namesPerson(tagName string) bool {
	key := TagKey(tagName)
	return personTag.MatchString(key) && !strings.HasPrefix(key, "is")
}

// pseudonyms is read-only once every name is added.
type pseudonyms struct {
	secret string
	kept   map[string]bool
	byName map[string]string
	// byWords finds a name in other text, by its words in lower case.
	byWords map[string]string
	// nameParts holds the words of longer names, such as first names.
	nameParts map[string]bool
	taken     map[string]bool
	mostWords int
}

// longestName bounds the words of a name that is looked for as a whole.
const longestName = 12

func (p *pseudonyms) add(name string) {
	if p.byName[name] != "" || p.kept[name] {
		return
	}
	if notAPerson(name) {
		p.kept[name] = true
		return
	}
	pseudonym := p.derive(name)
	for p.taken[pseudonym] {
		pseudonym = p.derive(pseudonym)
	}
	p.byName[name], p.taken[pseudonym] = pseudonym, true
	// A name of digits would match levels, ratings and dates.
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.So, r) }) {
		return
	}
	words := wordsOf(name)
	if key := joinWords(words); p.byWords[key] == "" && len(words) <= longestName {
		p.byWords[key], p.mostWords = pseudonym, max(p.mostWords, len(words))
	}
	for _, w := range words {
		if utf8.RuneCountInString(w.lower) > 1 && !notAPerson(name[w.from:w.to]) {
			p.nameParts[w.lower] = true
		}
	}
}

func (p *pseudonyms) derive(name string) string {
	mac := hmac.New(sha256.New, []byte(p.secret))
	mac.Write([]byte(name))
	return "person-" + strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)[:5]))
}

func (p *pseudonyms) name(name string) string {
	if pseudonym := p.byName[name]; pseudonym != "" {
		return pseudonym
	}
	return name
}

func (p *pseudonyms) apply(g *Game) {
	g.Black, g.White, g.Note = p.name(g.Black), p.name(g.White), p.text(g.Note)
	record.Detach(&g.Details, p.text)
	for i, tag := range g.Tags {
		g.Tags[i].Value = p.tag(tag)
	}
}

func (p *pseudonyms) tag(tag Tag) string {
	if pseudonym := p.byName[tag.Value]; pseudonym != "" && namesPerson(tag.Name) {
		return pseudonym
	}
	if p.kept[tag.Value] {
		return tag.Value
	}
	return p.text(tag.Value)
}

// text replaces e-mail addresses and whole names, in any case and with any
// punctuation between their words. A capitalised part of a name becomes "someone".
func (p *pseudonyms) text(text string) string {
	if strings.Contains(text, "@") {
		text = email.ReplaceAllStringFunc(text, p.derive)
	}
	var out strings.Builder
	done := 0
	for words := wordsOf(text); len(words) > 0; {
		n, replacement := p.nameAt(text, words)
		if replacement != "" {
			out.WriteString(text[done:words[0].from])
			out.WriteString(replacement)
			done = words[n-1].to
		}
		words = words[n:]
	}
	return out.String() + text[done:]
}

// nameAt returns how many words to pass over, and what replaces them, if anything.
func (p *pseudonyms) nameAt(text string, words []word) (int, string) {
	if len(words) > 1 && words[0].lower == "person" && placeholder.MatchString(text[words[0].from:words[1].to]) {
		return 2, ""
	}
	for n := min(p.mostWords, len(words)); n > 0; n-- {
		if pseudonym := p.byWords[joinWords(words[:n])]; pseudonym != "" {
			if exact := p.byName[text[words[0].from:words[n-1].to]]; exact != "" {
				return n, exact
			}
			return n, pseudonym
		}
	}
	if initial, _ := utf8.DecodeRuneInString(text[words[0].from:]); unicode.IsLetter(initial) && !unicode.IsLower(initial) && p.nameParts[words[0].lower] {
		return 1, "someone"
	}
	return 1, ""
}

// word is a run of letters and digits, and its place in a text.
type word struct {
	lower    string
	from, to int
}

// unspaced lists the signs that are words by themselves, because no spaces set them off.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.So}

func wordsOf(text string) (words []word) {
	open := false
	for at, r := range text {
		alone := r > unicode.MaxASCII && r != utf8.RuneError && unicode.In(r, unspaced...)
		inWord := alone || unicode.In(r, unicode.L, unicode.N, unicode.M)
		if inWord && (!open || alone) {
			words = append(words, word{from: at})
		}
		if inWord {
			words[len(words)-1].to = at + utf8.RuneLen(r)
		}
		open = inWord && !alone
	}
	for i, w := range words {
		words[i].lower = strings.ToLower(text[w.from:w.to])
	}
	return words
}

// joinWords leaves out the spaces, so that "AnnLee" is "Ann Lee".
func joinWords(words []word) string {
	var key strings.Builder
	for _, w := range words {
		key.WriteString(w.lower)
	}
	return key.String()
}
