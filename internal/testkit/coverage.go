package testkit

import (
	"fmt"
	"math"
	"testing"
)

// Coverage counts the 95% intervals of a simulation, and those that held the truth.
type Coverage struct{ Held, All float64 }

// Add counts an interval.
func (c *Coverage) Add(held bool) {
	if c.All++; held {
		c.Held++
	}
}

func (c Coverage) String() string { return fmt.Sprintf("%.1f%% of %.0f", 100*c.Held/c.All, c.All) }

// Check fails unless 93% to 98% held, give or take a standard error of the simulation.
func (c Coverage) Check(t testing.TB, name string) {
	t.Helper()
	share, luck := c.Held/c.All, math.Sqrt(0.95*0.05/c.All)
	if t.Logf("%s: %v intervals hold the truth", name, c); !(share >= 0.93-luck && share <= 0.98+luck) {
		t.Errorf("%s: want 93%% to 98%%", name)
	}
}
