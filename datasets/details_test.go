package datasets

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"alquerque/internal/record"
	"alquerque/internal/testkit"
)

// early is details as a file has them that lacks the columns of grown.
type early struct {
	Restarted []record.Restart `parquet:"restarts,list"`
}

type grown struct {
	Restarted []record.Restart `parquet:"restarts,list"`
	Counts    [][]int32        `parquet:"counts,list" parquet-element:",list"`
	Words     [][]string       `parquet:"words,list" parquet-element:",list"`
}

// reread stores rows after another column, and reads them as grown.
func reread[T any](t *testing.T, layout any, rows []T) []grown {
	var content bytes.Buffer
	w := parquet.NewGenericWriter[any](&content, parquet.SchemaOf(layout), parquet.PageBufferSize(1000))
	for range rows {
		_, err := w.ColumnWriters()[0].WriteRowValues([]parquet.Value{parquet.Int64Value(0).Level(0, 0, 0)})
		testkit.Check(t, err)
	}
	testkit.Check(t, writeDetails(w.ColumnWriters(), 1, rows))
	testkit.Check(t, w.Close())
	file, err := parquet.OpenFile(bytes.NewReader(content.Bytes()), int64(content.Len()))
	testkit.Check(t, err)
	read, err := readDetails[grown](file.RowGroups()[0].ColumnChunks()[1:], len(rows))
	testkit.Check(t, err)
	return read
}

func TestANewColumnNeedsOnlyItsField(t *testing.T) {
	want, before := make([]grown, 200), make([]early, 200)
	for i := 0; i < len(want); i += 3 {
		want[i].Restarted = []record.Restart{{Side: "black", Ending: Hang, Note: string(rune('a' + i))}, {Side: "white"}}
		before[i].Restarted = want[i].Restarted
	}
	type older struct {
		ID int64
		early
	}
	if diff := cmp.Diff(want, reread(t, older{}, before)); diff != "" {
		t.Errorf("a file without the column:\n%s", diff)
	}
	for i := 0; i < len(want); i += 2 {
		want[i].Counts = [][]int32{nil, {int32(i), 0, 7}, make([]int32, 3*i+1), nil}
		want[i+i/2%2].Words = [][]string{{"a", "b"}, nil, {"c"}}
	}
	type newer struct {
		ID int64
		grown
	}
	if diff := cmp.Diff(want, reread(t, newer{}, want)); diff != "" {
		t.Errorf("a file with the column:\n%s", diff)
	}
}
