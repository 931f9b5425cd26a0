package record

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Folder lists files by short hashes of their names and contents. Results, notes and
// other bots come and go in a bot's folder, so one hash of it all would seldom recur.
// The names themselves are not stored, because datasets are shared.
type Folder struct {
	// hashes is "NAME:CONTENT" for each file. Strings keep a Bot comparable.
	hashes, names string
}

// File is an entry of a [Folder].
type File struct {
	Name string
	// Content is anything that changes with the file's.
	Content []byte
}

// NewFolder lists the files.
func NewFolder(files []File) Folder {
	var hashes, names []string
	for _, file := range files {
		hashes = append(hashes, fmt.Sprintf("%.5x:%.6x", sha256.Sum256([]byte(file.Name)), sha256.Sum256(file.Content)))
		names = append(names, file.Name)
	}
	return Folder{strings.Join(hashes, " "), strings.Join(names, "\x00")}
}

// ChangedSince names the first file that earlier has with another content or, with orNew,
// lacks. It returns "" if there is none, or if f was itself read from a dataset.
func (f Folder) ChangedSince(earlier Folder, orNew bool) string {
	if at := f.firstChange(earlier, orNew); at >= 0 && f.names != "" {
		return strings.Split(f.names, "\x00")[at]
	}
	return ""
}

func (f Folder) conflicts(other Folder) bool { return f.firstChange(other, false) >= 0 }

func (f Folder) firstChange(earlier Folder, orNew bool) int {
	contents := map[string]string{}
	for entry := range strings.FieldsSeq(earlier.hashes) {
		name, content, _ := strings.Cut(entry, ":")
		contents[name] = content
	}
	for i, entry := range strings.Fields(f.hashes) {
		name, content, _ := strings.Cut(entry, ":")
		if was, listed := contents[name]; was != content && (listed || orNew) {
			return i
		}
	}
	return -1
}

// Equal reports whether f and other are stored alike.
func (f Folder) Equal(other Folder) bool { return f.hashes == other.hashes }

// MarshalText returns the hashes.
func (f Folder) MarshalText() ([]byte, error) { return []byte(f.hashes), nil }

// UnmarshalText reads what MarshalText wrote.
func (f *Folder) UnmarshalText(text []byte) error {
	*f = Folder{hashes: string(text)}
	return nil
}
