package board

import (
	"embed"
	"io/fs"
)

//go:embed web
var embedded embed.FS

// Files returns the scripts and styles that draw a Board and enter moves on it. A
// page serves them beside its own.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "web") // the name is valid
	return files
}
