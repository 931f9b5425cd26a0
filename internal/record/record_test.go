package record

import (
	"reflect"
	"strings"
	"testing"
)

// The formats rely on these, so a new column that breaks one fails here first.
func TestEveryColumnIsAListWithOneName(t *testing.T) {
	for _, c := range Columns {
		field := reflect.TypeFor[Details]().Field(c.index)
		if field.Type.Kind() != reflect.Slice || field.Tag.Get("json") != c.Name+",omitempty" || field.Tag.Get("parquet") != c.Name+",list" {
			t.Errorf(`%s must be a slice with the tags json:"NAME,omitempty" and parquet:"NAME,list"`, field.Name)
		}
	}
}

func TestDetachEditsOnlyTheCopysFreeText(t *testing.T) {
	type details struct {
		Restarted []Restart
		Counts    [][]int32
	}
	original := details{[]Restart{{"black", "hang", "ann"}}, [][]int32{{1, 2}, {}}}
	copied := original
	Detach(&copied, strings.ToUpper)
	original.Counts[0][0] = 9
	if want := (details{[]Restart{{"black", "hang", "ANN"}}, [][]int32{{1, 2}, nil}}); !reflect.DeepEqual(copied, want) || original.Restarted[0].Note != "ann" {
		t.Errorf("got %v from %v", copied, original)
	}
}
