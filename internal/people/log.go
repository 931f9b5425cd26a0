package people

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/progress"
	"alquerque/internal/sitelog"
	"alquerque/stats"
)

// seat is how a person met a level.
type seat uint8

const (
	asBlack seat = iota
	asWhite
	// afterOpening is either colour in a game whose first moves were given, which takes away Black's advantage.
	afterOpening
	seats
)

// meeting is a level, counted from zero, and a seat.
type meeting struct {
	level int
	seat  seat
}

func (m meeting) index() int { return m.level*int(seats) + int(m.seat) }

// results is what one person took from one kind of meeting.
type results struct {
	meeting
	games stats.Games
	// doubtful counts the games that were left or had help, as happens mostly to those being lost.
	doubtful int64
}

// record holds all that the ratings need of one person.
type record struct {
	name string
	// results is in the order of the first game of each.
	results []results
}

func (r *record) at(m meeting) *results {
	i := slices.IndexFunc(r.results, func(r results) bool { return r.meeting == m })
	if i < 0 {
		i, r.results = len(r.results), append(r.results, results{meeting: m})
	}
	return &r.results[i]
}

func (r *record) total() (total stats.Games) {
	for _, results := range r.results {
		addGames(&total, results.games)
	}
	return total
}

func addGames(to *stats.Games, games stats.Games) {
	for i, n := range games {
		to[i] += n
	}
}

// siteLog counts the games between people and a ladder, and those that it cannot use.
type siteLog struct {
	levels Levels
	// overrules says that the levels are the records', though the user named others.
	overrules bool
	menu      menu
	computers *Computers
	people    map[string]*record
	// offLadder counts games by the level or bot that the ladder lacks.
	offLadder map[string]int64
	// others counts games by the ratings of another ladder that they state.
	others map[string]int64
	// wins has a hash of each game that a person won on the board.
	wins map[uint64]bool

	unfinished, helped, setUp, forfeited, unclear int64
	counted, repeatedWins                         int64
	// guessed counts the games that give their level only as a number, and namedOurs
	// those of them whose bot is named like "level:3".
	guessed, namedOurs int64
}

func newSiteLog(levels Levels) *siteLog {
	return &siteLog{
		levels: levels, menu: newMenu(levels),
		people: map[string]*record{}, offLadder: map[string]int64{}, others: map[string]int64{}, wins: map[uint64]bool{},
	}
}

func (l *siteLog) read(ctx context.Context, set datasets.Set, report progress.Func) (err error) {
	// Our own runs list their bots, and apart from serve they have no people.
	set = slices.DeleteFunc(slices.Clone(set), func(d *datasets.Dataset) bool { return len(d.Settings.Bots) > 0 && d.Settings.Kind != "serve" })
	if l.computers, err = FindComputers(ctx, set); err != nil {
		return err
	}
	done, total := int64(0), int64(set.Len())
	for g, err := range set.Games() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		l.add(g)
		done++
		report.Report("finding people's games", done, total)
	}
	return nil
}

func (l *siteLog) add(g *datasets.Game) {
	computer, ok := l.computers.Side(g)
	if !ok {
		if firstTag(g, l.computers.levelTags) != "" && !l.computers.isBot(g.Black) {
			l.unclear++
		}
		return
	}
	level, guessed := l.levelOf(g, computer)
	if level == 0 {
		if elos := g.Tags.Get(sitelog.LadderElos); elos != "" && elos != l.menu.elos {
			l.others[elos]++
		} else {
			l.offLadder[l.computers.level(g, computer)]++
		}
		return
	}
	l.menu.note(g, level, g.Player(computer))
	if guessed {
		l.guessed++
		if namedLikeOurs(g.Player(computer)) {
			l.namedOurs++
		}
	}
	m := meeting{level: level - 1, seat: asBlack}
	if g.OpeningPlies > 0 {
		m.seat = afterOpening
	} else if computer == game.Black {
		m.seat = asWhite
	}
	switch person := computer.Opponent(); {
	case g.Start != g.Start.Rules().Start():
		l.setUp++
	case g.Forfeited() && g.Result.Score(person) == 1:
		l.forfeited++
	default:
		l.count(g, person, m)
	}
}

// levelOf returns the computer's level, or zero if it is not on the ladder. The level is guessed
// if only a number leads to it, which could be of any ladder.
func (l *siteLog) levelOf(g *datasets.Game, computer game.Side) (level int, guessed bool) {
	hash, elos := g.Tags.Get(sitelog.BotHash), g.Tags.Get(sitelog.LadderElos)
	if elos == l.menu.elos {
		return l.numbered(g.Tags.Get(sitelog.LadderLevel)), false
	}
	level = l.numbered(l.computers.level(g, computer))
	switch {
	case hash == "" && namedLikeOurs(g.Player(computer)):
		if l.levels.Assumed && !l.levels.Shipped {
			return 0, false
		}
		return level, !l.levels.Shipped
	case hash == "":
		return level, true
	case l.levels.Find(hash) > 0:
		return l.levels.Find(hash), false
	case elos == "" && !l.levels.Assumed && l.levels.Hashes[level] == "" && !namedLikeOurs(g.Player(computer)):
		return level, true // the named ladder cannot tell its bots by their hashes
	}
	return 0, false
}

func namedLikeOurs(name string) bool { return strings.HasPrefix(name, "level:") }

// numbered returns the level with a number, or zero.
func (l *siteLog) numbered(text string) int {
	number, _ := strconv.ParseFloat(text, 64) // a data frame may write 3.0
	if number != math.Trunc(number) || number < 1 || number > float64(len(l.levels.Elos)) {
		return 0
	}
	return int(number)
}

// mostPlayedOther returns the other ladder that most games state, and their number.
func (l *siteLog) mostPlayedOther() (levels Levels, games int64) {
	for _, elos := range slices.Sorted(maps.Keys(l.others)) {
		if stated, ok := statedLevels(elos); ok && l.others[elos] > games {
			levels, games = stated, l.others[elos]
		}
	}
	return levels, games
}

func (l *siteLog) count(g *datasets.Game, person game.Side, m meeting) {
	name := l.computers.Person(g, person)
	if l.people[name] == nil {
		l.people[name] = &record{name: name}
	}
	results := l.people[name].at(m)
	if g.Result == game.Unfinished {
		results.doubtful++
		l.unfinished++
		return
	}
	if slices.ContainsFunc(sitelog.HelpTags, func(tag string) bool { return used(g.Tags.Get(tag)) }) {
		results.doubtful++
		l.helped++
		return
	}
	score := g.Result.Score(person)
	results.games[int(2*score)]++
	l.counted++
	if score == 1 && g.Ending != datasets.Resignation {
		hash := fnv.New64a()
		fmt.Fprint(hash, name, m.level, g.Moves)
		if l.wins[hash.Sum64()] {
			l.repeatedWins++
		}
		l.wins[hash.Sum64()] = true
	}
}

func used(count string) bool {
	n, _ := strconv.ParseFloat(count, 64)
	return n > 0 || count == "true" || strings.EqualFold(count, "yes")
}

// records returns the people who finished a game, by name.
func (l *siteLog) records() (records []*record) {
	for _, name := range slices.Sorted(maps.Keys(l.people)) {
		if r := l.people[name]; r.total().Total() > 0 {
			records = append(records, r)
		}
	}
	return records
}

// leftOut says which games are not counted.
func (l *siteLog) leftOut() (lines []string) {
	note := func(n int64, which string) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf("Not counted in people's ratings: %s %s.", format.Plural(n, "game"), which))
		}
	}
	var off, other int64
	for _, games := range l.others {
		other += games
	}
	var names []string
	for _, level := range slices.Sorted(maps.Keys(l.offLadder)) {
		off += l.offLadder[level]
		if len(names) < 5 {
			names = append(names, fmt.Sprintf("%.30q", level))
		}
	}
	note(off, fmt.Sprintf("against a computer that is none of the ladder's levels 1 to %d, such as %s; if it is a level of another, name that with --ladder",
		len(l.levels.Elos), strings.Join(names, ", ")))
	note(other, "against the levels of another ladder, whose ratings are on another scale; name it with --ladder to rate those")
	note(l.unclear, "with a level, but nothing that says which side the computer held; add a column \"computer\" with black or white")
	note(l.setUp, "from a position that was set up")
	note(l.forfeited, "that the computer forfeited")
	note(l.helped, "with hints or take-backs")
	note(l.unfinished, "left unfinished")
	return lines
}

// doubts says what may make the counted games misleading.
func (l *siteLog) doubts() (lines []string) {
	if l.counted < enoughGames {
		lines = append(lines, fmt.Sprintf("With only %s, the ratings and the levels that suit people are little more than guesses.", format.Plural(l.counted, "game")))
	}
	if l.overrules {
		lines = append(lines, "Nobody played the ladder that you named, so people are rated on the one that the records state.")
	}
	if l.guessed > 0 && (l.levels.Assumed || l.levels.Shipped) {
		taken := "those that the other records state"
		if l.levels.Shipped {
			taken = "level:1 to level:10"
		}
		lines = append(lines, fmt.Sprintf("In %s the log does not say which ladder was played, so its levels are taken for %s. "+
			"If they were others, these ratings are wrong: name yours with --ladder.", format.Plural(l.guessed, "game"), taken))
	}
	if l.namedOurs > 0 {
		lines = append(lines, fmt.Sprintf("In %s the computer is named like level:3, as the built-in levels are, but it is rated as a level of the ladder that you named.",
			format.Plural(l.namedOurs, "game")))
	}
	if l.repeatedWins > 0 {
		lines = append(lines, fmt.Sprintf("Repeated move for move: %s that the same person had won before. A memorised line, or a log imported twice, "+
			"makes a rating too sure.", format.Plural(l.repeatedWins, "game")))
	}
	for _, r := range l.records() {
		if sitelog.Unnamed(r.name) {
			lines = append(lines, fmt.Sprintf("%q may stand for everyone who gave no name, and is rated as one person.", r.name))
		}
	}
	return lines
}
