package usercache

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/internal/textfile"
)

// PseudonymSecret is made once for each user, so that a person has one pseudonym in
// the output of all commands. The whole file is the secret, so it has no format.
func PseudonymSecret(ctx context.Context) (string, error) {
	path, err := Path(filepath.Join("pseudonyms", "secret"))
	if err != nil {
		return "", err
	}
	if secret, err := textfile.Read(path, 1<<10); !errors.Is(err, fs.ErrNotExist) {
		return string(secret), err
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Dir(path)), 0o777); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	lock, err := outdir.WaitLock(ctx, filepath.Dir(path), func() {})
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if secret, err := textfile.Read(path, 1<<10); !errors.Is(err, fs.ErrNotExist) {
		return string(secret), err // Another run was quicker.
	}
	secret := rand.Text() + "\n"
	return secret, atomicfile.Write(path, []byte(secret))
}
