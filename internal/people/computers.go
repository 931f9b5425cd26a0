package people

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/sitelog"
)

// Computers knows which side the computer held in the games of a site's log.
type Computers struct {
	// The tags are those that the log has, in its spelling.
	levelTags, computerSideTags, personSideTags, personNameTags []string
	bots                                                        map[string]bool
	// played counts the games that only their level marks, by level and player. An empty
	// level stands for all, and so does an empty player.
	played map[[2]string]int
}

// FindComputers prepares to tell computers from people. It reads the games if they have a level tag.
func FindComputers(ctx context.Context, set datasets.Set) (*Computers, error) {
	stored := set.TagNames()
	present := func(names []string) (found []string) {
		for _, name := range names {
			if at := slices.IndexFunc(stored, func(s string) bool { return datasets.TagKey(s) == datasets.TagKey(name) }); at >= 0 {
				found = append(found, stored[at])
			}
		}
		return found
	}
	c := &Computers{
		present(sitelog.LevelTags), present(sitelog.ComputerSideTags), present(sitelog.PersonSideTags), present(sitelog.PersonNameTags),
		map[string]bool{}, map[[2]string]int{},
	}
	for _, d := range set {
		for _, b := range d.Settings.Bots {
			c.bots[b.Name] = true
		}
	}
	if c.levelTags == nil {
		return c, nil
	}
	for g, err := range set.Games() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		level := firstTag(g, c.levelTags)
		if _, known := c.markedSide(g); known || level == "" {
			continue
		}
		for _, name := range []string{"", g.Black, g.White} {
			c.played[[2]string{level, name}]++
			c.played[[2]string{"", name}]++
		}
	}
	return c, nil
}

func firstTag(g *datasets.Game, names []string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, g.Tags.Get(name))
	}
	return value
}

// onlySide returns the side of which a test holds, if it is just one.
func onlySide(g *datasets.Game, test func(name string) bool) (game.Side, bool) {
	if test(g.Black) {
		return game.Black, !test(g.White)
	}
	return game.White, test(g.White)
}

func (c *Computers) isBot(name string) bool {
	return c.bots[name] || datasets.NamesComputer(name)
}

// markedSide trusts tags before names, because a visitor may type any name.
func (c *Computers) markedSide(g *datasets.Game) (game.Side, bool) {
	for _, tag := range c.computerSideTags {
		if side, ok := sitelog.Side(g.Tags.Get(tag)); ok {
			return side, true
		}
	}
	for _, tag := range c.personSideTags {
		if side, ok := sitelog.Side(g.Tags.Get(tag)); ok && firstTag(g, c.levelTags) != "" {
			return side.Opponent(), true
		}
	}
	return onlySide(g, c.isBot)
}

// Side returns the computer's side, if the game was between a person and a computer. A tag
// such as "computer" may say which, or a name such as "level:3", or else the name that
// all games of the level share.
func (c *Computers) Side(g *datasets.Game) (game.Side, bool) {
	level := firstTag(g, c.levelTags)
	if side, ok := c.markedSide(g); ok || level == "" || c.isBot(g.Black) {
		return side, ok
	}
	for _, among := range []string{level, ""} {
		inAll := func(name string) bool { return c.played[[2]string{among, name}] >= c.played[[2]string{among, ""}] }
		if side, ok := onlySide(g, inAll); ok {
			return side, true
		}
	}
	return game.Black, false
}

// level returns the level's number as the log writes it, or else what it calls the computer.
func (c *Computers) level(g *datasets.Game, computer game.Side) string {
	level := cmp.Or(firstTag(g, c.levelTags), g.Player(computer))
	return cmp.Or(datasets.LevelNamed(level), level)
}

// Person returns the name of the person on a side, which some logs have in a tag.
func (c *Computers) Person(g *datasets.Game, side game.Side) string {
	name := g.Player(side)
	for _, tag := range c.personNameTags {
		value := g.Tags.Get(tag)
		if _, isSide := sitelog.Side(value); value != "" && !isSide && sitelog.Unnamed(name) {
			return value
		}
	}
	return name
}

// PlayersBy returns a [selfplay.RateOptions] Player that rates the groups of a tag apart.
// A tag that gives the level divides the computer. Any other divides everyone else, so
// that the computer links the groups. With a value for each side, a group is one player.
func (c *Computers) PlayersBy(grouping *datasets.Grouping) func(g *datasets.Game, side game.Side, name string) string {
	byLevel := slices.ContainsFunc(c.levelTags, func(tag string) bool { return datasets.TagKey(tag) == datasets.TagKey(grouping.Tag) })
	return func(g *datasets.Game, side game.Side, name string) string {
		computer, known := c.Side(g)
		if known && side == computer {
			if level := firstTag(g, c.levelTags); level != "" && datasets.LevelNamed(name) == "" && level != name {
				return "level " + c.level(g, side)
			}
			return name
		}
		if known {
			name = c.Person(g, side)
		}
		switch group := grouping.Of(g, side); {
		case group == "" || known && byLevel:
			return name
		case grouping.BySide:
			return grouping.Tag + " " + group
		default:
			return fmt.Sprintf("%s (%s %s)", name, grouping.Tag, group)
		}
	}
}
