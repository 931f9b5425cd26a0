package positions

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"alquerque/internal/format"
)

// textWriter writes a line for each row: CSV or JSON Lines.
type textWriter struct {
	out     *bufio.Writer
	columns []column
	// before holds what stands before each cell, and end what follows the last.
	before []string
	end    string
	// null is an empty cell, and quote stands around a word.
	null, quote string
	// escape spells a name, and names keeps its answers.
	escape func(string) string
	names  map[string]string
	// A list is JSON in both formats, so CSV puts it between quotes and doubles those inside.
	listQuote string
	list      []parquet.Value
}

const textBuffer = 1 << 16

func newCSVWriter(w io.Writer, columns []column) *textWriter {
	t := &textWriter{out: bufio.NewWriterSize(w, textBuffer), columns: columns, end: "\n", listQuote: `"`, escape: csvCell, names: map[string]string{}}
	separator := ""
	for _, c := range columns {
		t.out.WriteString(separator + c.name)
		t.before, separator = append(t.before, separator), ","
	}
	t.out.WriteString(t.end) // A bufio.Writer keeps its first error for Flush.
	return t
}

func csvCell(name string) string {
	var cell strings.Builder
	_ = csv.NewWriter(&cell).WriteAll([][]string{{format.Guarded(name)}}) // A Builder does not fail.
	return strings.TrimSuffix(cell.String(), "\n")
}

func newJSONWriter(w io.Writer, columns []column) *textWriter {
	t := &textWriter{out: bufio.NewWriterSize(w, textBuffer), columns: columns, end: "}\n", null: "null", quote: `"`, escape: jsonString, names: map[string]string{}}
	separator := "{"
	for _, c := range columns {
		t.before, separator = append(t.before, separator+jsonString(c.name)+":"), ","
	}
	return t
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // Any string can be written.
	return string(quoted)
}

func (t *textWriter) write(at *cursor) error {
	line := t.out.AvailableBuffer()
	at.text = at.text[:0]
	for i := range t.columns {
		line = append(line, t.before[i]...)
		if c := &t.columns[i]; c.list != nil {
			t.list = c.list(at, t.list[:0])
			line = t.appendList(line, c.kind)
		} else {
			line = t.appendCell(line, c.kind, c.cell(at))
		}
	}
	_, err := t.out.Write(append(line, t.end...))
	return err
}

func (t *textWriter) appendList(line []byte, k kind) []byte {
	if len(t.list) == 0 {
		return append(line, t.null...)
	}
	line = append(append(line, t.listQuote...), '[')
	for _, cell := range t.list {
		if k == wordKind {
			line = append(append(append(line, t.listQuote...), '"'), cell.ByteArray()...)
			line = append(append(line, t.listQuote...), '"')
		} else {
			line = t.appendCell(line, k, cell)
		}
		line = append(line, ',')
	}
	line[len(line)-1] = ']'
	return append(line, t.listQuote...)
}

func (t *textWriter) appendCell(line []byte, k kind, cell parquet.Value) []byte {
	switch {
	case cell.IsNull():
		return append(line, t.null...)
	case k == wholeKind:
		return strconv.AppendInt(line, cell.Int64(), 10)
	case k == numberKind && cell.Double() == float64(int64(cell.Double())):
		return strconv.AppendInt(line, int64(cell.Double()), 10) // several times faster
	case k == numberKind:
		return strconv.AppendFloat(line, cell.Double(), 'f', -1, 64)
	case k == flagKind:
		return strconv.AppendBool(line, cell.Boolean())
	case k == wordKind:
		return append(append(append(line, t.quote...), cell.ByteArray()...), t.quote...)
	}
	escaped, known := t.names[string(cell.ByteArray())]
	if !known {
		name := string(cell.ByteArray())
		escaped = t.escape(name)
		t.names[name] = escaped
	}
	return append(line, escaped...)
}

func (t *textWriter) close() error { return t.out.Flush() }
