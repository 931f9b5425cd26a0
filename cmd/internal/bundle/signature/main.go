// Command signature prints the signature of the source that it is built from, so
// that bundle can tell whether a clone matches the running program.
package main

import (
	"fmt"

	"alquerque/cmd/internal/bundle"
)

func main() { fmt.Println(bundle.Signature()) }
