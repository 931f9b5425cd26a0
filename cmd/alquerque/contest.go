package main

import (
	"alquerque/datasets"
	"alquerque/internal/format"
)

// noteStored says which of the games counted were read from out, and whether it holds more.
func noteStored(out string, counted, stored int64) {
	switch {
	case stored == 0:
		return
	case stored == counted:
		notef("No game was played: this result was read from the %s stored in %s. To play again, use another folder.",
			format.Plural(stored, "game"), out)
	default:
		notef("Read %s from %s, and played %s more.", format.Plural(stored, "game"), out, format.Count(counted-stored))
	}
	if d, err := datasets.Open(out); err == nil && int64(d.Len()) > counted {
		notef("%s holds %d games. This result and its report cover %d; the rest are kept.", out, d.Len(), counted)
	}
}
