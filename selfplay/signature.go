package selfplay

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	"alquerque/datasets"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// signatureBots cover both searches, without endgame tables. They meet in twos.
var signatureBots = [][2]string{
	{"alphabeta:nodes=3000", "mcts:iterations=100"},
	{"alphabeta:depth=4,exact=true,weights=plain", "mcts:iterations=200,leaf=playout"},
	{"alphabeta:nodes=300,noise=0.5,random=0.1", "random"},
}

// Signature is a hash of the moves, scores and node counts of a few games among
// the built-in bots, and of the levels' settings. It does not depend on speed,
// the machine or the program's version, and it misses a change of play that those
// games do not reach. The first call takes some tens of milliseconds.
func Signature() string { return signature() }

var signature = sync.OnceValue(func() string {
	const gamesEach = 2
	hash := sha256.New()
	book := must(openings.Generate(openings.Options{Kind: openings.Varied, Pool: openings.Training}))
	for _, texts := range signatureBots {
		setup := Setup{Bots: []bot.Spec{must(bot.Parse(texts[0])), must(bot.Parse(texts[1]))}}
		must(0, Local{Workers: 1}.Play(context.Background(), setup, Pairs(book.All(), 0, gamesEach), func(g *datasets.Game) error {
			for ply, search := range g.Searches {
				fmt.Fprintln(hash, g.Moves[ply], search.Score, search.Nodes)
			}
			return nil
		}))
	}
	for _, level := range bot.Levels() {
		fmt.Fprintln(hash, level.Resolved())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
})

// must is for calls whose arguments are constants, which the tests run.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
