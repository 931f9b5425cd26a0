package reports_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"alquerque/datasets"
	"alquerque/reports"
	"alquerque/selfplay"
)

func ExampleWrite() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	games := filepath.Join(dir, "games")
	if _, err := selfplay.Generate(ctx, games, selfplay.Options{Games: 4, Seed: 1}); err != nil {
		log.Fatal(err)
	}

	set, err := datasets.OpenAll(games)
	if err != nil {
		log.Fatal(err)
	}
	result, err := reports.Write(ctx, filepath.Join(dir, "report"), set, reports.Options{Title: "Four games"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filepath.Base(result.Page), "has", len(result.Findings), "findings")
	// Output: index.html has 0 findings
}
