package outdir

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

var album = Kind{Name: "an album", Marker: "album.json"}

func folderOf(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	return dir
}

func TestClaim(t *testing.T) {
	for _, c := range []struct {
		kind      Kind
		dir, want string
	}{
		{album, filepath.Join(t.TempDir(), "new", "deep"), ""},
		{album, folderOf(t, ".hidden", "lost+found"), ""},
		{album, folderOf(t, "album.json", "notes.txt"), ""},
		{album, folderOf(t, "notes.txt"), "other files (such as notes.txt)"},
		{Kind{Name: "a new album"}, folderOf(t, "album.json"), "other files (such as album.json)"},
		{album, testkit.File(t, "album", ""), "is a file"},
		{album, "", "has no name"},
	} {
		lock, err := c.kind.Claim(c.dir)
		if err == nil {
			defer lock.Close()
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.dir, err, c.want)
		}
		if _, statErr := os.Stat(filepath.Join(c.dir, lockName)); err != nil && statErr == nil {
			t.Errorf("%s was refused, but has a lock file", c.dir)
		}
	}
}

func TestSecondWriterIsRefusedOrWaits(t *testing.T) {
	dir := t.TempDir()
	first, err := album.Claim(dir)
	testkit.Check(t, err)
	if _, err := album.Claim(dir); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	waits := 0
	if _, err := WaitLock(ctx, dir, func() { waits++ }); !errors.Is(err, context.Canceled) || waits != 1 {
		t.Errorf("got %v", err)
	}
	go first.Close()
	second, err := WaitLock(t.Context(), dir, func() {})
	testkit.Check(t, err)
	second.Close()
}

func TestOnlyOurOwnTemporaryFilesAreRemoved(t *testing.T) {
	const temporary = ".album.json.ABCDEFGH.partial"
	kept := map[string]bool{temporary: false, ".draft.partial": true, ".notes.chapter1.partial": true}
	dir := folderOf(t, temporary, ".draft.partial", ".notes.chapter1.partial")
	lock, err := album.Claim(dir)
	testkit.Check(t, err)
	defer lock.Close()
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: kept is %v", name, !want)
		}
	}
}

func TestAFileHasOneWriter(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "rows.csv")
	for _, name := range []string{".rows.csv.ABCDEFGH.partial", ".other.csv.ABCDEFGH.partial"} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	for range 2 {
		release, err := ClaimFile(path)
		testkit.Check(t, err)
		if _, err := ClaimFile(path); err == nil || !strings.Contains(err.Error(), "rows.csv is in use") {
			t.Errorf("a second writer gets %v", err)
		}
		release()
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != ".other.csv.ABCDEFGH.partial" {
		t.Errorf("the folder holds %v", left)
	}
}
