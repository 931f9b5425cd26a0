package datasets

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alquerque/internal/parallel"
)

// Filter chooses games. The zero Filter keeps them all.
type Filter struct {
	// Players keeps the games in which one of them played.
	Players []string
	// Tags keeps the games that meet every condition. Conditions with "=" on the
	// same tag are alternatives.
	Tags []Condition
}

// Condition is a test of one tag. A game without the tag meets only "!=".
type Condition struct {
	name, operator, value string
}

var conditionPattern = regexp.MustCompile(`(?s)^([^<>=!]+)(?:(==?|!=|<=?|>=?)([^<>=].*))?$`)

// ParseCondition reads "level=3", "rating>=1500", "date<2026-02" or, for any value,
// "event". The operators are =, !=, <, <=, > and >=. The last four need a number or a
// date. Text is equal in any case. A date may have "-", "." or "/"
// in it, and stands for its whole day or month.
func ParseCondition(text string) (Condition, error) {
	found := conditionPattern.FindStringSubmatch(strings.TrimSpace(text))
	if found == nil {
		return Condition{}, fmt.Errorf("%.60q is not a condition on a tag (accepted: NAME, or NAME=VALUE with =, !=, <, <=, > or >=)", text)
	}
	c := Condition{strings.TrimSpace(found[1]), strings.Replace(found[2], "==", "=", 1), strings.TrimSpace(found[3])}
	if _, isNumber := number(c.value); c.orders() && !isNumber && !dateOrMonth.MatchString(c.value) {
		return Condition{}, fmt.Errorf("%.60q: %s needs a number, or a date such as 2026-01-31", text, c.operator)
	}
	return c, nil
}

func (c Condition) orders() bool { return strings.ContainsAny(c.operator, "<>") }

// checkValue refuses a value such as "1,600" or "31/01/2026", whose game would be left out
// without a word. Values such as "n/a" and PDN's "2026.??.??" stand for no value.
func (c Condition) checkValue(tags Tags) error {
	value := tags.Get(c.name)
	if !c.orders() || !strings.ContainsAny(value, "0123456789") || strings.Contains(value, "?") {
		return nil
	}
	if _, comparable := compareValues(value, c.value); !comparable {
		return fmt.Errorf("%s is %.40q, which %s cannot compare: write numbers as 1600.5 and dates as 2026-01-31", c.name, value, c)
	}
	return nil
}

// String returns what [ParseCondition] reads.
func (c Condition) String() string { return c.name + c.operator + c.value }

func (c Condition) holds(tags Tags) bool {
	value := tags.Get(c.name)
	if value == "" || c.operator == "" {
		return value != "" || c.operator == "!="
	}
	order, comparable := compareValues(value, c.value)
	switch {
	case c.operator == "!=":
		return !comparable || order != 0
	case !comparable:
		return false
	case order < 0:
		return c.operator[0] == '<'
	case order > 0:
		return c.operator[0] == '>'
	}
	return strings.HasSuffix(c.operator, "=")
}

var (
	datePattern    = regexp.MustCompile(`^\d{4}[-./]\d\d[-./]\d\d`)
	dateOrMonth    = regexp.MustCompile(`^\d{4}([-./]\d\d|$)`)
	dateSeparators = strings.NewReplacer(".", "-", "/", "-", "T", " ")
)

// compareValues finds no order between a number and other text, such as PDN's "?".
func compareValues(stored, wanted string) (order int, comparable bool) {
	if datePattern.MatchString(stored) && dateOrMonth.MatchString(wanted) {
		return cmp.Compare(dateSeparators.Replace(stored[:min(len(stored), len(wanted))]), dateSeparators.Replace(wanted)), true
	}
	x, isNumber := number(stored)
	y, wantsNumber := number(wanted)
	if isNumber && wantsNumber {
		return cmp.Compare(x, y), true
	}
	comparable = !wantsNumber && !dateOrMonth.MatchString(wanted) || stored == wanted
	return cmp.Compare(strings.ToLower(stored), strings.ToLower(wanted)), comparable
}

// number takes a long id for text, because it would be rounded.
func number(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && math.Abs(x) < 1<<53
}

func (f Filter) admitsTags(tags Tags) bool {
	for _, c := range f.Tags {
		alternative := func(other Condition) bool {
			return other.operator == "=" && TagKey(other.name) == TagKey(c.name) && other.holds(tags)
		}
		if !c.holds(tags) && (c.operator != "=" || !slices.ContainsFunc(f.Tags, alternative)) {
			return false
		}
	}
	return true
}

// Select returns a view of the games that the filter keeps: its Len, Parts and Games
// know no others, and it has no dataset without games. Select reads every game once.
// It is an error to name a player or a tag that no game has, or to keep no game.
// In an anonymized set, a player may be given by name or by pseudonym.
func (s Set) Select(ctx context.Context, filter Filter) (Set, error) {
	if len(filter.Players) == 0 && len(filter.Tags) == 0 {
		return s, nil
	}
	if err := s.checkTags(filter.Tags); err != nil {
		return nil, err
	}
	var selected Set
	players := map[string]bool{}
	for _, d := range s {
		view := d.view()
		view.Selection, view.parts = strings.TrimPrefix(d.Selection+"; "+d.describe(filter), "; "), nil
		choose := func(_ context.Context, p Part) (choice, error) { return p.choose(filter) }
		for c, err := range parallel.Map(ctx, 0, parallel.Jobs(slices.Values(d.parts)), choose) {
			if err != nil {
				return nil, err
			}
			for name := range c.players {
				players[name] = true
			}
			if len(c.part.rows) > 0 {
				c.part.dataset = view
				view.parts = append(view.parts, c.part)
			}
		}
		if len(view.parts) > 0 {
			selected = append(selected, view)
		}
	}
	if err := ctx.Err(); err != nil || len(s) == 0 {
		return nil, err
	}
	for _, name := range filter.Players {
		if !players[s[0].ShownName(name)] {
			return nil, fmt.Errorf("no game has a player named %.60q (the players: %s)", name, someOf(players))
		}
	}
	if len(selected) == 0 {
		return nil, fmt.Errorf("none of the %d games has %s", s.Len(), s[0].describe(filter))
	}
	return selected, nil
}

func (s Set) checkTags(conditions []Condition) error {
	keys, names := map[string]bool{}, map[string]bool{}
	for _, name := range s.TagNames() {
		keys[TagKey(name)], names[name] = true, true
	}
	for _, c := range conditions {
		if !keys[TagKey(c.name)] {
			return fmt.Errorf("no game has a tag named %.60q (the tags: %s)", c.name, someOf(names))
		}
	}
	return nil
}

func someOf(set map[string]bool) string {
	const most = 20
	var names []string
	for name := range set {
		names = append(names, fmt.Sprintf("%.40q", name))
	}
	slices.Sort(names)
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// describe gives a filter in words, with the names that d shows.
func (d *Dataset) describe(filter Filter) string {
	var players, phrases []string
	for _, name := range filter.Players {
		players = append(players, d.ShownName(name))
	}
	if players != nil {
		phrases = append(phrases, "player "+strings.Join(players, " or "))
	}
	for _, c := range filter.Tags {
		if d.pseudonyms != nil && c.value != "" {
			c.value = d.pseudonyms.tag(Tag{c.name, c.value})
		}
		phrases = append(phrases, c.String())
	}
	return strings.Join(phrases, ", ")
}

// choice is what a filter keeps of a part, and all players of the part.
type choice struct {
	part    Part
	players map[string]bool
}

func (p Part) choose(filter Filter) (choice, error) {
	t, err := p.decode()
	if err != nil {
		return choice{}, err
	}
	wanted, players := map[string]bool{}, map[string]bool{}
	for _, name := range filter.Players {
		wanted[p.dataset.ShownName(name)] = true
	}
	var rows []int32
	for row := range p.visibleRows() {
		for _, c := range filter.Tags {
			if err := c.checkValue(t.tagsOf(row)); err != nil {
				return choice{}, fmt.Errorf("%s: game %d: %w", p.dataset.Dir, t.ids[row], err)
			}
		}
		black, white := p.dataset.ShownName(t.black[row]), p.dataset.ShownName(t.white[row])
		players[black], players[white] = true, true
		if (len(wanted) == 0 || wanted[black] || wanted[white]) && filter.admitsTags(t.tagsOf(row)) {
			rows = append(rows, int32(row))
		}
	}
	p.rows = rows
	return choice{p, players}, nil
}
