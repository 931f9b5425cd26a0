package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openUnnamed returns a file that vanishes with the process until link gives it the name
// path, or nil if the disk cannot make one.
func openUnnamed(path string) (file *os.File, link func() error) {
	fd, err := unix.Open(filepath.Dir(path), unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return nil, nil
	}
	file, handle := os.NewFile(uintptr(fd), path), fmt.Sprint("/proc/self/fd/", fd)
	if _, err := os.Stat(handle); err != nil {
		file.Close()
		return nil, nil
	}
	return file, func() error {
		if err := unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
			return &os.PathError{Op: "link", Path: path, Err: err}
		}
		return nil
	}
}
