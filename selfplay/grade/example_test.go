package grade_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/selfplay/grade"
)

const pdn = `[Black "careless"]
[White "careful"]
[FEN "2w2/1w3/5/1b1b1/2b2 b 36"]

1. c1-b1 b4-c3 2. b2xd4 c5xe3xc1xa1
`

func Example() {
	home, err := os.MkdirTemp("", "grade")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	dir := filepath.Join(home, "games")
	games := gamefile.Read("game.pdn", strings.NewReader(pdn), gamefile.ReadOptions{})
	if err := datasets.Create(dir, datasets.Settings{Kind: "import"}, games); err != nil {
		log.Fatal(err)
	}
	set, err := datasets.OpenAll(dir)
	if err != nil {
		log.Fatal(err)
	}

	// Whole games need tables and limits too, in Options.Oracle.
	result, err := grade.Datasets(context.Background(), set, grade.Options{Worst: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, bot := range result.Bots {
		fmt.Println(bot.Name, "mistakes:", bot.Mistakes)
		for _, m := range bot.Worst {
			fmt.Printf("%v turned a %v into a %v; right: %v\n", m.Played, m.Before, m.After, m.Right)
		}
	}
	// Output:
	// careful mistakes: 0
	// careless mistakes: 1
	// c1-b1 turned a win into a loss; right: [b2-b3 d2-d3 b2-c3 d2-e3 b2-a3 d2-c3 d2-e2 b2-a2]
}
