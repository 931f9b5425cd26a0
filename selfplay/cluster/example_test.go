package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"alquerque/datasets"
	"alquerque/selfplay"
	"alquerque/selfplay/cluster"
	"alquerque/selfplay/openings"
)

// The server, the worker and the runner are usually on different machines.
func Example() {
	var services sync.WaitGroup
	defer services.Wait()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	check := func(err error) {
		if err != nil && !errors.Is(err, context.Canceled) {
			log.Fatal(err)
		}
	}

	urls := make(chan string, 1)
	services.Go(func() {
		check(cluster.Serve(ctx, cluster.ServeOptions{Listen: "127.0.0.1:0", Ready: func(url string) { urls <- url }}))
	})
	server := cluster.Access{URL: <-urls}
	services.Go(func() { check(cluster.Work(ctx, cluster.WorkOptions{Server: server})) })

	runner, err := cluster.Connect(ctx, cluster.ConnectOptions{Server: server})
	check(err)
	defer runner.Close()
	book, err := openings.Generate(openings.Options{Kind: openings.Varied, Pool: openings.Training})
	check(err)
	setup := selfplay.Setup{Bots: selfplay.DefaultBots()}
	check(runner.Play(ctx, setup, selfplay.Pairs(book.Endless(), 0, 4), func(g *datasets.Game) error {
		fmt.Println("game", g.ID, "of pair", g.Pair)
		return nil
	}))
	// Output:
	// game 0 of pair 0
	// game 1 of pair 0
	// game 2 of pair 1
	// game 3 of pair 1
}
