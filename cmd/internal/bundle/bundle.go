// Package bundle writes bots as static files for a website: the Go engine as
// WebAssembly, an ES module and a page. docs/website.md describes them.
package bundle

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"alquerque/cmd/internal/board"
	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/internal/textfile"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/ladder"
)

// Options says what to bundle.
type Options struct {
	// Bots are the ten levels if empty.
	Bots []bot.Spec
	// Ladders are those of which the bots may be levels, besides the one that ships.
	Ladders []*ladder.Result
	// NoVary leaves the key vary off in the bots that do not give it.
	NoVary bool
	Rules  game.Rules
	// LogURL, unless empty, is where the page posts the record of each game.
	LogURL string
}

const (
	manifestFile    = "bundle.json"
	manifestFormat  = "alquerque-bundle"
	manifestVersion = 1
)

var folder = outdir.Kind{Name: "a bundle", Marker: manifestFile}

// settings tells the module what to play.
type settings struct {
	QuietLimit int        `json:"quiet_limit"`
	LogURL     string     `json:"log_url,omitempty"`
	Bots       []botEntry `json:"bots"`
}

// manifest tells a later run which files are still as they were written.
type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	settings
	// Files holds the SHA-256 of each other file.
	Files map[string]string `json:"files"`
	// Previous holds that of each file that only the bundle before this one needs. Visitors
	// may have its page open or cached, so those stay until the bundle changes again.
	Previous map[string]string `json:"previous_files,omitempty"`
}

//go:embed web
var web embed.FS

func pageFiles() map[string][]byte {
	files := filesIn(board.Files(), ".")
	maps.Copy(files, filesIn(web, "web"))
	return files
}

// Site is a bundle that has been checked, and lacks only its engine.
type Site struct {
	Dir  string `json:"dir"`
	Bots []Bot  `json:"bots"`
	// Gzipped is the size in bytes of all files, each gzipped. Write sets it.
	Gzipped int `json:"gzipped_bytes"`

	manifest manifest
	files    map[string][]byte
	// weightsFiles names the file of each set of weights, by their hash.
	weightsFiles map[string]string
}

// Plan checks the options and the folder. It writes nothing.
func Plan(dir string, options Options) (*Site, error) {
	if address, err := url.Parse(options.LogURL); err != nil || !slices.Contains([]string{"", "http", "https"}, address.Scheme) {
		return nil, fmt.Errorf("games cannot be posted to %.200q (accepted: a path such as /games, or an address that starts with https:// or http://)", options.LogURL)
	}
	s := &Site{Dir: dir, files: pageFiles(), weightsFiles: map[string]string{}}
	s.manifest = manifest{Format: manifestFormat, Version: manifestVersion, settings: settings{QuietLimit: options.Rules.Limit(), LogURL: options.LogURL}}
	if len(options.Bots) == 0 {
		options.Bots = bot.Levels()
	}
	for _, spec := range bot.Distinct(options.Bots...) {
		if err := s.addBot(spec, !options.NoVary); err != nil {
			return nil, fmt.Errorf("%s cannot be bundled: %w", spec.Name(), err)
		}
	}
	s.rate(options.Bots, append(slices.Clone(options.Ladders), ladder.Shipped()))
	s.files["settings.js"] = s.settingsScript()
	return s, folder.Check(dir)
}

// Write writes the bundle. It replaces an earlier one, but no file that the user has changed or added.
func (s *Site) Write(engine Engine) error {
	if err := checkSignature("the WebAssembly engine", string(engine[signatureFile])); err != nil {
		return err
	}
	maps.Copy(s.files, engine)
	files := publish(s.files)
	lock, err := folder.Claim(s.Dir)
	if err != nil {
		return err
	}
	defer lock.Discard() // or the lock's file would be published
	earlier, err := readManifest(s.path(manifestFile))
	if err != nil {
		return err
	}
	s.manifest.Files, s.manifest.Previous, s.Gzipped = map[string]string{}, earlier.Previous, 0
	for name, content := range files {
		s.manifest.Files[name] = hashOf(content)
		s.Gzipped += gzippedSize(content)
	}
	if err := s.checkUnchanged(earlier); err != nil {
		return err
	}
	if !maps.Equal(earlier.Files, s.manifest.Files) {
		s.manifest.Previous = maps.Clone(earlier.Files)
		maps.DeleteFunc(s.manifest.Previous, func(name, _ string) bool { return files[name] != nil })
	}
	if earlier.Files == nil { // so that the folder is known as a bundle if this run is killed
		if err := atomicfile.WriteJSON(s.path(manifestFile), s.manifest); err != nil {
			return err
		}
	}
	// The entries come last, so that a folder that is being served is whole at every moment.
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return slices.Contains(entries, name) })
	for _, name := range append(others, entries...) {
		if err := atomicfile.Write(s.path(name), files[name]); err != nil {
			return err
		}
	}
	if err := atomicfile.WriteJSON(s.path(manifestFile), s.manifest); err != nil {
		return err
	}
	for name, hash := range earlier.Previous {
		if files[name] == nil && s.manifest.Previous[name] == "" && s.storedHash(name) == hash && hash != "" {
			err = errors.Join(err, atomicfile.Remove(s.path(name)))
		}
	}
	return err
}

// checkUnchanged refuses to overwrite a user's work, or to put it out of use.
func (s *Site) checkUnchanged(earlier manifest) error {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(earlier.Files)), slices.Sorted(maps.Keys(s.manifest.Files))) {
		if found := s.storedHash(name); found != "" && found != earlier.Files[name] && found != s.manifest.Files[name] {
			return fmt.Errorf("%s is not as bundle wrote it, and would be replaced: move it away, or choose another folder", s.path(name))
		}
	}
	return nil
}

func (s *Site) path(name string) string { return filepath.Join(s.Dir, name) }

// readManifest returns an empty manifest if there is none.
func readManifest(path string) (m manifest, err error) {
	text, err := textfile.Read(path, 16<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err == nil {
		err = textfile.DecodeJSON(path, text, manifestFormat, manifestVersion, &m)
	}
	return m, err
}

// storedHash returns "" for a file that cannot be read, or is not in the folder itself.
func (s *Site) storedHash(name string) string {
	content, err := os.ReadFile(s.path(name))
	if err != nil || name != filepath.Base(name) {
		return ""
	}
	return hashOf(content)
}

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func gzippedSize(content []byte) int {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(content) // a buffer takes everything
	packer.Close()
	return packed.Len()
}
