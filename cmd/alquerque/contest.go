package main

import (
	"os"
	"path/filepath"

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

const reportFolder = "report"

// checkPage has check look at the report folder of out, if there is an out, before any game is played.
func checkPage(out string, check func(dir string) error) error {
	if info, err := os.Stat(out); err != nil || !info.IsDir() {
		return nil // the run makes the folder, or says what is wrong with it
	}
	return check(filepath.Join(out, reportFolder))
}

// writePage has write fill the report folder of out, if there is an out, and says so.
func writePage(out string, write func(dir string) error) error {
	if out == "" {
		return nil
	}
	dir := filepath.Join(out, reportFolder)
	if err := write(dir); err != nil {
		return err
	}
	notef("report: %s", filepath.Join(dir, "index.html"))
	return nil
}
