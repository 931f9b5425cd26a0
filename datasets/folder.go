package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/internal/version"
)

// folder is a dataset's files, as their only writer sees them.
type folder struct {
	dir      string
	lock     *outdir.Lock
	manifest manifest
	encoder  encoder
}

// claimFolder reads any manifest first, because other programs use that file name too.
func claimFolder(dir string) (*outdir.Lock, error) {
	if err := CheckOutput(dir); err != nil {
		return nil, err
	}
	if _, err := readManifest(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return outdir.Kind{Name: "a dataset", Marker: manifestName}.Claim(dir)
}

// load returns what the folder holds, and creates the dataset if need be.
func (f *folder) load(settings Settings) (*Dataset, error) {
	m, last, err := snapshot(f.dir)
	if err != nil && exists(filepath.Join(f.dir, manifestName)) {
		return nil, err
	}
	// Settings bind only once there are games, so a run that failed to start can be corrected.
	if len(m.Parts) == 0 {
		m = manifest{Format: manifestFormat, Version: manifestVersion, Program: version.String(), Settings: settings, Parts: []entry{}}
	}
	existing, err := newDataset(f.dir, m, last)
	switch {
	case err != nil:
		return nil, err
	case existing.hasGaps:
		return nil, fmt.Errorf("%s cannot be resumed, because it lacks the pairs that repeated an earlier one: use another folder", f.dir)
	case m.Unchecked != nil || m.Settings.lacksHashes(settings):
		return nil, fmt.Errorf("%s cannot be resumed, because it has games with no record of the files that a bot played with: use another folder", f.dir)
	}
	if differences := m.Settings.differences(settings); differences != "" {
		return nil, fmt.Errorf("%s holds games with other settings: there %s. Use the same settings to resume it, or another folder", f.dir, differences)
	}
	for _, part := range m.Parts {
		if _, err := part.read(f.dir); err != nil {
			return nil, err
		}
	}
	f.manifest = m
	return existing, m.write(f.dir)
}

// store makes t the part with this index, unless it is that already.
func (f *folder) store(t *table, index int) error {
	m := &f.manifest
	if t.len() == 0 || index < len(m.Parts) && m.Parts[index].Games == t.len() {
		return nil
	}
	m.Version = manifestVersion
	m.noteTags(t.tags)
	content, err := f.encoder.encode(t)
	if err != nil {
		return fmt.Errorf("%s: %w", f.dir, err)
	}
	m.Pending = entry{partName(index), t.len(), hashOf(content)}
	if err := m.write(f.dir); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(f.dir, m.Pending.File), content); err != nil {
		return err
	}
	m.commit()
	return nil
}
