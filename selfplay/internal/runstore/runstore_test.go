package runstore

import (
	"errors"
	"slices"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
)

func TestStoppedRunReplaysAndGoesOn(t *testing.T) {
	stopped := errors.New("stopped")
	// run takes games in batches of two, and stops before game number games.
	run := func(dir string, games int64) (played []int64) {
		err := With(dir, datasets.Settings{}, func(s *Store) error {
			for id := int64(0); ; id += 2 {
				stored, err := s.Replay(t.Context(), 2, s.Add)
				for next := id + int64(stored); err == nil && next < id+2; next++ {
					if next == games {
						return stopped
					}
					played, err = append(played, next), s.Add(&datasets.Game{ID: next, Start: game.Start()})
				}
				if err != nil {
					return err
				}
			}
		})
		if !errors.Is(err, stopped) {
			t.Fatal(err)
		}
		return played
	}
	dir := t.TempDir()
	run(dir, 3)
	if played := run(dir, 6); !slices.Equal(played, []int64{3, 4, 5}) || len(testgames.Load(t, dir)) != 6 {
		t.Errorf("the second run played %v", played)
	}
	if played := run("", 3); len(played) != 3 {
		t.Errorf("a run without a folder played %v", played)
	}
}
