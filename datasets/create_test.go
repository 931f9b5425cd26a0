package datasets_test

import (
	"iter"
	"os"
	"path/filepath"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func each(games []*datasets.Game) iter.Seq2[*datasets.Game, error] {
	return func(yield func(*datasets.Game, error) bool) {
		for _, g := range games {
			if !yield(g, nil) {
				return
			}
		}
	}
}

func TestCreateKilledInItsLastRenamesRunsAgain(t *testing.T) {
	games := testgames.Brief(8200)
	whole := testgames.Store(t, settings, games)
	const staging = ".alquerque-staging"
	for _, moved := range [][]string{nil, {firstPart}, {firstPart, "games-000001.parquet"}} {
		dir := t.TempDir()
		testkit.Check(t, os.CopyFS(filepath.Join(dir, staging), os.DirFS(whole)))
		for _, name := range moved {
			testkit.Check(t, os.Rename(filepath.Join(dir, staging, name), filepath.Join(dir, name)))
		}
		testkit.Check(t, datasets.Create(dir, settings, each(games[:2])))
		testgames.Same(t, testgames.Load(t, dir), games[:2])
	}
}

func TestCreateLeavesAUsersFilesAlone(t *testing.T) {
	games, dir := testgames.Many(2), t.TempDir()
	own := filepath.Join(dir, ".staging")
	testgames.Extend(t, own, settings, games)
	testkit.Check(t, os.WriteFile(filepath.Join(dir, firstPart), []byte("mine"), 0o666))
	wantError(t, datasets.Create(dir, settings, each(games)), "holds other files")
	testkit.Check(t, os.Remove(filepath.Join(dir, firstPart)))
	testkit.Check(t, datasets.Create(dir, settings, each(games[:1])))
	testgames.Same(t, testgames.Load(t, own), games)
}

func TestCheckOutput(t *testing.T) {
	dir := testgames.Store(t, settings, testgames.Many(2))
	for _, name := range []string{"all.parquet", firstPart, "Manifest.json", ".lock", "x.parquet/", "x.parquet/report", "sub/../all.parquet"} {
		wantError(t, datasets.CheckOutput(dir+"/"+name), "would break it")
	}
	for _, name := range []string{"", "all.csv", "report", "report/all.parquet", ".hidden.parquet", "../all.parquet", "../manifest.json"} {
		testkit.Check(t, datasets.CheckOutput(dir+"/"+name))
	}
	wantError(t, appendError(filepath.Join(dir, "inner.parquet"), settings), "would break it")
}
