package people

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/sitelog"
	"alquerque/selfplay/bot"
)

// Levels is what people played against.
type Levels struct {
	// Elos holds the rating of level 1, level 2 and so on.
	Elos []float64
	// Hashes holds the [BotHash] of each level whose bot is known.
	Hashes map[int]string
	// Shipped says that these are level:1 to level:10, and Assumed that the user did not name them.
	Shipped, Assumed bool
}

// BotHash is equal for bots of the same settings and weights, whatever their names and whether they vary.
func BotHash(spec bot.Spec) string {
	spec, hash := spec.Resolved(), sha256.New()
	fmt.Fprintln(hash, spec.Kind())
	for key, value := range spec.Settings() {
		isDefault := func(k bot.Key) bool { return k.Name == key && k.Default == value }
		if key != "name" && key != "vary" && key != "weights" && !slices.ContainsFunc(spec.Keys(), isDefault) {
			fmt.Fprintf(hash, "%q %q\n", key, value)
		}
	}
	if weights := spec.Weights(); weights != nil {
		fmt.Fprintln(hash, weights.Hash())
	}
	// No spreadsheet takes these digits for a number.
	return strings.ToLower(base32.StdEncoding.EncodeToString(hash.Sum(nil)))[:12]
}

// Find returns the level whose bot has a hash, or zero.
func (l Levels) Find(hash string) int {
	for level := 1; level <= len(l.Elos); level++ {
		if l.Hashes[level] == hash {
			return level
		}
	}
	return 0
}

// Tags returns what a record says of a level, on a site that offers the bots with these hashes.
func (l Levels) Tags(level int, hashes []string) map[string]string {
	var offered []string
	for _, hash := range hashes {
		if level := l.Find(hash); level > 0 {
			offered = append(offered, strconv.Itoa(level))
		}
	}
	return map[string]string{sitelog.LadderLevel: strconv.Itoa(level), sitelog.LadderElos: l.elosText(), sitelog.LadderOffers: strings.Join(offered, " ")}
}

func (l Levels) elosText() string {
	elos := make([]string, len(l.Elos))
	for i, elo := range l.Elos {
		elos[i] = strconv.Itoa(int(math.Round(elo)))
	}
	return strings.Join(elos, " ")
}

// statedLevels reads a record's ratings. Anyone can post a record, so they may be none.
func statedLevels(elos string) (_ Levels, ok bool) {
	levels := Levels{Assumed: true}
	for word := range strings.FieldsSeq(elos) {
		elo, _ := strconv.ParseInt(word, 10, 16)
		levels.Elos = append(levels.Elos, float64(elo))
	}
	return levels, 2 <= len(levels.Elos) && len(levels.Elos) <= 100 && levels.elosText() == elos
}

// Level is a step of the ladder, as the log shows it.
type Level struct {
	Level int `json:"level"`
	// Name is the site's own name for it, such as "Easy", if it has one.
	Name string `json:"name,omitempty"`
	// Offered says that the latest record lists it. If no record lists any, it says that it was played.
	Offered bool `json:"offered"`
	// Games includes those left unfinished.
	Games int64 `json:"games"`
}

// menu is what a site offers. A site may change it, so the latest record counts.
type menu struct {
	levels []Level
	// elos is how records state this ladder.
	elos string
	// offers is the list of the latest record that has one, and date that record's.
	offers, date string
}

func newMenu(levels Levels) menu {
	m := menu{elos: levels.elosText()}
	for i := range levels.Elos {
		m.levels = append(m.levels, Level{Level: i + 1})
	}
	return m
}

// note counts a game against a level that has this name in it.
func (m *menu) note(g *datasets.Game, level int, name string) {
	l, date := &m.levels[level-1], g.Tags.Get("date")
	if l.Games++; g.Tags.Get(sitelog.BotHash) == "" {
		return // its name may be that of all levels, or a pseudonym
	}
	if !datasets.NamesComputer(name) && (date >= m.date || l.Name == "") {
		l.Name = name
	}
	if date >= m.date && g.Tags.Get(sitelog.LadderElos) == m.elos {
		m.offers, m.date = g.Tags.Get(sitelog.LadderOffers), date
	}
}

func (m *menu) games() (games int64) {
	for _, l := range m.levels {
		games += l.Games
	}
	return games
}

// list has at least one level on offer, if any was played.
func (m *menu) list() []Level {
	levels, offers := slices.Clone(m.levels), strings.Fields(m.offers)
	listed := func(l Level) bool { return slices.Contains(offers, strconv.Itoa(l.Level)) }
	isKnown := slices.ContainsFunc(levels, listed)
	for i, l := range levels {
		levels[i].Offered = listed(l) || !isKnown && l.Games > 0
	}
	return levels
}
