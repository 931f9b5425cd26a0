package datasets

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
	wantsYear             bool
}

var conditionPattern = regexp.MustCompile(`(?s)^([^<>=!]+)(?:(==?|!=|<=?|>=?)([^<>=].*))?$`)

// ParseCondition reads "level=3", "rating>=1500", "date<2026-02" or, for any value,
// "event". The operators are =, !=, <, <=, > and >=. The last four need a number or a
// date. Text is equal in any case. A date may have "-", "." or "/" in it,
// and stands for its whole day or month.
func ParseCondition(text string) (Condition, error) {
	found := conditionPattern.FindStringSubmatch(strings.TrimSpace(text))
	if found == nil {
		return Condition{}, fmt.Errorf("%.60q is not a condition on a tag (accepted: NAME, or NAME=VALUE with =, !=, <, <=, > or >=)", text)
	}
	c := Condition{name: strings.TrimSpace(found[1]), operator: strings.Replace(found[2], "==", "=", 1), value: strings.TrimSpace(found[3])}
	c.wantsYear = dateOrMonth.MatchString(c.value) && slices.ContainsFunc(dateTags, func(name string) bool { return TagKey(name) == TagKey(c.name) })
	if _, isNumber := number(c.value); c.orders() && !isNumber && !dateOrMonth.MatchString(c.value) {
		return Condition{}, fmt.Errorf("%.60q: %s needs a number, or a date such as 2026-01-31", text, c.operator)
	}
	return c, nil
}

func (c Condition) orders() bool { return strings.ContainsAny(c.operator, "<>") }

// String returns what [ParseCondition] reads.
func (c Condition) String() string { return c.name + c.operator + c.value }

// holds refuses a value such as "1,600" or "31/01/2026", which would keep or lose its game by chance.
func (c Condition) holds(tags Tags) (bool, error) {
	value := tags.Get(c.name)
	if value == "" || c.operator == "" {
		return value != "" || c.operator == "!=", nil
	}
	switch r := relate(norm.NFKC.String(value), norm.NFKC.String(plainValue(c.value))); {
	case r == unclear, c.wantsYear && serialDate.MatchString(value), r == different && c.orders():
		return false, fmt.Errorf("%s is %.40q, which %s cannot compare: write numbers as 1600.5 and dates as 2026-01-31", c.name, value, c)
	case c.operator == "!=":
		return r != same, nil
	default:
		return r == below && c.operator[0] == '<' || r == above && c.operator[0] == '>' || r == same && strings.HasSuffix(c.operator, "="), nil
	}
}

// admitsTags tries every condition, so that an error does not depend on their order.
func (f Filter) admitsTags(tags Tags) (admits bool, err error) {
	held := make([]bool, len(f.Tags))
	for i, c := range f.Tags {
		if held[i], err = c.holds(tags); err != nil {
			return false, err
		}
	}
	for i, c := range f.Tags {
		met := held[i]
		for j, other := range f.Tags {
			met = met || held[j] && c.operator == "=" && other.operator == "=" && TagKey(other.name) == TagKey(c.name)
		}
		if !met {
			return false, nil
		}
	}
	return true, nil
}

// Select returns a view of the games that the filter keeps: its Len, Parts and Games
// know no others, and it has no dataset without games. Select reads every game once.
// It is an error to name a player or a tag that no game has, to meet a value that a
// condition cannot compare, or to keep no game.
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

// checkTags knows the tags that anonymizing drops too, since they can still choose games.
func (s Set) checkTags(conditions []Condition) error {
	keys, names := map[string]bool{}, map[string]bool{}
	for _, d := range s {
		for _, name := range d.tagNames {
			keys[TagKey(name)], names[name] = true, true
		}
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
		if a := d.anonymizer; a != nil {
			shown := a.value(&Game{}, Tag{c.name, c.value})
			if shown == "" && (c.value != "" || !a.survivors[TagKey(c.name)]) {
				c = Condition{name: "a hidden tag"}
			}
			c.value = shown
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
		admits, err := filter.admitsTags(t.tagsOf(row))
		if err != nil {
			return choice{}, fmt.Errorf("%s: game %d: %w", p.dataset.Dir, t.ids[row], err)
		}
		black, white := p.dataset.ShownName(t.black[row]), p.dataset.ShownName(t.white[row])
		players[black], players[white] = true, true
		if (len(wanted) == 0 || wanted[black] || wanted[white]) && admits {
			rows = append(rows, int32(row))
		}
	}
	p.rows = rows
	return choice{p, players}, nil
}
