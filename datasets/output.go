package datasets

import (
	"fmt"
	"path/filepath"
	"strings"
)

// CheckOutput reports an error if a file or folder written at path would break a
// dataset: one that takes the place of its manifest or lock, or looks like one of its parts.
func CheckOutput(path string) error {
	for at := filepath.Clean(path); filepath.Dir(at) != at; at = filepath.Dir(at) {
		name, dir := strings.ToLower(filepath.Base(at)), filepath.Dir(at)
		if name != manifestName && name != ".lock" && (!strings.HasSuffix(name, ".parquet") || name[0] == '.') {
			continue
		}
		if _, err := readManifest(dir); err == nil || exists(filepath.Join(dir, partName(0))) {
			return fmt.Errorf("%s is a dataset, and writing %s would break it: choose a place outside it", dir, path)
		}
	}
	return nil
}
