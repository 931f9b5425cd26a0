package tablefile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"alquerque/internal/testkit"
)

// read returns a line for each row, with its label and numbers.
func read(path, label string, numbers ...string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return readContent(path, content, label, numbers...)
}

func readContent(path string, content []byte, label string, numbers ...string) (string, error) {
	names := append([]string{label}, numbers...)
	table, err := open(path, bytes.NewReader(content), Names{
		Score: func(cells []string) int {
			return len(slices.DeleteFunc(cells, func(cell string) bool { return !slices.Contains(names, strings.TrimSpace(cell)) }))
		},
		Same: strings.EqualFold,
	})
	if err != nil {
		return "", err
	}
	return readTable(table, label, numbers...)
}

func readTable(table *Table, label string, numbers ...string) (string, error) {
	names := append([]string{label}, numbers...)
	columns := make([]int, len(names))
	for i, name := range names {
		if columns[i] = slices.IndexFunc(table.Columns, func(c Column) bool { return c.Name == name }); columns[i] < 0 {
			return "", fmt.Errorf("%s has no column %s", table.Name, name)
		}
	}
	var text strings.Builder
	err := table.Read(columns, func(row *Row) error {
		err, values := row.Whole(), make([]float64, len(numbers))
		for i := 0; err == nil && i < len(values); i++ {
			values[i], err = row.Number(columns[i+1])
		}
		fmt.Fprintln(&text, row.Text(columns[0]), values)
		return table.At(row.Line, err)
	})
	return text.String(), err
}

var savedForms = []string{
	"g,y,my_x\na,0.5,-1.25\nb,1,\n",
	"\ufeffg,y,my_x\r\na,0.5,-1.25\r\n\r\n,,\r\nb,1,NA",
	"sep=;\nResults, by y\n\ng;y;my_x;\na;0,5;-1,250;\nb;1;;\n",
	"g\ty\tmy_x\na\t.5\t−1.25\nb\tYes\tnan\n",
	"```csv\ng,y,my_x\n// note\na,0.5,-1.25\nb,1,\n```",
	",g,y,my_x\n0,\"a\",\"0,5\",\"-1,25\"\n# note\n,G,Y,my_x\n1,b,True,null\n",
	"# g,y,my_x\na,5.0e-01,-1.25e+00\n# g,y,my_x\nb,1.0e+00,nan\n",
	"# made today\n# g y my_x\na  5.0e-01 -1.25e+00\nb 1.0e+00 nan\n# the very last line\n",
	"# g, y, my_x, and no more\ng,y,my_x\na,0.5,-1.25\nb,1,\n",
	"g | y | my_x\na | 5e-1 | -125e-2 \nb | +1 | \n",
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for _, text := range savedForms {
		if got, err := read(testkit.File(t, "t.csv", text), "g", "y", "my_x"); got != "a [0.5 -1.25]\nb [1 NaN]\n" || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                  "t.csv: the file is empty",
		`{"g":1,"y":1}`:                        "must be CSV or Parquet",
		"PAR1\x15 and no more":                 "t.csv is a damaged or unfinished Parquet file",
		"PK\x03\x04\x00\x00":                   "save a workbook as CSV",
		"g,y,x\na,1,win\n":                     `t.csv:2: it holds "win"`,
		"title\ng,y,x\na,1,1\n\na,black,1\n":   `t.csv:5: it holds "black"`,
		"g,y,x\na,1\n":                         "t.csv:2: the header names 3 columns, but this row has 2",
		"g,y,x\na,0,5,1\n":                     "t.csv:2: the row has 4 cells, but the header names 3",
		"g,y,x\na,1,1\n\"a,1,1\na,1,1\n":       "t.csv:3: a quoted cell is never closed",
		"g,y,x\na\"b,1,1\n":                    `t.csv:2: column 2: bare "`,
		"g;y;x\na;1;1,234\n":                   `the comma in "1,234" may be a decimal mark or separate thousands`,
		"g;y;x\na;0,5;1\na;1;1.234\n":          `t.csv:3: the numbers have both points ("1.234") and commas ("0,5")`,
		"g,y,x\n" + strings.Repeat("a", 2<<20): "t.csv:2: the row is longer than the limit",
	} {
		if _, err := read(testkit.File(t, "t.csv", text), "g", "y", "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

// expectColumns checks that each column holds its three cells 1,500 times over.
func expectColumns(t *testing.T, path string, cells map[string][3]string) {
	t.Helper()
	for name, c := range cells {
		want := strings.Repeat(fmt.Sprintf("16777217 [%s]\n16777218 [%s]\n [%s]\n", c[0], c[1], c[2]), 1500)
		if got, err := read(path, "g", name); got != want || err != nil {
			t.Errorf("%s, %s: got %.70q (%v), want %.70q", filepath.Base(path), name, got, err, want)
		}
	}
}

func TestParquetFromDuckDB(t *testing.T) {
	dir, cells := t.TempDir(), map[string][3]string{"record_b": {"0", "1", "2"}}
	query := "SELECT [1, i] AS list, {'a': i, 'b': i % 3} AS record, [16777217, 16777218][i % 3 + 1] AS g, DATE '2020-01-01' AS day"
	for kinds, pair := range map[string][2]string{
		"TINYINT SMALLINT INTEGER BIGINT HUGEINT": {"-3", "100"}, "UTINYINT USMALLINT UHUGEINT": {"3", "200"},
		"UINTEGER": {"3e+09", "4e+09"}, "UBIGINT": {"3", "1e+19"}, "BOOLEAN": {"0", "1"},
		"FLOAT DOUBLE DECIMAL(4,2) DECIMAL(18,3) DECIMAL(38,10) VARCHAR": {"-1.25", "30.5"},
	} {
		for kind := range strings.FieldsSeq(kinds) {
			query += fmt.Sprintf(`, ['%s', '%s'][i %% 3 + 1]::%s AS "%[3]s"`, pair[0], pair[1], kind)
			cells[kind] = [3]string{pair[0], pair[1], "NaN"}
		}
	}
	settings := []string{"COMPRESSION uncompressed", "COMPRESSION snappy", "COMPRESSION gzip", "COMPRESSION zstd, ROW_GROUP_SIZE 2048",
		"COMPRESSION brotli", "COMPRESSION lz4", "PARQUET_VERSION v2", "PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0"}
	if testing.Short() {
		settings = settings[len(settings)-2:]
	}
	script := "CREATE TABLE t AS " + query + " FROM range(4500) r(i);"
	for i, setting := range settings {
		script += fmt.Sprintf("COPY t TO '%d.parquet' (%s);", i, setting)
	}
	testkit.DuckDB(t, dir, script)
	for i := range settings {
		expectColumns(t, filepath.Join(dir, fmt.Sprint(i, ".parquet")), cells)
	}
	for name, want := range map[string]string{"list": "row 1: it holds lists", "day": "row 1: its type is DATE"} {
		if _, err := read(filepath.Join(dir, "0.parquet"), "g", name); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWideDeltasAreRead(t *testing.T) {
	dir := t.TempDir()
	testkit.DuckDB(t, dir, `CREATE TABLE t AS SELECT i AS g, (hash(i) % 4294967296)::UINTEGER AS hashed, (3000000000 + i)::UINTEGER AS high,
	(hashed::BIGINT - 2147483648)::INTEGER AS signed, (signed // 2 - 5)::INTEGER AS narrow, hashed::BIGINT AS long,
	hash(i) AS hash, (hash::HUGEINT - 9223372036854775808)::BIGINT AS wide, (hashed % 65536)::USMALLINT AS short, (signed / 7)::FLOAT AS float,
	if(i % 3 = 0, NULL, signed) AS gaps, (signed / 300)::DECIMAL(9, 2) AS cents FROM range(3000) r(i);
	COPY t TO '1.parquet'; COPY t TO '2.parquet' (PARQUET_VERSION v2, ROW_GROUP_SIZE 2048);`)
	for name := range strings.FieldsSeq("hashed high signed narrow long hash wide short float gaps cents") {
		for _, columns := range [][2]string{{"g", name}, {name, "g"}} {
			want, err := read(filepath.Join(dir, "1.parquet"), columns[0], columns[1])
			testkit.Check(t, err)
			got, err := read(filepath.Join(dir, "2.parquet"), columns[0], columns[1])
			if err != nil || got != want {
				t.Errorf("%v: got %.70q, %v", columns, got, err)
			}
		}
	}
}

func TestFilesFromPandas(t *testing.T) {
	dir := t.TempDir()
	testkit.Pandas(t, dir, `import pandas as pd, decimal
def column(cells, kind): return pd.Series(cells * 1500, dtype=kind)
t = pd.DataFrame({kind: column([-1.25, 30.5, None], kind) for kind in ["float16", "float32", "float64", "Float64", "category"]})
t["g"] = column([16777217, 16777218, None], "float64")
t["decimal"] = column([decimal.Decimal("-1.25"), decimal.Decimal("30.5"), None], "object")
t["int8"], t["Int64"], t["uint16"] = column([-3, 0, 3], "int8"), column([-3, 0, None], "Int64"), column([0, 1, 65535], "uint16")
t["bool"], t["boolean"] = column([True, False, True], "bool"), column([True, False, None], "boolean")
t["value"], t["nothing"] = column(["1", "0.5", None], "category"), None
t.index = t.index[::-1].astype(str)
t.to_parquet("0.parquet")
t.to_parquet("1.parquet", compression="zstd", row_group_size=1000, data_page_size=100, data_page_version="2.0", use_dictionary=False)
t.assign(g=t.g.astype("Int64")).to_csv("2.csv")`)
	cells := map[string][3]string{
		"int8": {"-3", "0", "3"}, "Int64": {"-3", "0", "NaN"}, "uint16": {"0", "1", "65535"}, "bool": {"1", "0", "1"},
		"boolean": {"1", "0", "NaN"}, "value": {"1", "0.5", "NaN"}, "nothing": {"NaN", "NaN", "NaN"},
	}
	for name := range strings.FieldsSeq("float16 float32 float64 Float64 category decimal") {
		cells[name] = [3]string{"-1.25", "30.5", "NaN"}
	}
	for _, name := range []string{"0.parquet", "1.parquet", "2.csv"} {
		expectColumns(t, filepath.Join(dir, name), cells)
	}
	if got, err := read(filepath.Join(dir, "0.parquet"), "float16"); !strings.HasPrefix(got, "-1.25 []\n30.5 []\n []\n") {
		t.Errorf("half floats as text are %.40q, %v", got, err)
	}
}

func TestListsRunOverBatchesPagesAndGroups(t *testing.T) {
	type record struct {
		Words []string `parquet:"words,list,plain"`
	}
	records := make([]record, 300)
	for i := range records {
		for j := range i {
			records[i].Words = append(records[i].Words, fmt.Sprint(i, "-", j))
		}
	}
	var file bytes.Buffer
	testkit.Check(t, parquet.Write(&file, records, parquet.PageBufferSize(500), parquet.MaxRowsPerRowGroup(129), parquet.Compression(&parquet.Snappy)))
	table, err := open("t.parquet", &file, Names{})
	testkit.Check(t, err)
	var got []record
	testkit.Check(t, table.Read([]int{0, 0}, func(row *Row) error {
		got = append(got, record{row.List(0)})
		return nil
	}))
	if !reflect.DeepEqual(got, records) {
		t.Errorf("got %d lists: %.200s", len(got), fmt.Sprint(got))
	}
}

// The layouts of lists that the format's rules of backward compatibility name, and today's.
func TestListsOfEveryLayoutHaveTheirOwnName(t *testing.T) {
	text, list := parquet.String(), func(name string, node parquet.Node) parquet.Node { return parquet.Group{name: parquet.Repeated(node)} }
	for i, c := range []struct {
		node parquet.Node
		want string
	}{
		{list("array", text), "moves"}, {list("moves_tuple", text), "moves"}, {list("str", text), "moves"},
		{list("bag", parquet.Group{"array_element": text}), "moves"}, {list("bag", parquet.Group{"array": text}), "moves"},
		{list("list", parquet.Group{"item": text}), "moves"}, {list("array", parquet.Group{"item": text}), "moves_item"},
		{list("list", parquet.Group{"element": parquet.Group{"list": text}}), "moves_list"},
	} {
		var content bytes.Buffer
		w := parquet.NewWriter(&content, parquet.NewSchema("t", parquet.Group{"moves": c.node}))
		_, err := w.WriteRows([]parquet.Row{{parquet.ValueOf("a").Level(0, 1, 0), parquet.ValueOf("b").Level(1, 1, 0)}})
		testkit.Check(t, errors.Join(err, w.Close()))
		file, err := openFile(bytes.NewReader(content.Bytes()), int64(content.Len()))
		testkit.Check(t, err)
		file.Metadata().Schema[1].ConvertedType.Set(deprecated.List)
		footer, err := footerOf(file.Metadata())
		testkit.Check(t, err)
		content.Write(footer)
		table, err := open("t.parquet", &content, Names{})
		testkit.Check(t, err)
		var got []string
		testkit.Check(t, table.Read([]int{0}, func(row *Row) error {
			got = row.List(0)
			return nil
		}))
		if table.Columns[0].Name != c.want || fmt.Sprint(got) != "[a b]" {
			t.Errorf("layout %d: %s holds %v", i, table.Columns[0].Name, got)
		}
	}
}

func TestAFolderIsOneTable(t *testing.T) {
	dir := t.TempDir()
	testkit.DuckDB(t, dir, `CREATE TABLE t AS FROM (VALUES ('a/b é', 1, 0.5), ('a/b é', NULL, 1), ('c', 2, 0)) v(g, x, y);
		COPY t TO 'p' (FORMAT parquet, PARTITION_BY (g, x)); COPY t TO 'c' (FORMAT csv, PARTITION_BY (g, x), WRITE_PARTITION_COLUMNS);`)
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "p", "_SUCCESS"), nil, 0o666))
	readFolder := func(path string) (string, error) {
		folder, err := Open(filepath.Join(dir, path), Names{Score: func(cells []string) int { return len(cells) }, Same: strings.EqualFold})
		testkit.Check(t, err)
		defer folder.Close()
		return readTable(&folder.Table, "g", "x", "y")
	}
	const all = "a/b é [1 0.5]\na/b é [NaN 1]\nc [2 0]\n"
	for path, want := range map[string]string{"p": all, "c": all, "p/g=c/x=2/data_0.parquet": "c [2 0]\n"} {
		if got, err := readFolder(path); got != want || err != nil {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "c", "more.csv"), []byte("g,y,x\n"), 0o666))
	if _, err := readFolder("c"); !strings.Contains(fmt.Sprint(err), "more.csv has other columns than") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := readContent("t.csv", content, "g", "y", "my_x"); err != nil && !strings.HasPrefix(err.Error(), "t.csv") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
