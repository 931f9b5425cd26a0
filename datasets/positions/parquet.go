package positions

import (
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"alquerque/game"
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

// schemaOf goes through a struct type, because a parquet.Group sorts its columns by name.
func schemaOf(columns []column) *parquet.Schema {
	types := [...]reflect.Type{
		wholeKind: reflect.TypeFor[int64](), numberKind: reflect.TypeFor[float64](), flagKind: reflect.TypeFor[bool](),
		wordKind: reflect.TypeFor[string](), nameKind: reflect.TypeFor[string](),
	}
	var fields []reflect.StructField
	for i, c := range columns {
		tag := c.name
		if c.optional {
			tag += ",optional"
		}
		switch {
		case c.varied:
			tag += ",plain"
		case c.kind != flagKind:
			tag += ",dict"
		}
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("C", i), Type: types[c.kind], Tag: reflect.StructTag(fmt.Sprintf("parquet:%q", tag))})
	}
	return parquet.NewSchema("positions", parquet.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface()))
}

func (p *parquetWriter) write(at *cursor) error {
	for i := range p.columns {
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
