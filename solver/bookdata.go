//go:build !nobook

package solver

import _ "embed"

//go:embed opening.book
var bookFile []byte
