package people

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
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
	games      stats.Games
	unfinished int64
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
	levels    Levels
	computers *Computers
	people    map[string]*record
	// offLadder counts games by the level or bot that the ladder lacks.
	offLadder map[string]int64
	// wins has a hash of each game that a person won on the board.
	wins map[uint64]bool

	unfinished, setUp, forfeited, unclear int64
	// These are among the games counted. namedOurs have a bot named like "level:3".
	counted, helped, repeatedWins, namedOurs int64
}

func newSiteLog(levels Levels) *siteLog {
	return &siteLog{levels: levels, people: map[string]*record{}, offLadder: map[string]int64{}, wins: map[uint64]bool{}}
}

func (l *siteLog) read(ctx context.Context, set datasets.Set, report progress.Func) (err error) {
	// Our own runs list their bots, and have no people.
	set = slices.DeleteFunc(slices.Clone(set), func(d *datasets.Dataset) bool { return len(d.Settings.Bots) > 0 })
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
	level := l.computers.level(g, computer)
	number, _ := strconv.ParseFloat(level, 64) // a data frame may write 3.0
	m := meeting{level: int(number) - 1, seat: asBlack}
	if g.OpeningPlies > 0 {
		m.seat = afterOpening
	} else if computer == game.Black {
		m.seat = asWhite
	}
	switch person := computer.Opponent(); {
	case float64(m.level+1) != number || m.level < 0 || m.level >= len(l.levels.Elos):
		l.offLadder[level]++
	case g.Start != g.Start.Rules().Start():
		l.setUp++
	case g.Forfeited() && g.Result.Score(person) == 1:
		l.forfeited++
	default:
		l.count(g, person, m)
	}
}

func (l *siteLog) count(g *datasets.Game, person game.Side, m meeting) {
	name := l.computers.Person(g, person)
	if l.people[name] == nil {
		l.people[name] = &record{name: name}
	}
	results := l.people[name].at(m)
	if g.Result == game.Unfinished {
		results.unfinished++
		l.unfinished++
		return
	}
	score := g.Result.Score(person)
	results.games[int(2*score)]++
	l.counted++
	if slices.ContainsFunc(sitelog.HelpTags, func(tag string) bool { return used(g.Tags.Get(tag)) }) {
		l.helped++
	}
	if strings.HasPrefix(g.Player(person.Opponent()), "level:") {
		l.namedOurs++
	}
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
	var off int64
	var names []string
	for _, level := range slices.Sorted(maps.Keys(l.offLadder)) {
		off += l.offLadder[level]
		if len(names) < 5 {
			names = append(names, fmt.Sprintf("%.30q", level))
		}
	}
	note(off, fmt.Sprintf("against a computer that is none of the ladder's levels 1 to %d, such as %s", len(l.levels.Elos), strings.Join(names, ", ")))
	note(l.unclear, "with a level, but nothing that says which side the computer held; add a column \"computer\" with black or white")
	note(l.setUp, "from a position that was set up")
	note(l.forfeited, "that the computer forfeited")
	note(l.unfinished, "left unfinished")
	return lines
}

// doubts says what may make the counted games misleading.
func (l *siteLog) doubts() (lines []string) {
	if l.counted < enoughGames {
		lines = append(lines, fmt.Sprintf("With only %s, the ratings and the levels that suit people are little more than guesses.", format.Plural(l.counted, "game")))
	}
	if l.levels.Assumed && l.namedOurs < l.counted {
		lines = append(lines, "The log does not say which ladder was played, so its levels are taken for level:1 to level:10. "+
			"If they were your own, these ratings are wrong: name yours with --ladder.")
	}
	if !l.levels.Shipped && l.namedOurs > 0 {
		lines = append(lines, fmt.Sprintf("In %s the computer is named like level:3, as the built-in levels are, but it is rated as a level of the ladder that you named.",
			format.Plural(l.namedOurs, "game")))
	}
	if l.helped > 0 {
		lines = append(lines, fmt.Sprintf("People used hints or take-backs in %d of the %s counted, so the ratings include that help.",
			l.helped, format.Plural(l.counted, "game")))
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
