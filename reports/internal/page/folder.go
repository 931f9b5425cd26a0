package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"alquerque/internal/atomicfile"
	"alquerque/reports/internal/chart"
)

// The files of a report's folder.
const (
	IndexFile   = "index.html"
	NumbersFile = "report.json"
	plotFolder  = "plots"
)

// Header opens the numbers of a page.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// HeaderOf returns the header for a kind of page whose numbers are in their first version.
func HeaderOf(kind string) Header { return Header{"alquerque-" + kind, 1} }

var (
	kindMark = regexp.MustCompile(`<meta name="generator" content="alquerque ([^"]*)">`)
	plotMark = regexp.MustCompile(`<a href="plots/([a-z0-9-]+)\.png"`)
)

// Write makes dir hold the page as index.html, numbers as report.json, and each
// figure in plots/ as PNG and SVG. Every file is replaced atomically. It refuses
// what [CheckFolder] refuses, and removes only the plots of the page it replaces.
func Write[T any](dir string, p Page, numbers T) error {
	stale, err := earlierPlots(dir, p.Kind)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(numbers, "", "  ")
	if err != nil {
		return fmt.Errorf("writing %s: %w", filepath.Join(dir, NumbersFile), err)
	}
	r := &renderer{linked: true}
	html, err := p.html(r)
	if err != nil {
		return err
	}
	// The page goes first, because it marks the folder as a report.
	if err := atomicfile.Write(filepath.Join(dir, IndexFile), html); err != nil {
		return err
	}
	var writers errgroup.Group
	writers.SetLimit(min(4, runtime.GOMAXPROCS(0)))
	writers.Go(func() error { return atomicfile.Write(filepath.Join(dir, NumbersFile), append(data, '\n')) })
	for _, plot := range r.plots {
		stale = slices.DeleteFunc(stale, func(name string) bool { return name == plot.Name })
		writers.Go(func() error { return plot.write(filepath.Join(dir, plotFolder, plot.Name)) })
	}
	for _, name := range stale {
		os.Remove(filepath.Join(dir, plotFolder, name+".png"))
		os.Remove(filepath.Join(dir, plotFolder, name+".svg"))
	}
	return writers.Wait()
}

func (p plotFile) write(stem string) error {
	png, err := chart.PNG(p.picture)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(stem+".png", png); err != nil {
		return err
	}
	return atomicfile.Write(stem+".svg", p.svg)
}

// CheckFolder reports an error unless dir is missing, empty, or holds a page of
// this kind. Call it before long work, to fail early.
func CheckFolder(dir, kind string) error {
	_, err := earlierPlots(dir, kind)
	return err
}

func earlierPlots(dir, kind string) (names []string, err error) {
	if dir == "" {
		return nil, errors.New("the report's folder has no name")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and a report needs a folder", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	visible := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if visible < 0 {
		return nil, nil
	}
	html, _ := os.ReadFile(filepath.Join(dir, IndexFile))
	switch found, ok := KindOf(html); {
	case !ok:
		return nil, fmt.Errorf("%s holds other files (such as %s) and is not a report: choose a new or empty folder", dir, entries[visible].Name())
	case found != kind:
		return nil, fmt.Errorf("%s holds a page of another kind (%s, not %s): choose a new or empty folder", dir, found, kind)
	}
	for _, mark := range plotMark.FindAllSubmatch(html, -1) {
		names = append(names, string(mark[1]))
	}
	return names, nil
}

// KindOf returns the kind of a page, if this package made it.
func KindOf(html []byte) (kind string, ok bool) {
	head, _, _ := bytes.Cut(html, []byte("<style>"))
	if mark := kindMark.FindSubmatch(head); mark != nil {
		return string(mark[1]), true
	}
	return "", false
}
