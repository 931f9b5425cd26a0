package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"alquerque/cmd/internal/bundle"
	"alquerque/cmd/internal/gotool"
	"alquerque/internal/atomicfile"
)

const mainPackage = "./cmd/alquerque"

// member is a file in an archive.
type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// members returns the program, the manual and the licences.
func (r release) members(program string, build gotool.Build) ([]member, error) {
	binary, err := r.compile(build)
	if err != nil {
		return nil, err
	}
	licences, err := build.Licences(context.Background(), mainPackage)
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

// compile embeds the engine without writing to the clone: an overlay tells the Go
// command where its files really are.
func (r release) compile(build gotool.Build) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "alquerque-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for name, content := range r.engine {
		path := filepath.Join(scratch, name)
		overlay.Replace[filepath.Join(bundle.PrebuiltDir, name)] = path
		err = errors.Join(err, os.WriteFile(path, content, 0o666))
	}
	overlayPath := filepath.Join(scratch, "overlay.json")
	if err := errors.Join(err, atomicfile.WriteJSON(overlayPath, overlay)); err != nil {
		return nil, err
	}
	linking := "-s -w -X alquerque/internal/version.release=" + r.version
	return build.Compile(context.Background(), mainPackage, "-ldflags", linking, "-overlay", overlayPath)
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
