// Package datasets holds game records and stores them as folders of Parquet files.
//
// [Append] creates or resumes a dataset and [Open] reads one. A dataset is valid
// at every instant, so it survives a crash and may be read while it is written.
package datasets

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
)

// Dataset is a folder of games as it was when it was opened. It holds no open
// files, and is safe for concurrent use.
type Dataset struct {
	// Dir is the folder, or in an anonymized view a label that stands for it.
	Dir      string
	Settings Settings
	// Program is the version of alquerque that created the dataset.
	Program string
	// Selection says which games [Set.Select] kept, as in "player Ann, level>=3".
	// It is empty for a whole dataset.
	Selection string

	path       string
	runGames   int64
	parts      []Part
	tagNames   []string
	anonymizer *anonymizer
	hasGaps    bool // see markBiased
}

// view returns a copy of d with parts of its own.
func (d *Dataset) view() *Dataset {
	view := *d
	view.parts = slices.Clone(d.parts)
	for i := range view.parts {
		view.parts[i].dataset = &view
	}
	return &view
}

// Part is one file of a dataset: at most a few thousand consecutive games.
// Parts can be read on several goroutines at once. A pair never spans two.
type Part struct {
	dataset *Dataset
	entry   entry
	// first counts the games of the earlier parts.
	first int64
	// content is kept for the last part, which a writer may replace.
	content []byte
	// rows lists the selected games, and is nil for all.
	rows []int32
	// biased lists the games that [Set.Unbiased] leaves out.
	biased []int32
}

// Open reads a dataset's manifest. If there is none, the error is [fs.ErrNotExist].
// The games are read, and their files' hashes checked, when they are asked for.
func Open(dir string) (*Dataset, error) {
	m, last, err := snapshot(dir)
	if err != nil {
		return nil, err
	}
	return newDataset(dir, m, last)
}

// snapshot returns a manifest and last file that fit together, trying again for
// as long as a writer changes them between two looks.
func snapshot(dir string) (manifest, []byte, error) {
	var failed manifest
	for attempt := 0; ; attempt++ {
		seen, err := readManifest(dir)
		if err != nil {
			return manifest{}, nil, err
		}
		m := seen
		m.Parts = slices.Clone(seen.Parts)
		last, err := m.reconcile(dir)
		if err == nil || attempt > 0 && seen.Pending == failed.Pending && slices.Equal(seen.Parts, failed.Parts) {
			return m, last, err
		}
		failed = seen
	}
}

func newDataset(dir string, m manifest, last []byte) (*Dataset, error) {
	d := &Dataset{Dir: dir, path: dir, Settings: m.Settings, Program: m.Program, runGames: m.RunGames, tagNames: m.Tags}
	var games int64
	for _, e := range m.Parts {
		d.parts, games = append(d.parts, Part{dataset: d, entry: e, first: games}), games+int64(e.Games)
	}
	if len(d.parts) > 0 {
		d.parts[len(d.parts)-1].content = last
	}
	if err := d.markBiased(m.Version); err != nil {
		return nil, err
	}
	return d, nil
}

// Len returns the number of games.
func (d *Dataset) Len() int { return Set{d}.Len() }

// Parts returns the dataset's files, in id order.
func (d *Dataset) Parts() []Part { return slices.Clone(d.parts) }

// Games yields the games in id order, with one part in memory at a time. The
// caller may keep and change them. An error ends the sequence.
func (d *Dataset) Games() iter.Seq2[*Game, error] { return gamesOf(d.parts) }

// Len returns the number of games.
func (p Part) Len() int {
	if p.rows != nil {
		return len(p.rows)
	}
	return p.entry.Games
}

func (p Part) visibleRows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range p.Len() {
			row := i
			if p.rows != nil {
				row = int(p.rows[i])
			}
			if !yield(row) {
				return
			}
		}
	}
}

// Hash returns the SHA-256 of the part's file, which changes whenever its games do.
func (p Part) Hash() string { return p.entry.SHA256 }

// Dataset returns the dataset that p belongs to.
func (p Part) Dataset() *Dataset { return p.dataset }

// Games is like [Dataset.Games] for one part.
func (p Part) Games() iter.Seq2[*Game, error] { return gamesOf([]Part{p}) }

func (p Part) decode() (t table, err error) {
	content := p.content
	if content == nil {
		if content, err = p.entry.read(p.dataset.path); err != nil {
			return table{}, err
		}
	}
	if t, err = decodeTable(content, p.dataset.Settings.Rules, p.entry.Games); err != nil {
		return table{}, fmt.Errorf("%s is damaged: %w", filepath.Join(p.dataset.path, p.entry.File), err)
	}
	return t, nil
}

func gamesOf(parts []Part) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		for _, part := range parts {
			t, err := part.decode()
			if err != nil {
				yield(nil, err)
				return
			}
			for row := range part.visibleRows() {
				g := t.game(row)
				if d := part.dataset; d.anonymizer != nil {
					d.anonymizer.apply(g)
					part.renumber(g, &t, row)
				} else {
					g.Black, g.White = d.ShownName(g.Black), d.ShownName(g.White)
				}
				if !yield(g, nil) {
					return
				}
			}
		}
	}
}

// Set is several datasets read as one. Ids and pairs are unique only within a dataset.
type Set []*Dataset

// OpenAll opens datasets whose games may be pooled. It refuses datasets played
// under different rules, and a dataset named twice.
func OpenAll(dirs ...string) (Set, error) {
	if len(dirs) == 0 {
		return nil, errors.New("no dataset is named")
	}
	var set Set
	for _, dir := range dirs {
		d, err := Open(dir)
		if err != nil {
			return nil, err
		}
		set = append(set, d)
		if first, this := set[0].Settings.Rules.Limit(), d.Settings.Rules.Limit(); first != this {
			return nil, fmt.Errorf("%s and %s were played under different rules (quiet limits %d and %d), so their games cannot be pooled", dirs[0], dir, first, this)
		}
	}
	if err := set.CheckDistinct(); err != nil {
		return nil, err
	}
	return set, nil
}

// CheckDistinct reports an error if two of the datasets are one folder.
func (s Set) CheckDistinct() error {
	var folders []os.FileInfo
	for _, d := range s {
		folder, err := os.Stat(d.path)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(folders, func(f os.FileInfo) bool { return os.SameFile(f, folder) }); i >= 0 {
			return fmt.Errorf("%s and %s are the same dataset: named twice, its games would count twice", s[i].path, d.path)
		}
		folders = append(folders, folder)
	}
	return nil
}

// Len returns the number of games.
func (s Set) Len() (games int) {
	for _, d := range s {
		for _, part := range d.parts {
			games += part.Len()
		}
	}
	return games
}

// Parts returns the parts of one dataset after another.
func (s Set) Parts() (parts []Part) {
	for _, d := range s {
		parts = append(parts, d.parts...)
	}
	return parts
}

// Games yields the games of one dataset after another.
func (s Set) Games() iter.Seq2[*Game, error] { return gamesOf(s.Parts()) }
