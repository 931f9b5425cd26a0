package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// member is a file in an archive.
type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// members returns the program, the manual and the licences.
func (r release) members(program string, environment []string) ([]member, error) {
	binary, err := r.compile(environment)
	if err != nil {
		return nil, err
	}
	licences, err := r.licences(environment)
	if err != nil {
		return nil, err
	}
	members := []member{{program, 0o755, binary}, {"THIRD-PARTY-LICENSES.txt", 0o644, licences}}
	source := os.DirFS(r.source)
	for _, root := range []string{"LICENSE", "README.md", "docs"} {
		err = errors.Join(err, fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(source, name)
			members = append(members, member{name, 0o644, content})
			return err
		}))
	}
	return members, err
}

func (r release) compile(environment []string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "alquerque-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "program")
	linking := "-s -w -X alquerque/internal/version.release=" + r.version
	if _, err := r.run(environment, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags", linking, "-o", path, "./cmd/alquerque"); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)`)

// licences joins the notices of Go and of every module in the program, which
// they require of a binary.
func (r release) licences(environment []string) ([]byte, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}{{end}}"
	listing, err := r.run(environment, "go", "list", "-deps", "-f", format, "./cmd/alquerque")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(listing, "\n"))) {
		module, dir, _ := strings.Cut(line, "\t")
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if file.IsDir() || !licenceName.MatchString(file.Name()) {
				continue
			}
			content, err := os.ReadFile(filepath.Join(dir, file.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s: %s ====\n\n%s\n", module, file.Name(), content)
		}
	}
	return text.Bytes(), nil
}

// stamp dates every member, so that the same source and toolchain give the same bytes.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func packTar(w io.Writer, folder string, members []member) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		err := archive.WriteHeader(&tar.Header{Name: folder + "/" + m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: stamp})
		if err == nil {
			_, err = archive.Write(m.content)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(w io.Writer, folder string, members []member) error {
	archive := zip.NewWriter(w)
	for _, m := range members {
		header := &zip.FileHeader{Name: folder + "/" + m.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(m.content)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
