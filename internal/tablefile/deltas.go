package tablefile

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// DuckDB stores a 32-bit column as differences of up to 33 bits, which the library reads as
// other numbers, with no error. Differences look alike in columns of both widths, so we read
// them through a description of the file that calls the column 64 bits wide.

func hasNarrowDeltas(chunk format.ColumnChunk) bool {
	encodings := chunk.MetaData.Encoding
	isOther := func(e format.Encoding) bool {
		return e != format.DeltaBinaryPacked && e != format.RLE && e != format.BitPacked // The last two are for nulls and lists.
	}
	return chunk.MetaData.Type == format.Int32 && slices.Contains(encodings, format.DeltaBinaryPacked) && !slices.ContainsFunc(encodings, isOther)
}

// widened returns the file with INT64 for the type of every INT32 column.
func widened(file *parquet.File) (*parquet.File, error) {
	metadata := *file.Metadata()
	metadata.Schema = slices.Clone(metadata.Schema)
	for i, e := range metadata.Schema {
		if kind, isLeaf := e.Type.Get(); isLeaf && kind == format.Int32 {
			metadata.Schema[i] = format.SchemaElement{Type: thrift.New(format.Int64), RepetitionType: e.RepetitionType, Name: e.Name}
		}
	}
	footer, err := footerOf(&metadata)
	if err != nil {
		return nil, err
	}
	return openFile(extended{file, footer}, file.Size()+int64(len(footer)))
}

func footerOf(metadata *format.FileMetaData) ([]byte, error) {
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), metadata)
	return append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), "PAR1"...), err
}

// extended is a file with a second footer after its own.
type extended struct {
	file   *parquet.File
	footer []byte
}

func (e extended) ReadAt(p []byte, at int64) (n int, err error) {
	if at < e.file.Size() {
		if n, err = e.file.ReadAt(p, at); err != io.EOF {
			return n, err
		}
	}
	more, err := bytes.NewReader(e.footer).ReadAt(p[n:], at+int64(n)-e.file.Size())
	return n + more, err
}

// narrowed gives the values of a widened column their own type again.
type narrowed struct{ parquet.ValueReader }

func (r narrowed) ReadValues(values []parquet.Value) (int, error) {
	n, err := r.ValueReader.ReadValues(values)
	for i, v := range values[:n] {
		if !v.IsNull() {
			values[i] = parquet.Int32Value(int32(v.Int64())).Level(v.RepetitionLevel(), v.DefinitionLevel(), v.Column())
		}
	}
	return n, err
}
