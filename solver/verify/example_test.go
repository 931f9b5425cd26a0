package verify_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"alquerque/solver"
	"alquerque/solver/verify"
)

func ExampleCertificate() {
	ctx := context.Background()
	// This certificate needs only small tables. Without TablesDir, the default set is used.
	dir, err := os.MkdirTemp("", "tables")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := solver.BuildTables(ctx, dir, solver.BuildOptions{Pieces: 4}); err != nil {
		log.Fatal(err)
	}

	result, err := verify.Certificate(ctx, "testdata/v1.proof", verify.Options{TablesDir: dir, CheckTables: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("valid:", result.Valid)
	fmt.Println(result.Claims[0].Position, "is a", result.Claims[0].Value)
	// Output:
	// valid: true
	// 2ww1/5/5/1b3/2bb1 w 34 is a draw
}
