package main

import (
	"os"
	"path/filepath"
	"testing"

	"alquerque/internal/testkit"
)

func TestBundleFindsTheLadderBesideItsBots(t *testing.T) {
	easy := testkit.File(t, "easy.toml", `kind = "random"`)
	testkit.Check(t, os.CopyFS(filepath.Dir(easy), os.DirFS("../../selfplay/ladder/testdata/v1")))
	ladders := laddersBeside([]string{"level:3", easy, easy, testkit.File(t, "alone.toml", `kind = "random"`)})
	if len(ladders) != 1 || len(ladders[0].Levels) != 4 {
		t.Errorf("got %+v", ladders)
	}
}
