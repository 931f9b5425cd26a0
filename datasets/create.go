package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"

	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
)

// stagingName is the hidden folder in which Create builds a dataset.
const stagingName = ".alquerque-staging"

// Create makes a new dataset of all the games or, after an error, of none. The
// rules are those of the games, of which there must be at least one.
func Create(dir string, settings Settings, games iter.Seq2[*Game, error]) (err error) {
	isNew := !exists(dir)
	if err := undoMove(dir); err != nil {
		return err
	}
	lock, err := claimFolder(dir)
	if err != nil {
		return err
	}
	if exists(filepath.Join(dir, manifestName)) {
		return errors.Join(fmt.Errorf("%s holds a dataset already: choose a new folder", dir), lock.Close())
	}
	staging := filepath.Join(dir, stagingName)
	defer func() {
		atomicfile.RemoveAll(staging)
		if err == nil {
			lock.Close()
			return
		}
		lock.Discard()
		if isNew {
			atomicfile.Remove(dir)
		}
	}()
	if err := atomicfile.RemoveAll(staging); err != nil {
		return err
	}
	if err := fill(staging, settings, games); err != nil {
		return err
	}
	return moveDataset(staging, dir)
}

// undoMove takes back the files of a Create that was killed in moveDataset. It knows
// them by the hashes in the staged manifest, so it touches nothing of a user's.
func undoMove(dir string) error {
	staging := filepath.Join(dir, stagingName)
	m, err := readManifest(staging)
	if err != nil || exists(filepath.Join(dir, manifestName)) {
		return nil
	}
	lock, err := outdir.TryLock(dir)
	if err != nil {
		return err
	}
	for _, part := range m.Parts {
		staged := filepath.Join(staging, part.File)
		if _, foreign := part.read(dir); foreign == nil && !exists(staged) && exists(filepath.Join(staging, manifestName)) {
			err = cmp.Or(err, atomicfile.Rename(filepath.Join(dir, part.File), staged))
		}
	}
	return errors.Join(err, lock.Close())
}

func fill(dir string, settings Settings, games iter.Seq2[*Game, error]) error {
	var w *Writer
	for g, err := range games {
		if err == nil && w == nil {
			settings.Rules = g.Start.Rules()
			if w, err = Append(dir, settings); err == nil {
				defer w.Close()
			}
		}
		if err == nil {
			err = w.Write(g)
		}
		if err != nil {
			return err
		}
	}
	if w == nil {
		return errors.New("there are no games")
	}
	return w.Close()
}

// moveDataset moves the manifest last, so that no reader finds half a dataset.
func moveDataset(from, to string) error {
	m, err := readManifest(from)
	if err != nil {
		return err
	}
	for _, part := range append(m.Parts, entry{File: manifestName}) {
		if err := atomicfile.Rename(filepath.Join(from, part.File), filepath.Join(to, part.File)); err != nil {
			return err
		}
	}
	return nil
}
