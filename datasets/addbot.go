package datasets

import (
	"io/fs"
	"slices"
)

// AddBot adds a bot to the end of the dataset's settings, unless they list it. From
// then on, [Append] needs the longer list.
func (w *Writer) AddBot(b Bot) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.saving.Lock()
	defer w.saving.Unlock()
	m := &w.folder.manifest
	switch err := w.failed(nil); {
	case err != nil || slices.Contains(m.Settings.Bots, b):
		return err
	case w.closed:
		return fs.ErrClosed
	}
	m.Settings.Bots = append(slices.Clip(m.Settings.Bots), b)
	return w.failed(m.write(w.folder.dir))
}
