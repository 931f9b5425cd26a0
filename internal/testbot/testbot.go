// Package testbot is an ordinary alpha-beta engine with a hash table, in which tests
// switch on bugs and harmless habits. Any test binary that imports it doubles as that engine.
package testbot

import (
	"context"
	"fmt"
	"os"

	"alquerque/game"
	"alquerque/selfplay/bot"
)

// The bugs, which are values of the key "bug". Join several with "+".
const (
	KeyWithoutQuiet  = "key-without-quiet"
	TableWithoutPly  = "table-without-ply"
	DistanceTooLong  = "distance-too-long"
	DistanceTooShort = "distance-too-short"
	SlowWins         = "slow-wins"
	TableSurvives    = "table-survives"
	Unseeded         = "unseeded"
	OneColour        = "one-colour"
	SlowLoop         = "slow-loop"
	Blunders         = "blunders"
	OptionalCaptures = "optional-captures"
	RareCrash        = "rare-crash"
	// LateChange is no bug, but a change that shows only in endgames near the quiet limit.
	LateChange = "late-change"
)

var definition = bot.Definition{
	Name: "ordinary", Version: "1", NewPlayer: newEngine,
	Keys: []bot.Key{
		{Name: "bug", Type: bot.Text, Default: "none"},
		{Name: "nodes", Type: bot.Integer, Min: 1, Max: 1e9, Default: "2000"},
		{Name: "mate", Type: bot.Text, Default: "plies", Choices: []string{"plies", "moves", "cp", "flat", "silent"}, Help: "how it gives a win's distance, or that it gives no scores"},
		{Name: "prune", Type: bot.Integer, Min: 0, Max: 1000, Default: "0", Help: "unless zero, the margin of unsound pruning"},
		{Name: "seeded", Type: bot.Switch, Default: "false", Help: "order the first moves by the game's seed"},
		{Name: "order", Type: bot.Integer, Min: 0, Max: 1e6, Default: "0", Help: "which of equal moves comes first"},
		{Name: "advance", Type: bot.Integer, Min: -50, Max: 50, Default: "-4", Help: "the worth of a rank gained"},
		{Name: "hash", Type: bot.Integer, Min: 4, Max: 24, Default: "12", Help: "the bits of a slot's number"},
	},
}

// Spec returns the engine with settings such as "bug=slow-wins,nodes=500", in this process.
func Spec(settings string) bot.Spec {
	text := definition.Name
	if settings != "" {
		text += ":" + settings
	}
	kind, err := bot.Define(definition)
	return must(bot.ParseWith(text, must(kind, err)))
}

const marker = "-test-bot"

// Program is like [Spec], but the engine is another process, which is told its nodes.
func Program(settings string, nodes int) bot.Spec {
	self, err := os.Executable()
	return must(bot.Parse(fmt.Sprintf(`ugi:cmd="%s",arg="%s",arg="%s",nodes=%d`, must(self, err), marker, settings, nodes)))
}

func init() {
	if len(os.Args) > 2 && os.Args[1] == marker {
		must(0, Spec(os.Args[2]).ServeUGI(context.Background(), os.Stdin, os.Stdout, game.Rules{}, 0))
		os.Exit(0)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
