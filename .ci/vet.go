// Command vet makes the checks of "go vet" from source. For another platform, "go vet" would first
// compile every dependency, which takes minutes.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }
