package tablefile

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files returns the files in and below a folder, or any other path as it is. It leaves out
// names that start with "." or "_", under which programs keep checksums and marks.
func Files(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	root := path + string(filepath.Separator) // which follows a link
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
		case !strings.ContainsAny(entry.Name()[:1], "._") || entry.IsDir() && strings.Contains(entry.Name(), "="):
			if !entry.IsDir() {
				files = append(files, file)
			}
		case entry.IsDir():
			return fs.SkipDir
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s holds no files", path)
	}
	return files, err
}

// Constant is a column that has one value in a whole file.
type Constant struct{ Name, Value string }

// Partition returns the columns that the folders just above a file give it, as in
// "games/level=3/month=2026-01/data_0.parquet". A null is empty.
func Partition(file string) (columns []Constant) {
	unescaped := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			text = plain
		}
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		name, value, found := strings.Cut(filepath.Base(dir), "=")
		if !found || name == "" {
			return columns
		}
		if value == "NULL" || value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		columns = append(columns, Constant{unescaped(name), unescaped(value)})
	}
}

// Folder is a table in one file, or in the [Files] of a folder, which must have the same
// columns. Those of a file's [Partition] come last. Name is the file being read.
type Folder struct {
	Table
	names Names
	// part is the open file's own table, and constants the values of its other columns.
	file      *os.File
	part      *Table
	constants []string
}

// Open tells CSV from Parquet by the content.
func Open(path string, names Names) (*Folder, error) {
	files, err := Files(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{names: names}
	if f.Columns, err = f.open(files[0]); err != nil {
		f.Close()
		return nil, err
	}
	f.rows = func(row *Row, emit func() error) error { return f.readAll(files, row, emit) }
	return f, nil
}

// Close closes the file being read.
func (f *Folder) Close() error { return f.file.Close() }

func (f *Folder) open(path string) (columns []Column, err error) {
	f.Close()
	if f.file, err = os.Open(path); err != nil {
		return nil, err
	}
	if f.part, err = open(path, f.file, f.names); err != nil {
		return nil, err
	}
	f.Name, f.place, f.constants, columns = path, f.part.place, nil, slices.Clone(f.part.Columns)
	for _, constant := range Partition(path) {
		if !slices.ContainsFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, constant.Name) }) {
			columns, f.constants = append(columns, Column{Name: constant.Name}), append(f.constants, constant.Value)
		}
	}
	return columns, nil
}

func (f *Folder) readAll(files []string, row *Row, emit func() error) error {
	wanted := row.wanted
	for i, file := range files {
		if i > 0 {
			columns, err := f.open(file)
			if err != nil {
				return err
			}
			if !slices.EqualFunc(columns, f.Columns, func(a, b Column) bool { return a.Name == b.Name && a.Depth == b.Depth }) {
				return fmt.Errorf("%s has other columns than %s, or has them in another order", file, files[0])
			}
		}
		own, _ := slices.BinarySearch(wanted, len(f.part.Columns))
		*row = Row{width: len(f.part.Columns), wanted: wanted[:own], marks: row.marks, constants: f.constants}
		if err := f.part.rows(row, emit); err != nil {
			return err
		}
	}
	return nil
}
