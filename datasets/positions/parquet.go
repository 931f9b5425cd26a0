package positions

import (
	"io"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"alquerque/game"
	"alquerque/internal/tablefile"
)

const (
	// batchRows keeps the cells on their way to the columns within the processor's cache.
	batchRows = 256
	// groupRows bounds the memory, because a row group is held until it is whole.
	groupRows = 1 << 18
)

type parquetWriter struct {
	file    *parquet.GenericWriter[any]
	columns []column
	// batch holds the cells of each column that are not yet written.
	batch [][]parquet.Value
	rows  int
}

func newParquetWriter(w io.Writer, columns []column, rules game.Rules) *parquetWriter {
	file := parquet.NewGenericWriter[any](w, schemaOf(columns), parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
		parquet.KeyValueMetadata("format", "alquerque-positions"), parquet.KeyValueMetadata("version", "1"),
		parquet.KeyValueMetadata("quiet_limit", strconv.Itoa(rules.Limit())))
	return &parquetWriter{file: file, columns: columns, batch: make([][]parquet.Value, len(columns))}
}

func schemaOf(columns []column) *parquet.Schema {
	nodes := [...]parquet.Node{
		wholeKind: parquet.Int(64), numberKind: parquet.Leaf(parquet.DoubleType), flagKind: parquet.Leaf(parquet.BooleanType),
		wordKind: parquet.String(), nameKind: parquet.String(),
	}
	var layout tablefile.Layout
	for _, c := range columns {
		node := parquet.Encoded(nodes[c.kind], &parquet.Plain)
		if !c.varied && c.kind != flagKind {
			node = parquet.Encoded(nodes[c.kind], &parquet.RLEDictionary)
		}
		if c.list != nil {
			node = parquet.Optional(parquet.List(node))
		} else if c.optional {
			node = parquet.Optional(node)
		}
		layout.Add(c.name, node)
	}
	return layout.Schema("positions")
}

func (p *parquetWriter) write(at *cursor) error {
	for i := range p.columns {
		if list := p.columns[i].list; list != nil {
			p.batch[i] = asList(list(at, p.batch[i]), len(p.batch[i]), i)
			continue
		}
		cell := p.columns[i].cell(at)
		if p.columns[i].optional && !cell.IsNull() {
			cell.SetDefinitionLevel(1)
		}
		cell.SetColumnIndex(i)
		p.batch[i] = append(p.batch[i], cell)
	}
	p.rows++
	if p.rows%batchRows != 0 {
		return nil
	}
	if err := p.writeBatch(); err != nil {
		return err
	}
	at.text = at.text[:0]
	if p.rows%groupRows == 0 {
		return p.file.Flush()
	}
	return nil
}

// asList makes one cell of the values from first on.
func asList(values []parquet.Value, first, column int) []parquet.Value {
	if first == len(values) {
		return append(values, parquet.NullValue().Level(0, 0, column))
	}
	for i := first; i < len(values); i++ {
		values[i].SetColumnIndex(column)
		values[i].SetRepetitionLevel(min(i-first, 1))
		values[i].SetDefinitionLevel(2) // the list is there, and so is an element
	}
	return values
}

func (p *parquetWriter) writeBatch() error {
	for i, out := range p.file.ColumnWriters() {
		if _, err := out.WriteRowValues(p.batch[i]); err != nil {
			return err
		}
		p.batch[i] = p.batch[i][:0]
	}
	return nil
}

func (p *parquetWriter) close() error {
	if err := p.writeBatch(); err != nil {
		return err
	}
	return p.file.Close()
}
