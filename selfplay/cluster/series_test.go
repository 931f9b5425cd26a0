package cluster

import (
	"slices"
	"testing"

	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
)

// This engine reads its option only once, so its moves show whether it was started again.
func TestWorkersKeepEnginesOnlyForRunsWithAStandby(t *testing.T) {
	t.Parallel()
	engine := testengine.Spec("ordered-at-start")
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Server: access, Engines: setupOf(t, engine).Bots})
	runner := connect(t, access, nil)
	for _, standby := range []*selfplay.Standby{nil, {}} {
		kept := false
		// A run may begin before the last one has put its engines by, so there are several.
		for i := 0; !kept && (i < 2 || standby != nil && i < 50); i++ {
			setup := setupOf(t, engine+",option.Move Order="+[]string{"1", "2", "3"}[i%3], "random")
			fresh, err := play(t.Context(), selfplay.Local{Workers: 1}, setup, 1, nil)
			testkit.Check(t, err)
			setup.Standby = standby
			got, err := play(t.Context(), runner, setup, 1, nil)
			testkit.Check(t, err)
			kept = !slices.Equal(got[0].Moves, fresh[0].Moves)
		}
		if kept != (standby != nil) {
			t.Errorf("with the standby %v, the engine was kept: %v", standby, kept)
		}
	}
}
