package datasets

import (
	"os"
	"path/filepath"
	"time"
)

// Unchecked describes a dataset's first games, if they were stored with no hash
// of a bot's named files. The hash in its settings is from when the run went on.
type Unchecked struct {
	Games int `json:"games"`
	// Saved is when the last of them was written.
	Saved time.Time `json:"saved"`
}

// adoptNamedFiles gives the hashes in settings to the bots that have none, so
// that a later change to those files is noticed.
func (m *manifest) adoptNamedFiles(dir string, settings Settings) error {
	adopted := false
	for i := range min(len(m.Settings.Bots), len(settings.Bots)) {
		if stored := &m.Settings.Bots[i]; stored.NamedFiles == "" && settings.Bots[i].NamedFiles != "" {
			stored.NamedFiles, adopted = settings.Bots[i].NamedFiles, true
		}
	}
	if !adopted || len(m.Parts) == 0 {
		return nil
	}
	last, err := os.Stat(filepath.Join(dir, m.Parts[len(m.Parts)-1].File))
	if err != nil {
		return err
	}
	m.Unchecked = Unchecked{Saved: last.ModTime().UTC()}
	for _, part := range m.Parts {
		m.Unchecked.Games += part.Games
	}
	return nil
}
