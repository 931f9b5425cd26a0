package main

import "testing"

func TestOnlyTheDefaultTablesGrowAndTheUserMayRefuse(t *testing.T) {
	for _, test := range []struct {
		flags    tablesChoice
		variable string
		want     bool
	}{{want: true}, {variable: "1"}, {flags: tablesChoice{refused: true}}, {flags: tablesChoice{dir: "tables"}}} {
		t.Setenv(refusalVariable, test.variable)
		if got := test.flags.mayGrow(); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
