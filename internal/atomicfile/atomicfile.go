// Package atomicfile writes files so that a crash or a full disk leaves the old
// content or the new, never a part.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const tempSuffix = ".partial"

// Write replaces the file at path with data, making its folder if needed.
func Write(path string, data []byte) error {
	return WriteFrom(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteJSON replaces the file at path with v as indented JSON.
func WriteJSON[T any](path string, v T) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return Write(path, append(data, '\n'))
}

// WriteFrom replaces the file at path with what fill writes. An error from fill
// leaves the file as it was.
func WriteFrom(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is a folder or a device, not a file", path)
	}
	err := replace(path, fill)
	if cause, ok := errors.AsType[*fs.PathError](err); ok && IsLeftover(cause.Path) {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return err
}

func replace(path string, fill func(io.Writer) error) (err error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temp := filepath.Join(dir, "."+filepath.Base(path)+"."+rand.Text()[:8]+tempSuffix)
	file, link := openUnnamed(temp)
	if file == nil {
		if file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return err
		}
		link = func() error { return nil }
	}
	defer Remove(temp)
	defer file.Close()
	buffered := bufio.NewWriterSize(file, 1<<16)
	for _, step := range []func() error{func() error { return fill(buffered) }, buffered.Flush, file.Sync, link, file.Close} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := Rename(temp, path); err != nil {
		return err
	}
	// Some systems cannot sync a folder; the rename is atomic all the same.
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}

// IsLeftover reports whether path names the temporary file of a write, and no file
// of a user's such as ".draft.partial".
func IsLeftover(path string) bool {
	matches, _ := filepath.Match(".?*."+strings.Repeat("[A-Z2-7]", 8)+tempSuffix, filepath.Base(path))
	return matches
}

// RemoveLeftovers deletes what killed writes left in dir. The caller must be the
// only writer there.
func RemoveLeftovers(dir string) { removeLeftovers(dir, "") }

// RemoveLeftoversOf is [RemoveLeftovers] for the only writer of one file.
func RemoveLeftoversOf(path string) { removeLeftovers(filepath.Dir(path), filepath.Base(path)) }

func removeLeftovers(dir, only string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); IsLeftover(name) && (only == "" || name[1:len(name)-len(".ABCDEFGH"+tempSuffix)] == only) {
			Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
