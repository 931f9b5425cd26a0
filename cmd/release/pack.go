package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"time"
)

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
