package spsa

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"alquerque/selfplay/internal/runstore"
)

// A folder of the first version has no tune.json. Its run has a fixed length and
// fixed steps, and its values can be found again only with its own schedule.

// fixedSchedule is [walk.schedule] after k of n pairs, as fishtest states it.
func fixedSchedule(k, n, finalRate float64) (widening, gain float64) {
	widening = math.Pow(n/k, 0.101)
	return widening, finalRate * math.Pow(1.1*n/(0.1*n+k), 0.602) / widening
}

// adoptFirstVersion sets t up as that version did, if the folder is of that version.
// The dataset then refuses a command that differs from the first.
func (t *tuner) adoptFirstVersion() error {
	stored, err := runstore.Stored(t.inDir(gamesFolder))
	if stored == nil || !strings.Contains(stored.Settings.Plan, " games in batches of ") {
		return err
	}
	t.firstVersion, t.Time, t.Games = true, 0, cmp.Or(t.Games, 10_000)
	t.Rate = cmp.Or(t.Rate, 0.5/math.Sqrt(float64(t.Games/2)))
	t.asked = slices.Clone(t.asked)
	for i, p := range t.asked {
		if _, rest, ok := strings.Cut(stored.Settings.Plan, fmt.Sprintf(", %s=%g:%g:", p.Name, p.Min, p.Max)); ok && p.Step == 0 {
			_, _ = fmt.Sscanf(rest, "%g", &t.asked[i].Step) // if it fails, the plans differ
		}
	}
	t.state.Survey = Survey{Parameters: t.asked, Left: []Omission{}, Restarts: t.spec.Kind() == "ugi"}
	return nil
}
