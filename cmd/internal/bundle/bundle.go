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
)

// Options says what to bundle.
type Options struct {
	// Bots are the ten levels if empty.
	Bots []bot.Spec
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

// manifest tells the module what to play, and a later run which files are still as they were written.
type manifest struct {
	Format     string     `json:"format"`
	Version    int        `json:"version"`
	QuietLimit int        `json:"quiet_limit"`
	LogURL     string     `json:"log_url,omitempty"`
	Bots       []botEntry `json:"bots"`
	// Files holds the SHA-256 of each other file.
	Files map[string]string `json:"files"`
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
	s.manifest = manifest{Format: manifestFormat, Version: manifestVersion, QuietLimit: options.Rules.Limit(), LogURL: options.LogURL}
	if len(options.Bots) == 0 {
		options.Bots = bot.Levels()
	}
	for _, spec := range bot.Distinct(options.Bots...) {
		if err := s.addBot(spec, !options.NoVary); err != nil {
			return nil, fmt.Errorf("%s cannot be bundled: %w", spec.Name(), err)
		}
	}
	return s, folder.Check(dir)
}

// Write writes the bundle. It replaces an earlier one, but no file that the user has changed or added.
func (s *Site) Write(engine Engine) error {
	if err := checkSignature("the WebAssembly engine", string(engine[signatureFile])); err != nil {
		return err
	}
	maps.Copy(s.files, engine)
	lock, err := folder.Claim(s.Dir)
	if err != nil {
		return err
	}
	defer lock.Discard() // or the lock's file would be published
	earlier, err := readManifest(s.path(manifestFile))
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(s.files))
	s.manifest.Files, s.Gzipped = map[string]string{}, 0
	for _, name := range names {
		s.manifest.Files[name] = hashOf(s.files[name])
		s.Gzipped += gzippedSize(s.files[name])
		if found := s.storedHash(name); found != "" && found != earlier.Files[name] && found != s.manifest.Files[name] {
			return fmt.Errorf("%s is not as bundle wrote it, and would be overwritten: move it away, or choose another folder", s.path(name))
		}
	}
	if earlier.Files == nil { // so that the folder is known as a bundle if this run is killed
		if err := atomicfile.WriteJSON(s.path(manifestFile), s.manifest); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := atomicfile.Write(s.path(name), s.files[name]); err != nil {
			return err
		}
	}
	if err := atomicfile.WriteJSON(s.path(manifestFile), s.manifest); err != nil {
		return err
	}
	for name, hash := range earlier.Files {
		if s.files[name] == nil && name == filepath.Base(name) && hash != "" && s.storedHash(name) == hash {
			err = errors.Join(err, atomicfile.Remove(s.path(name)))
		}
	}
	return err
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

// storedHash returns "" for a file that cannot be read.
func (s *Site) storedHash(name string) string {
	content, err := os.ReadFile(s.path(name))
	if err != nil {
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
