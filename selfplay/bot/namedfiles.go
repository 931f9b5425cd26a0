package bot

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"alquerque/selfplay/bot/internal/sources"
)

var (
	fileKey   = Key{Name: "file", Type: Text, repeats: true, Help: "a further file or folder that the engine reads, outside its own folder"}
	ignoreKey = Key{Name: "ignore", Type: Text, repeats: true, Help: "a file or folder whose changes do not change the engine's play, such as its output"}
)

// hashEngineFiles fingerprints the program and the arguments that are files, so
// that a run is not resumed with a rebuilt engine. Stored runs hold this hash, so
// what it covers must never change.
func hashEngineFiles(s Spec) string {
	if _, err := findProgram(s); err != nil {
		return ""
	}
	hash := sha256.New()
	for _, path := range engineFiles(s) {
		copyFile(hash, path)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func engineFiles(s Spec) (paths []string) {
	program, err := findProgram(s)
	if err != nil || !s.External() {
		return nil
	}
	ignored := s.paths(ignoreKey.Name)
	for _, path := range append([]string{inFolder(s.Value("dir"), program)}, s.paths("arg")...) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !isLog(path) && !sources.Within(path, ignored...) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isLog(path string) bool { return filepath.Ext(path) == ".log" }

func copyFile(w io.Writer, path string) {
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(w, file) // what cannot be read cannot be compared
		file.Close()
	}
}

// paths returns a key's values as absolute paths, read from the engine's working folder.
func (s Spec) paths(key string) (paths []string) {
	for _, name := range s.values(key) {
		paths = append(paths, filepath.Clean(inFolder(s.Value("dir"), name)))
	}
	return paths
}

// checkListedFiles refuses a misspelt file, which would guard nothing.
func checkListedFiles(s Spec) error {
	for _, path := range s.paths(fileKey.Name) {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s: %w", fileKey.Name, err)
		}
	}
	return nil
}

// namedFiles lists the files that may decide the bot's play, apart from its own
// weights, program and arguments that are files. They are its [Path] keys, and
// for an engine whatever its key "file" lists or an option, a part of an argument
// or a bot file among those names, and for a [Definition] what its keys of the type
// [Path] name. A folder stands for the files in it.
func (s Spec) namedFiles() []string {
	finder := fileFinder{seen: map[string]bool{}}
	finder.addSpec(s)
	own := engineFiles(s)
	return slices.DeleteFunc(finder.found, func(path string) bool { return slices.Contains(own, path) })
}

// hashNamedFiles does not depend on where the files are. It is never empty for an
// engine, so that a dataset without it is known to be older than this check.
func hashNamedFiles(s Spec) string {
	paths := s.namedFiles()
	if len(paths) == 0 && !s.External() {
		return ""
	}
	hash := sha256.New()
	for _, path := range paths {
		hash.Write(hashFile(path))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func hashFile(path string) []byte {
	hash := sha256.New()
	if filepath.Ext(path) == tableExtension {
		hashTable(hash, path)
	} else {
		copyFile(hash, path)
	}
	return hash.Sum(nil)
}

const tableExtension = ".table"

// hashTable spares reading gigabytes: the header of one of our endgame tables holds its checksum.
func hashTable(w io.Writer, path string) {
	const enoughForTheHeader = 256
	var mover, other int
	if _, err := fmt.Sscanf(filepath.Base(path), "%dv%d"+tableExtension, &mover, &other); err != nil {
		copyFile(w, path)
	} else if file, err := os.Open(path); err == nil {
		_, _ = io.CopyN(w, file, enoughForTheHeader) // a shorter file is read whole
		file.Close()
	}
}

// fileFinder collects the files that specs name, each once.
type fileFinder struct {
	found, ignored []string
	seen           map[string]bool
}

func (f *fileFinder) addSpec(s Spec) {
	if tables := s.Value(endgameKey.Name); tables != "" {
		paths, _ := os.ReadDir(tables) // starting the bot reports a bad folder
		for _, entry := range paths {
			if filepath.Ext(entry.Name()) == tableExtension {
				f.add(inFolder("", filepath.Join(tables, entry.Name())))
			}
		}
	}
	if s.External() {
		f.addEngine(s)
	} else {
		f.addPathKeys(s)
	}
}

func (f *fileFinder) addEngine(s Spec) {
	f.ignored = append(f.ignored, s.paths(ignoreKey.Name)...)
	for _, path := range slices.Concat(engineFiles(s), s.paths(fileKey.Name)) {
		f.add(path)
	}
	// These folders, and those above them, hold far more than an engine: its results, for one.
	home, _ := os.UserHomeDir()
	shared := []string{inFolder(s.Value("dir"), "."), home, os.TempDir()}
	for _, set := range s.settings {
		if !set.mayNameFiles() {
			continue
		}
		for _, name := range possibleNames(set.value) {
			path := filepath.Clean(inFolder(s.Value("dir"), name))
			if !isLog(path) && !slices.ContainsFunc(shared, func(folder string) bool { return sources.Within(folder, path) }) {
				f.add(path)
			}
		}
	}
}

func (set setting) mayNameFiles() bool {
	return set.key == "arg" || strings.HasPrefix(set.key, optionPrefix)
}

// addPathKeys adds what the keys of a user's own kind name.
func (f *fileFinder) addPathKeys(s Spec) {
	for _, key := range s.Keys() {
		value := s.Value(key.Name)
		if key.Type == Path && value != "" && !slices.Contains(key.Choices, value) && key.Name != weightsKey.Name && key.Name != endgameKey.Name {
			f.add(inFolder("", value))
		}
	}
}

// possibleNames returns text, and each short run of the fields in it, because a
// file's name may itself hold a separator.
func possibleNames(text string) []string {
	const separators, maxFields = `=,:;@"' `, 8
	names, starts := []string{text}, []int{0}
	for end, r := range text + "," {
		if !strings.ContainsRune(separators, r) {
			continue
		}
		for _, start := range starts[max(0, len(starts)-maxFields):] {
			names = append(names, text[start:end])
		}
		starts = append(starts, end+1)
	}
	return names
}

func (f *fileFinder) add(path string) {
	info, err := os.Stat(path)
	if err != nil || f.seen[path] || sources.Within(path, f.ignored...) {
		return
	}
	f.seen[path] = true
	if info.IsDir() {
		f.addFolder(path)
	} else if info.Mode().IsRegular() {
		f.found = append(f.found, path)
		f.addBotFile(path)
	}
}

// addFolder leaves out what changes by itself: hidden files, logs, caches and results.
func (f *fileFinder) addFolder(dir string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // what cannot be read cannot be compared
		}
		path := filepath.Join(dir, name)
		skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || sources.Incidental(path))
		if entry.IsDir() {
			if skipped || sources.IsResult(path) || sources.Within(path, f.ignored...) {
				return fs.SkipDir
			}
		} else if info, err := os.Stat(path); err == nil && !info.IsDir() && !skipped { // a link to a folder may loop
			f.add(path)
		}
		return nil
	})
}

// addBotFile adds what path names, if it is a bot file.
func (f *fileFinder) addBotFile(path string) {
	if !strings.EqualFold(filepath.Ext(path), ".toml") {
		return
	}
	spec, err := load(path)
	if err != nil {
		return // it is the engine's own kind of settings
	}
	if weights := spec.Value(weightsKey.Name); weights != "" && !slices.Contains(weightsKey.Choices, weights) {
		f.add(weights)
	}
	f.addSpec(spec)
}
