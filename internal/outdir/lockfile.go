package outdir

import (
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// LockFile returns the lock at path, not yet taken, and makes its file if need be.
func LockFile(path string) *flock.Flock {
	// NFS locks only a file that is open for writing. A local disk also locks one
	// that another user made, and that we may only read.
	flag := os.O_CREATE | os.O_RDWR
	if file, err := os.OpenFile(path, flag, 0o666); err == nil {
		file.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		flag = os.O_CREATE | os.O_RDONLY
	}
	return flock.New(path, flock.SetFlag(flag), flock.SetPermissions(0o666))
}
