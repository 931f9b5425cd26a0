package datasets

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"alquerque/internal/atomicfile"
	"alquerque/internal/record"
	"alquerque/internal/textfile"
)

const (
	manifestName   = "manifest.json"
	manifestFormat = "alquerque-dataset"
	manifestLimit  = 256 << 20
	// Version 2 added the column of tags, and each later one a column of details.
	manifestVersion = record.DetailsVersion
)

// manifest lists a dataset's files. A file is announced in Pending before it is
// put in place, so whenever the writer dies the last file has one of two known
// hashes.
type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Program is the version that created the dataset.
	Program  string   `json:"program"`
	Settings Settings `json:"settings"`
	// Unchecked marks a run of version 1 or 2 whose first games have no hash of a bot's named files.
	Unchecked json.RawMessage `json:"unchecked,omitempty"`
	// RunGames is the size of the run that a shard belongs to.
	RunGames int64 `json:"run_games,omitempty"`
	// Tags names the tags that the games have.
	Tags    []string `json:"tags,omitempty"`
	Parts   []entry  `json:"parts"`
	Pending entry    `json:"pending,omitzero"`
}

// entry describes one Parquet file.
type entry struct {
	File   string `json:"file"`
	Games  int    `json:"games"`
	SHA256 string `json:"sha256"`
}

func partName(index int) string { return fmt.Sprintf("games-%06d.parquet", index) }

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func readManifest(dir string) (manifest, error) {
	var m manifest
	path := filepath.Join(dir, manifestName)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return m, fmt.Errorf("%s is a file, but a dataset is a folder (`alquerque import` makes one from game files)", dir)
	}
	text, err := textfile.Read(path, manifestLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return m, notADataset(dir)
	} else if err != nil {
		return m, err
	}
	if err := textfile.DecodeJSON(path, text, manifestFormat, manifestVersion, &m); err != nil {
		return m, err
	}
	if err := m.validate(); err != nil {
		return m, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return m, nil
}

// missingError is the error for a folder without a manifest.
type missingError string

func (e missingError) Error() string        { return string(e) }
func (e missingError) Is(target error) bool { return target == fs.ErrNotExist }

func notADataset(dir string) error {
	if !exists(dir) {
		return missingError(dir + ": no such dataset")
	}
	hint := ""
	if inner := filepath.Join(dir, "games"); exists(filepath.Join(inner, manifestName)) {
		hint = fmt.Sprintf(" (did you mean %s?)", inner)
	}
	return missingError(fmt.Sprintf("%s is not a dataset: it has no %s%s", dir, manifestName, hint))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (m *manifest) validate() error {
	for _, part := range append(slices.Clip(m.Parts), m.Pending) {
		// The second game of a pair may still join a full part.
		if part.Games > partGames+1 {
			return fmt.Errorf("it lists %d games for %.40q, but a file holds at most %d", part.Games, part.File, partGames+1)
		}
	}
	for i, part := range m.Parts {
		if part.File != partName(i) || part.Games < 1 {
			return fmt.Errorf("part %d is %.40q with %d games, where %s with at least one belongs", i, part.File, part.Games, partName(i))
		}
	}
	if n := len(m.Parts); m.Pending != (entry{}) {
		if m.Pending.Games < 1 || m.Pending.File != partName(n) && (n == 0 || m.Pending.File != partName(n-1)) {
			return fmt.Errorf("the pending part %.40q is not the last", m.Pending.File)
		}
	}
	return m.Settings.Rules.Validate()
}

func (m *manifest) write(dir string) error {
	return atomicfile.WriteJSON(filepath.Join(dir, manifestName), m)
}

// noteTags adds the names of tags that are about to be stored.
func (m *manifest) noteTags(tags Tags) {
	if len(tags) == 0 {
		return
	}
	names, seen := slices.Clone(m.Tags), map[string]bool{}
	for _, tag := range tags {
		if !seen[tag.Name] {
			seen[tag.Name], names = true, append(names, tag.Name)
		}
	}
	m.Tags = distinctTagNames(names)
}

// commit records that the pending file is in place.
func (m *manifest) commit() {
	if n := len(m.Parts); n > 0 && m.Parts[n-1].File == m.Pending.File {
		m.Parts = m.Parts[:n-1]
	}
	m.Parts, m.Pending = append(m.Parts, m.Pending), entry{}
}

// reconcile finds out whether the pending file arrived, checks that the folder
// holds exactly the listed files, and returns the content of the last.
func (m *manifest) reconcile(dir string) (last []byte, err error) {
	if m.Pending != (entry{}) {
		replaces := m.Pending.File != partName(len(m.Parts))
		if last, err = m.Pending.read(dir); err == nil {
			m.commit()
		} else if !replaces && exists(filepath.Join(dir, m.Pending.File)) {
			return nil, err
		}
		m.Pending = entry{}
	}
	if err := m.checkListing(dir); err != nil {
		return nil, err
	}
	if last != nil || len(m.Parts) == 0 {
		return last, nil
	}
	return m.Parts[len(m.Parts)-1].read(dir)
}

func (m *manifest) checkListing(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	unseen := make(map[string]bool, len(m.Parts))
	for _, part := range m.Parts {
		unseen[part.File] = true
	}
	for _, file := range files {
		name := file.Name()
		if !unseen[name] && strings.HasSuffix(name, ".parquet") && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("%s is not listed in %s: move it out of the dataset (%s)", filepath.Join(dir, name), manifestName, importAdvice)
		}
		delete(unseen, name)
	}
	for _, part := range m.Parts {
		if unseen[part.File] {
			return fmt.Errorf("%s is missing: %s lists it with %d games", filepath.Join(dir, part.File), manifestName, part.Games)
		}
	}
	return nil
}

// read returns the file's content if it has the listed hash.
func (e entry) read(dir string) ([]byte, error) {
	path := filepath.Join(dir, e.File)
	data, err := atomicfile.Read(path)
	if err != nil {
		return nil, err
	}
	if hashOf(data) != e.SHA256 {
		return nil, fmt.Errorf("%s is damaged: its SHA-256 is not the one in %s. Restore it (%s)", path, manifestName, importAdvice)
	}
	return data, nil
}
