//go:build !linux

package atomicfile

import "os"

func openUnnamed(string) (file *os.File, link func() error) { return nil, nil }
