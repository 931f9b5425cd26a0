package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"alquerque/internal/view"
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

// asJSON and asMarkdown are the --json and --markdown of whichever command runs.
var asJSON, asMarkdown bool

// show prints a result in the form that the flags ask for, and then its warnings.
func show(v view.View) (err error) {
	switch {
	case asJSON:
		err = v.WriteJSON(stdout)
	case asMarkdown:
		_, err = io.WriteString(stdout, v.Markdown())
	default:
		_, err = io.WriteString(stdout, v.Text())
	}
	warn(v.Warnings...)
	return err
}

// confirm says what a command wrote, if that is its whole result and it has no --json.
func confirm(layout string, args ...any) error {
	return show(view.Of(nil, view.Textf(layout, args...)))
}

// pageFolder is where a command writes its page, or empty if it writes none.
type pageFolder string

// reportIn returns the page folder of a job that keeps its games in out, if there is an out.
func reportIn(out string) pageFolder {
	if out == "" {
		return ""
	}
	return pageFolder(filepath.Join(out, "report"))
}

// check refuses, before long work, a folder that publish would refuse.
func (dir pageFolder) check(kind view.Kind) error {
	if parent, err := os.Stat(filepath.Dir(string(dir))); dir == "" || err == nil && !parent.IsDir() {
		return nil // the job says what is wrong with its own folder
	}
	return view.CheckFolder(string(dir), kind)
}

// publish writes a result's page and shows it. Neither is lost if the other fails.
func (dir pageFolder) publish(v view.View) error {
	if dir == "" {
		return show(v)
	}
	// The page goes first, because a closed pipe ends the program.
	if err := cmp.Or(v.WriteFolder(string(dir)), show(v)); err != nil {
		return err
	}
	notef("report: %s", dir.index())
	return nil
}

func (dir pageFolder) index() string { return filepath.Join(string(dir), view.IndexFile) }

var warned = map[string]bool{}

// warn notes each warning once, so a command may give one early that its result repeats.
func warn(warnings ...string) {
	for _, warning := range warnings {
		if !warned[warning] {
			notef("%s", warning)
		}
		warned[warning] = true
	}
}

// notef writes a line to standard error.
func notef(format string, args ...any) {
	bar.erase()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

// resumable returns err, after telling an interrupted user that nothing in dir, if
// there is one, is lost.
func resumable(ctx context.Context, dir string, err error) error {
	if ctx.Err() != nil && dir != "" {
		notef("The games so far are saved in %s. The same command resumes.", dir)
	}
	return err
}
