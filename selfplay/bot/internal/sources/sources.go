// Package sources finds the files that an engine may load: those that its code names,
// and all others beside or below its script.
package sources

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxFiles ends the walk of a folder. It goes level by level, so the nearest files count.
const maxFiles = 5000

// Program is what an engine's command says of its files. All paths are absolute.
type Program struct {
	// Dir is the working folder.
	Dir string
	// Named are the files that the command names, without any interpreter.
	Named []string
	// Words are an interpreter's arguments, which may name a module.
	Words []string
	// Ignored reports whether a path is known not to matter.
	Ignored func(path string) bool
}

// Files are what a program may load, apart from its named files.
type Files struct {
	// Mentioned are those that its named files lead to. No reading of code finds them
	// all, so Nearby holds the rest of its Folders.
	Mentioned, Nearby []string
	// Folders hold its code. The first is that of its script.
	Folders []string
}

// Find returns the files of p.
func Find(p Program) Files {
	f := finder{Program: p, patterns: newPatterns(), taken: map[string]bool{}}
	for _, path := range p.Named {
		f.taken[path] = true
	}
	for _, path := range p.Named {
		f.follow(path)
	}
	if len(f.Folders) == 0 && len(p.Words) > 0 { // as in "python -m bots.mine" and "cargo run"
		for _, word := range p.Words {
			f.resolve(strings.ReplaceAll(word, ".", "/"), []string{p.Dir}, ".py", ".class")
		}
		f.Folders, f.scripted = append([]string{p.Dir}, f.Folders...), true
	}
	for _, dir := range f.Folders {
		for _, path := range f.walk(dir) {
			if !f.taken[path] && !isDocument(path) && (f.scripted || !isPartOfABuild(path)) {
				f.Nearby, f.taken[path] = append(f.Nearby, path), true
			}
		}
	}
	return f.Files
}

type finder struct {
	Program
	Files
	patterns
	taken map[string]bool
	// scripted says that the program runs from its sources.
	scripted bool
}

// take counts a file that the program mentions, and reports whether there is one.
func (f *finder) take(path string) bool {
	if f.taken[path] || len(f.Mentioned) >= maxFiles || !f.counts(path) {
		return f.taken[path]
	}
	f.Mentioned, f.taken[path] = append(f.Mentioned, path), true
	f.follow(path)
	return true
}

func (f *finder) counts(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !Incidental(path) && !f.isOutput(path, info) && !f.Ignored(path)
}

// follow takes what a file mentions.
func (f *finder) follow(path string) {
	content, kind := read(path)
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		path, _ = filepath.EvalSymlinks(path) // a script's modules lie beside its real self
		f.taken[path] = true
	}
	dir := filepath.Dir(path)
	isInstalled := kind == compiled && slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir)
	if kind == script && !f.scripted { // it may follow an interpreter that we do not know
		f.Folders, f.scripted = slices.Insert(f.Folders, 0, dir), true
	} else if (kind == script || kind == compiled && !isInstalled) && !slices.Contains(f.Folders, dir) {
		f.Folders = append(f.Folders, dir)
	}
	switch kind {
	case script, settings:
		f.followText(string(content), path, kind)
	case compiled:
		// A compiler may run a program's strings together, so they cannot be listed.
		candidates := f.walk(f.Dir)
		if !isInstalled && dir != f.Dir {
			candidates = append(candidates, f.walk(dir)...)
		}
		for _, near := range candidates {
			if slices.Contains(dataExtensions, filepath.Ext(near)) && !f.taken[near] && bytes.Contains(content, []byte(filepath.Base(near))) {
				f.take(near)
			}
		}
	}
}

// walk lists the files beside and below.
func (f *finder) walk(top string) (files []string) {
	for dirs, seen := []string{top}, 0; len(dirs) > 0 && seen < maxFiles; dirs = dirs[1:] {
		entries, _ := os.ReadDir(dirs[0]) // what cannot be read cannot be compared
		seen += len(entries)
		for _, entry := range entries {
			switch path := filepath.Join(dirs[0], entry.Name()); {
			case strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".env":
			case f.counts(path):
				files = append(files, path)
			case isFolder(path) && path != os.TempDir() && !Incidental(path) && !isInstalledOrBuilt(path) && !f.Ignored(path) && !leadsBack(path):
				dirs = append(dirs, path)
			}
		}
	}
	return files
}

// leadsBack reports whether dir is a link to a folder above itself.
func leadsBack(dir string) bool {
	target, err := filepath.EvalSymlinks(dir)
	parent, _ := filepath.EvalSymlinks(filepath.Dir(dir))
	return err != nil || Within(parent, target)
}

// Within reports whether path is one of the others, or lies below one.
func Within(path string, others ...string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		relative, err := filepath.Rel(other, path)
		return err == nil && filepath.IsLocal(relative)
	})
}
