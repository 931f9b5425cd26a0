package datasets

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"alquerque/internal/record"
	"alquerque/internal/sitelog"
	"alquerque/selfplay/openings"
)

// Anonymity says what may stay when people are hidden.
type Anonymity struct {
	// Secret decides the pseudonyms: with the same one a person always gets the same,
	// and without it a guessed name cannot be checked. If empty, a random one is used.
	Secret string
	// Keep lists names that are not people's, beyond those that Anonymize knows.
	Keep []string
	// KeepTags lists tags that stay as they are, whatever they hold.
	KeepTags []string
	// Dropped, if set, is told what was left out, once all games have been read.
	Dropped func(Dropped)
}

// Dropped is what anonymizing left out. A tag's name may itself name a person.
type Dropped struct {
	// Tags names the tags that no game keeps, and Values those that only some games lose.
	Tags, Values []string
	// Notes counts the games that lose free text.
	Notes int
}

// Anonymize returns a view of the games that holds only what is known to name nobody.
// It reads every game once. Call it before [Set.Select].
//
// Each person has a pseudonym, such as "person-k3v9x2qa". Every player is a person,
// except the datasets' own bots and names such as "Black", "computer" and "level 3".
// A tag stays only if both its name and the form of its value are known, as with a
// level, a colour, a date or a rating. Notes are empty, paths are gone from the
// settings, imported games are numbered from 0, and each Dir is a label such as "dataset-1".
func (s Set) Anonymize(ctx context.Context, options Anonymity) (Set, error) {
	a := newAnonymizer(options)
	for _, d := range s {
		for _, b := range d.Settings.Bots {
			a.addBot(b.Name)
		}
	}
	for _, err := range a.learning(s.Games()) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	views := make(Set, len(s))
	for i, d := range s {
		view := d.view()
		if views[i] = view; d.anonymizer != nil {
			continue
		}
		view.anonymizer, view.Dir, view.Settings = a, fmt.Sprintf("dataset-%d", i+1), a.settings(d.Settings)
		if d.Selection != "" {
			view.Selection = "some games"
		}
	}
	return views, nil
}

// Games yields games as [Set.Anonymize] would show them, so that no name need be stored.
func (o Anonymity) Games(games iter.Seq2[*Game, error]) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		var id, pair, storedPair int64
		for g, err := range newAnonymizer(o).learning(games) {
			if err == nil {
				if id == 0 || g.Pair != storedPair {
					pair, storedPair = id, g.Pair
				}
				g.ID, g.Pair, id = id, pair, id+1
			}
			if !yield(g, err) {
				return
			}
		}
	}
}

// renumber gives an imported game its place for an id, since a site's own leads to its players.
func (p Part) renumber(g *Game, t *table, row int) {
	if p.dataset.Settings.Kind == "import" {
		g.ID, g.Pair = p.first+int64(row), p.first+int64(row)
		if row > 0 && t.pairs[row-1] == t.pairs[row] {
			g.Pair--
		}
	}
}

// ShownName returns the name under which d yields a player's games: the pseudonym if
// the player has one, and otherwise the name, with one spelling of its accents.
func (d *Dataset) ShownName(name string) string {
	if d.anonymizer != nil {
		return cmp.Or(d.anonymizer.shown[norm.NFC.String(name)], name)
	}
	if composed := norm.NFC.String(name); composed != name && !slices.ContainsFunc(d.Settings.Bots, func(b Bot) bool { return b.Name == name }) {
		return composed
	}
	return name
}

// anonymizer is read-only once it has learned every game.
type anonymizer struct {
	Anonymity
	// shown has what stands for each name that was met.
	shown map[string]string
	taken map[string]bool
	// keptTags holds the keys of KeepTags, and survivors those of the tags that some game keeps.
	keptTags, survivors map[string]bool
}

func newAnonymizer(options Anonymity) *anonymizer {
	a := &anonymizer{options, map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	a.Secret = cmp.Or(a.Secret, rand.Text())
	for _, name := range options.Keep {
		a.shown[norm.NFC.String(name)] = norm.NFC.String(name)
	}
	for _, name := range options.KeepTags {
		a.keptTags[TagKey(name)] = true
	}
	return a
}

// learning anonymizes games whose names may be new.
func (a *anonymizer) learning(games iter.Seq2[*Game, error]) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		var dropped Dropped
		lost := map[string]string{}
		for g, err := range games {
			if err == nil {
				a.learn(g, lost)
				if a.apply(g) {
					dropped.Notes++
				}
			}
			if !yield(g, err) {
				return
			}
		}
		for _, name := range a.KeepTags {
			if !a.survivors[TagKey(name)] {
				yield(nil, fmt.Errorf("no game has a tag named %.60q, so it cannot be kept", name))
				return
			}
		}
		for _, key := range slices.Sorted(maps.Keys(lost)) {
			if a.survivors[key] {
				dropped.Values = append(dropped.Values, lost[key])
			} else {
				dropped.Tags = append(dropped.Tags, lost[key])
			}
		}
		if a.Dropped != nil {
			a.Dropped(dropped)
		}
	}
}

// learn gives pseudonyms to a game's people, and adds the tags that it loses to lost, by key.
func (a *anonymizer) learn(g *Game, lost map[string]string) {
	for _, name := range []string{g.Black, g.White} {
		if name != bundledBot(g) {
			a.add(name)
		}
	}
	for _, tag := range g.Tags {
		key := TagKey(tag.Name)
		if harmlessTagNamed(tag.Name).person && !a.keptTags[key] {
			a.add(plainValue(tag.Value))
		}
		if a.value(g, tag) == "" {
			lost[key] = cmp.Or(lost[key], tag.Name)
		} else {
			a.survivors[key] = true
		}
	}
}

// apply reports whether the game had free text.
func (a *anonymizer) apply(g *Game) (hadText bool) {
	var kept Tags
	for _, tag := range g.Tags {
		if tag.Value = a.value(g, tag); tag.Value != "" {
			kept = append(kept, tag)
		}
	}
	drop := func(text string) string {
		hadText = hadText || text != ""
		return ""
	}
	g.Black, g.White, g.Note, g.Tags = a.player(g, g.Black), a.player(g, g.White), drop(g.Note), kept
	record.Detach(&g.Details, drop)
	return hadText
}

func (a *anonymizer) name(name string) string { return a.shown[norm.NFC.String(name)] }

func (a *anonymizer) player(g *Game, name string) string {
	if name == bundledBot(g) {
		return name
	}
	return a.name(name)
}

// bundledBot returns the name that a site's owner gave the bot of a bundle's record, unless it is made of a
// spec or a path. It holds for this game alone: anyone can post a record that calls a person a bot.
func bundledBot(g *Game) string {
	if g.Tags.Get(sitelog.BotHash) == "" || g.Black == g.White {
		return ""
	}
	if side, ok := sitelog.Side(g.Tags.Get("computer")); ok && !strings.ContainsAny(g.Player(side), specSigns) {
		return g.Player(side)
	}
	return ""
}

// value returns what stays of a game's tag, which may be nothing.
func (a *anonymizer) value(g *Game, tag Tag) string {
	switch known := harmlessTagNamed(tag.Name); {
	case a.keptTags[TagKey(tag.Name)], known.form != nil && known.form.MatchString(tag.Value):
		return tag.Value
	case known.person:
		return a.name(plainValue(tag.Value))
	case known.level && (tag.Value == g.Black || tag.Value == g.White || slices.Contains(a.Keep, tag.Value)):
		return a.player(g, tag.Value)
	}
	return ""
}

// shownTags returns those of a dataset's tags that some game keeps.
func (a *anonymizer) shownTags(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		key := TagKey(name)
		return !a.survivors[key] || !a.keptTags[key] && !plainTagName.MatchString(name)
	})
}

func (a *anonymizer) add(name string) {
	name = norm.NFC.String(name)
	if _, met := a.shown[name]; met {
		return
	}
	if sitelog.Unnamed(name) || placeholder.MatchString(name) {
		a.shown[name] = name
	} else if settings, ok := computerSettings(name); ok && !longNumber.MatchString(strings.TrimSuffix(name, settings)) {
		a.shown[name] = a.withoutText(name, settings)
	} else {
		pseudonym := "person-" + a.hash(name)
		for a.taken[pseudonym] {
			pseudonym = "person-" + a.hash(pseudonym)
		}
		a.shown[name], a.taken[pseudonym] = pseudonym, true
	}
}

const specSigns = `:=/\@`

// addBot keeps the name that a bot's owner gave it, but not one made of a spec or a path.
func (a *anonymizer) addBot(name string) {
	key := norm.NFC.String(name)
	if _, met := a.shown[key]; met {
		return
	}
	a.shown[key] = key
	if strings.ContainsAny(name, specSigns) {
		a.shown[key] = a.spec(name)
	}
}

func (a *anonymizer) spec(spec string) string {
	if settings, ok := computerSettings(spec); ok {
		return a.withoutText(spec, settings)
	}
	if settings, ok := strings.CutPrefix(spec, "ugi:"); ok {
		return a.withoutText(spec, settings)
	}
	return "bot-" + a.hash(spec)
}

// withoutText puts one hash in place of those settings, at a spec's end, that could hold
// any text. The result still names a computer, and still tells two bots apart.
func (a *anonymizer) withoutText(spec, settings string) string {
	all := strings.Split(settings, ",")
	kept := slices.DeleteFunc(slices.Clone(all), func(setting string) bool { return !harmlessSetting.MatchString(setting) })
	if len(kept) < len(all) {
		kept = append(kept, "hidden-"+a.hash(spec))
	}
	return strings.TrimSuffix(spec, settings) + strings.Join(kept, ",")
}

// settings names each field that stays, so that a new one is left out until it is known.
func (a *anonymizer) settings(s Settings) Settings {
	shown := Settings{
		Kind: s.Kind, Rules: s.Rules, Seed: s.Seed, Bots: slices.Clone(s.Bots), Openings: s.Openings,
		Clock: s.Clock, Refereeing: s.Refereeing, Signature: s.Signature, Shard: s.Shard,
	}
	if s.Openings != "" && s.Openings != openings.FromStart(s.Rules).String() && !openings.IsGenerated(s.Openings) {
		shown.Openings = "file-" + a.hash(s.Openings)
	}
	for i, b := range s.Bots {
		shown.Bots[i].Name, shown.Bots[i].Spec = a.name(b.Name), a.spec(b.Spec)
	}
	return shown
}

func (a *anonymizer) hash(text string) string {
	mac := hmac.New(sha256.New, []byte(a.Secret))
	mac.Write([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)[:5]))
}
