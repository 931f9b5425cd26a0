// Package sources finds the files that a program loads, by following the names in
// its text. Taking its whole folder would be simpler, but that also holds results,
// notes and other bots, and may be a home folder.
package sources

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A search ends at these sizes. It goes outwards from the script, so the nearest files count.
const (
	maxFiles   = 2000
	maxFolders = 500
)

// Program is what an engine's command says of its files. All paths are absolute.
type Program struct {
	// Dir is the working folder.
	Dir string
	// Named are the files that the command names, without any interpreter.
	Named []string
	// Words are the arguments and options, which may name a module or a class.
	Words []string
	// Ignored reports whether a path is known not to matter.
	Ignored func(path string) bool
}

// Find returns the files that p's named files lead to, without those themselves.
func Find(p Program) []string {
	f := finder{Program: p, mentions: newMentions(), listings: map[string][]fs.DirEntry{}, taken: map[string]bool{}, takenNames: map[string]bool{}}
	f.outer = []string{p.Dir}
	for _, word := range p.Words {
		f.readArgument(word)
	}
	for _, path := range p.Named {
		f.taken[path] = true
	}
	for _, path := range p.Named {
		f.follow(path)
	}
	if len(f.own) == 0 {
		f.own = []string{p.Dir}
	}
	f.spread()
	if len(f.taken) == 0 {
		f.takeProject()
	}
	return f.found
}

type finder struct {
	Program
	mentions
	// The program's own folders hold its code. An outer one is asked only for the names that
	// they lack, because the working folder may hold another version of the same bot.
	own, outer []string
	found      []string
	listings   map[string][]fs.DirEntry
	// taken holds paths, and takenNames their last elements.
	taken, takenNames map[string]bool
}

// spread searches until no file adds a name that leads to another.
func (f *finder) spread() {
	for before := -1; before < len(f.found)+len(f.own); {
		before = len(f.found) + len(f.own)
		for i := 0; i < len(f.own); i++ {
			f.search(f.own[i], true)
		}
		for i := 0; i < len(f.outer) && before == len(f.found)+len(f.own); i++ {
			f.search(f.outer[i], false)
		}
	}
}

func (f *finder) search(dir string, own bool) {
	for _, entry := range f.list(dir) {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case f.taken[path] || !own && f.takenNames[name]:
		case name == packageFolder:
			f.takePackages(path)
		case f.namesFolder(name) && isFolder(path):
			f.enter(path)
		case f.namesFile(name) || own && f.mayLoad(name):
			f.take(path)
		}
	}
}

func (f *finder) list(dir string) []fs.DirEntry {
	entries, listed := f.listings[dir]
	if !listed && len(f.listings) < maxFolders {
		entries, _ = os.ReadDir(dir) // what cannot be read cannot be compared
		f.listings[dir] = entries
	}
	return entries
}

// enter makes a folder that the program names one of its own.
func (f *finder) enter(dir string) {
	if slices.Contains(f.own, dir) || Incidental(dir) || f.Ignored(dir) {
		return
	}
	f.own, f.takenNames[filepath.Base(dir)] = append(f.own, dir), true
	for _, entry := range f.list(dir) {
		stem, _, _ := strings.Cut(entry.Name(), ".")
		if isSource(entry.Name()) && slices.Contains(entryPoints, stem) {
			f.take(filepath.Join(dir, entry.Name()))
		}
	}
	if f.listsFolders {
		f.walk(dir, f.take)
	}
}

func (f *finder) take(path string) {
	if f.add(path) {
		f.follow(path)
	}
}

// add counts a file without reading it, and reports whether it is new.
func (f *finder) add(path string) bool {
	info, err := os.Stat(path)
	// The shell has just emptied a file that the run's own output goes to.
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || f.taken[path] || len(f.found) >= maxFiles || Incidental(path) || f.Ignored(path) {
		return false
	}
	f.found, f.taken[path], f.takenNames[filepath.Base(path)] = append(f.found, path), true, true
	return true
}

// follow learns the names that a file mentions, and where to look for them.
func (f *finder) follow(path string) {
	content, kind := read(path)
	if real, err := filepath.EvalSymlinks(path); err == nil && isLink(path) {
		path, f.taken[real] = real, true // a script's modules lie beside its real self
	}
	dir := filepath.Dir(path)
	if kind != data && !slices.Contains(f.own, dir) {
		f.own = append(f.own, dir)
	}
	if kind == compiled {
		f.followCompiled(dir, content)
		return
	}
	for _, name := range f.readText(string(content), filepath.Ext(path), kind == script) {
		f.reach(dir, name, filepath.Ext(path))
	}
}

// reach follows a path that leaves the folder of the file that holds it.
func (f *finder) reach(dir, name, extension string) {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if !isFolder(path) {
		f.take(path)
		f.take(path + extension)
	} else if inside, err := filepath.Rel(path, dir); err != nil || !filepath.IsLocal(inside) && !filepath.IsAbs(name) {
		f.enter(path)
	} else if !slices.Contains(f.outer, path) {
		f.outer = append(f.outer, path)
	}
}

// followCompiled looks in a program for the names of the data near it. Its strings
// cannot be listed, because a compiler may run them together.
func (f *finder) followCompiled(dir string, program []byte) {
	byExtension := map[string][]string{}
	for _, top := range slices.Compact([]string{dir, f.Dir}) {
		for _, entry := range f.list(top) {
			paths := []string{filepath.Join(top, entry.Name())}
			if entry.IsDir() && !Incidental(paths[0]) {
				inner := paths[0]
				paths = nil
				for _, below := range f.list(inner) {
					paths = append(paths, filepath.Join(inner, below.Name()))
				}
			}
			for _, path := range paths {
				if extension := filepath.Ext(path); slices.Contains(dataExtensions, extension) {
					relative, _ := filepath.Rel(top, path)
					byExtension[extension] = append(byExtension[extension], relative)
				}
			}
		}
	}
	for _, extension := range slices.Sorted(maps.Keys(byExtension)) {
		for _, name := range namesIn(program, byExtension[extension], extension) {
			if !f.add(filepath.Join(dir, name)) && !f.taken[filepath.Join(dir, name)] {
				f.add(filepath.Join(f.Dir, name))
			}
		}
	}
}

// takePackages counts the installed packages that the program imports, but not what they import.
func (f *finder) takePackages(dir string) {
	for _, name := range slices.Sorted(maps.Keys(f.imports)) {
		if path := filepath.Join(dir, name); !f.taken[path] && isFolder(path) {
			f.taken[path] = true
			f.walk(path, func(path string) { f.add(path) })
		}
	}
}

// takeProject counts all the code of a command that names none, such as "cargo run".
func (f *finder) takeProject() {
	if !slices.ContainsFunc(f.list(f.Dir), func(entry fs.DirEntry) bool { return isProjectFile(entry.Name()) }) {
		return
	}
	f.walk(f.Dir, func(path string) {
		if isSource(path) || isProjectFile(filepath.Base(path)) {
			f.take(path)
		}
	})
	f.spread()
}

func (f *finder) walk(dir string, visit func(path string)) {
	for _, entry := range f.list(dir) {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case !entry.IsDir():
			visit(path)
		case !Incidental(path) && !slices.Contains(builtFolders, entry.Name()):
			f.walk(path, visit)
		}
	}
}
