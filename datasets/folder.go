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

// openFolder locks a dataset, creating it if need be, and returns what it holds.
func openFolder(dir string, settings Settings) (*folder, *Dataset, error) {
	if err := settings.Rules.Validate(); err != nil {
		return nil, nil, err
	}
	settings.Rules.QuietLimit = settings.Rules.Limit()
	lock, err := claimFolder(dir)
	if err != nil {
		return nil, nil, err
	}
	f := &folder{dir: dir, lock: lock}
	existing, err := f.load(settings)
	if err != nil {
		return nil, nil, errors.Join(err, f.lock.Close())
	}
	return f, existing, nil
}

// claimFolder reads any manifest first, because other programs use that file name too.
func claimFolder(dir string) (*outdir.Lock, error) {
	if _, err := readManifest(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return outdir.Kind{Name: "a dataset", Marker: manifestName}.Claim(dir)
}

func (f *folder) load(settings Settings) (*Dataset, error) {
	m, last, err := snapshot(f.dir)
	if err != nil && exists(filepath.Join(f.dir, manifestName)) {
		return nil, err
	}
	// Settings bind only once there are games, so a run that failed to start can be corrected.
	if len(m.Parts) == 0 {
		m = manifest{Format: manifestFormat, Version: manifestVersion, Program: version.String(), Settings: settings, Parts: []entry{}}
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
	return newDataset(f.dir, m, last), m.write(f.dir)
}

// store makes t the part with this index, unless it is that already.
func (f *folder) store(t *table, index int) error {
	m := &f.manifest
	if t.len() == 0 || index < len(m.Parts) && m.Parts[index].Games == t.len() {
		return nil
	}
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
