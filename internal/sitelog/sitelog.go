// Package sitelog knows the words in which sites log their visitors' games. The report on
// people reads these tags, and so anonymizing keeps them.
package sitelog

import (
	"slices"
	"strings"

	"alquerque/game"
)

// The tags in which logs give the level, who held which colour, the person's name, and
// the help that they had.
var (
	LevelTags        = []string{"level", "difficulty", "bot level", "ai level", "computer level", "engine level"}
	ComputerSideTags = sideTags("computer", "bot", "ai", "engine", "cpu")
	PersonSideTags   = append(sideTags("human", "player", "user"), "side", "color", "colour")
	PersonNameTags   = []string{"player", "user", "username", "visitor", "human", "player name", "player id", "user id", "name"}
	HelpTags         = []string{"hints", "takebacks"}
)

// The tags that a bundle adds, with which a record needs nothing beside it.
const (
	// GameID is the same in every record of one game.
	GameID = "game_uuid"
	// BotHash tells the computer by its settings and weights.
	BotHash = "bot_hash"
	// LadderLevel is the computer's place on the ladder whose ratings LadderElos lists, and
	// LadderOffers lists the places of all the site's bots. A bot of no known rating has none of them.
	LadderLevel, LadderElos, LadderOffers = "ladder_level", "ladder_elos", "ladder_offers"
)

func sideTags(owners ...string) (tags []string) {
	for _, owner := range owners {
		tags = append(tags, owner, owner+" side", owner+" color", owner+" colour")
	}
	return tags
}

// Side reads a colour or its first letter, in any case.
func Side(text string) (game.Side, bool) {
	switch strings.ToLower(text) {
	case "black", "b":
		return game.Black, true
	case "white", "w":
		return game.White, true
	}
	return game.Black, false
}

// Unnamed reports whether a name stands for anyone who gave none.
func Unnamed(name string) bool {
	return slices.Contains([]string{"black", "white", "human", "anonymous", "guest", "player", "visitor", "?"}, strings.ToLower(name))
}
