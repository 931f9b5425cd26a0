package fit

import (
	"fmt"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

func TestTableFindsItsColumnsAndWords(t *testing.T) {
	for text, want := range map[string]string{
		"Results, by y\nY,My X\ndraw,1\nY,My X\nWin,2\n1/2,3\nunknown,4\nloss,5\n": "[0.5 1 0.5 0]",
		"y,my_x,my_x\n":              `t.csv: the name "my_x" is duplicated`,
		"y,my_x\n1,win\n":            `t.csv:2: column "my_x" is not numeric: it holds "win"`,
		"y,my_x\n1,b\n\nblack,1\n":   `t.csv:4: column "y" is not numeric: it holds "black"` + "\n",
		"y,my_x\n1,2\nmy_x,y\n2,1\n": `t.csv:3: column "y" is not numeric: it holds "my_x"`,
		"y,my_x\n1\n":                "t.csv:2: the header names 2 columns, but this row has 1",
	} {
		read, err := readTable(t.Context(), testkit.File(t, "t.csv", text), TableOptions{Target: "y", Features: []string{"my_x"}})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(read.targets)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
