package view

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"alquerque/internal/atomicfile"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/outdir"
	"alquerque/internal/parallel"
)

// The files of a report's folder.
const (
	IndexFile   = "index.html"
	NumbersFile = "report.json"
	summaryFile = "summary.md"
	plotFolder  = "plots"
)

// Header opens the numbers of a page.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// HeaderOf returns the header for a kind of page whose numbers are in their first version.
func HeaderOf(kind Kind) Header { return Header{"alquerque-" + string(kind), 1} }

// WriteFolder makes dir hold the page as index.html, the data as report.json, each figure
// in plots/ as PNG and SVG and, if there is a headline, the Markdown as summary.md. Every file is
// replaced atomically. It refuses what [CheckFolder] refuses, and removes only the plots of the page it replaces.
func (v View) WriteFolder(dir string) error {
	stale, err := earlierPlots(dir, v.Kind)
	if err != nil {
		return err
	}
	data, err := v.numbers()
	if err != nil {
		return fmt.Errorf("writing %s: %w", filepath.Join(dir, NumbersFile), err)
	}
	r := &renderer{linked: true}
	html, err := v.html(r)
	if err != nil {
		return err
	}
	// The page goes first, because it marks the folder as a report.
	if err := atomicfile.Write(filepath.Join(dir, IndexFile), html); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(dir, NumbersFile), append(data, '\n')); err != nil {
		return err
	}
	if v.Headline != "" {
		if err := atomicfile.Write(filepath.Join(dir, summaryFile), []byte(v.Markdown())); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if !r.hasPlot(name) {
			atomicfile.Remove(filepath.Join(dir, plotFolder, name+".png"))
			atomicfile.Remove(filepath.Join(dir, plotFolder, name+".svg"))
		}
	}
	const mostWorkers = 4 // each holds a whole picture in memory
	failures := make([]error, len(r.plots))
	parallel.Each(min(mostWorkers, parallel.Workers(0)), len(r.plots), func(i int) {
		failures[i] = r.plots[i].write(filepath.Join(dir, plotFolder, r.plots[i].Name))
	})
	return cmp.Or(failures...)
}

// numbers returns report.json: the keys of the header, and then those of the data.
func (v View) numbers() ([]byte, error) {
	data, err := json.Marshal(v.Data)
	if err != nil {
		return nil, err
	}
	if !v.Versioned {
		header, _ := json.Marshal(HeaderOf(v.Kind))
		data = slices.Concat(header[:len(header)-1], []byte(","), data[1:])
	}
	return json.MarshalIndent(json.RawMessage(data), "", "  ")
}

func (p plotFile) write(stem string) error {
	png, err := chart.PNG(p.picture)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(stem+".png", png); err != nil {
		return err
	}
	return atomicfile.Write(stem+".svg", chart.SVG(p.picture))
}

// CheckFolder reports an error unless dir is missing, empty, or holds a page of
// this kind. Call it before long work, to fail early.
func CheckFolder(dir string, kind Kind) error {
	_, err := earlierPlots(dir, kind)
	return err
}

func earlierPlots(dir string, kind Kind) (names []string, err error) {
	if err := (outdir.Kind{Name: "a report", Marker: IndexFile}).Check(dir); err != nil {
		return nil, err
	}
	html, err := os.ReadFile(filepath.Join(dir, IndexFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	found, names := readIndex(html)
	switch {
	case err != nil:
		return nil, err
	case found == "":
		return nil, fmt.Errorf("%s holds an %s that is not a report: choose a new or empty folder", dir, IndexFile)
	case found != kind:
		return nil, fmt.Errorf("%s holds a page of another kind (%s, not %s): choose a new or empty folder", dir, found, kind)
	}
	return names, nil
}

// readIndex returns the kind of a page and the names of its plots. The kind is
// empty unless this package made the page.
func readIndex(html []byte) (kind Kind, plots []string) {
	// With these settings, the XML decoder reads HTML. It allows no control characters.
	decoder := xml.NewDecoder(strings.NewReader(format.Printable(string(html))))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return kind, plots
		}
		tag, _ := token.(xml.StartElement)
		attributes := map[string]string{}
		for _, a := range tag.Attr {
			attributes[a.Name.Local] = a.Value
		}
		if name, ours := strings.CutPrefix(attributes["content"], "alquerque "); ours && attributes["name"] == "generator" {
			kind = Kind(name)
		}
		if folder, file := path.Split(attributes["href"]); folder == plotFolder+"/" && path.Ext(file) == ".png" {
			if name := strings.TrimSuffix(file, ".png"); name == format.Anchor(name) {
				plots = append(plots, name)
			}
		}
	}
}
