package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/term"
)

// resultWriter is standard output. It moves the progress bar out of the way, and
// keeps the first error, which becomes the command's.
type resultWriter struct {
	isTerminal bool
	err        error
}

var stdout = &resultWriter{isTerminal: term.IsTerminal(int(os.Stdout.Fd()))}

func (w *resultWriter) Write(text []byte) (int, error) {
	if w.isTerminal {
		bar.erase()
	}
	n, err := os.Stdout.Write(text)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// printf writes part of a result.
func printf(format string, args ...any) { fmt.Fprintf(stdout, format, args...) }

// asJSON is the --json of whichever command runs.
var asJSON bool

// printJSON writes v to standard output as one line.
func printJSON[T any](v T) error {
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// notef writes a line to standard error.
func notef(format string, args ...any) {
	bar.erase()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

func noteAll(lines []string) {
	for _, line := range lines {
		notef("%s", line)
	}
}

// resumable returns err, after telling an interrupted user that nothing in dir, if
// there is one, is lost.
func resumable(ctx context.Context, dir string, err error) error {
	if ctx.Err() != nil && dir != "" {
		notef("The games so far are saved in %s. The same command resumes.", dir)
	}
	return err
}
