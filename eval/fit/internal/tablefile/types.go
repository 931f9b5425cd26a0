package tablefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

var errNested = errors.New("it holds lists or records")

func isNested(column *parquet.Column) bool { return !column.Leaf() || column.Repeated() }

// converterOf returns the way to read a Parquet column as numbers.
func (s *parquetSource) converterOf(column *parquet.Column, isResult bool) (converter, error) {
	if isNested(column) {
		return nil, errNested
	}
	number := plainNumbers[column.Type().Kind()]
	if logical := column.Type().LogicalType(); logical != nil {
		switch t := logical.Value.(type) {
		case *format.StringType, *format.EnumType:
			return func(cell parquet.Value) (float64, error) { return s.numbers.number(string(cell.ByteArray()), isResult) }, nil
		case *format.DecimalType:
			number = func(cell parquet.Value) float64 { return unscaled(cell) / math.Pow10(int(t.Scale)) }
		case *format.IntType:
			if !t.IsSigned {
				number = unsignedNumbers[column.Type().Kind()]
			}
		case *format.NullType:
			number = func(parquet.Value) float64 { return math.NaN() }
		default:
			number = nil
		}
	} else if s.isHalfFloat(column) {
		number = halfFloat
	}
	if number == nil {
		return nil, fmt.Errorf("its type is %v", column.Type())
	}
	return func(cell parquet.Value) (float64, error) { return number(cell), nil }, nil
}

var plainNumbers = map[parquet.Kind]func(parquet.Value) float64{
	parquet.Boolean: func(cell parquet.Value) float64 { return float64(cell.Byte()) },
	parquet.Int32:   unscaled,
	parquet.Int64:   unscaled,
	parquet.Float:   func(cell parquet.Value) float64 { return float64(cell.Float()) },
	parquet.Double:  parquet.Value.Double,
}

var unsignedNumbers = map[parquet.Kind]func(parquet.Value) float64{
	parquet.Int32: func(cell parquet.Value) float64 { return float64(cell.Uint32()) },
	parquet.Int64: func(cell parquet.Value) float64 { return float64(cell.Uint64()) },
}

// isHalfFloat asks the file's own schema, because the library shows such a column as plain bytes.
func (s *parquetSource) isHalfFloat(column *parquet.Column) bool {
	return slices.ContainsFunc(s.file.Metadata().Schema, func(element format.SchemaElement) bool {
		_, isHalf := element.LogicalType.Value.(*format.Float16Type)
		return isHalf && element.Name == column.Name()
	})
}

// hasWideDeltas reports whether DuckDB may have stored a 32-bit column as differences of 33 bits,
// which the library reads as other numbers, with no error. Numbers less than 2³¹ apart are safe.
func (s *parquetSource) hasWideDeltas(column *parquet.Column) bool {
	file := s.file.Metadata()
	if !strings.HasPrefix(file.CreatedBy, "DuckDB") || column.Type().Kind() != parquet.Int32 {
		return false
	}
	return slices.ContainsFunc(file.RowGroups, func(group format.RowGroup) bool {
		chunk := group.Columns[column.Index()].MetaData
		least, most := chunk.Statistics.MinValue, chunk.Statistics.MaxValue
		if !slices.Contains(chunk.Encoding, format.DeltaBinaryPacked) || len(least) != 4 || len(most) != 4 {
			return false
		}
		low, high := binary.LittleEndian.Uint32(least), binary.LittleEndian.Uint32(most)
		return high-low > math.MaxInt32 || isUnsigned(column) && high > math.MaxInt32
	})
}

func isUnsigned(column *parquet.Column) bool {
	logical := column.Type().LogicalType()
	if logical == nil {
		return false
	}
	integer, ok := logical.Value.(*format.IntType)
	return ok && !integer.IsSigned
}

// unscaled returns the digits of a decimal as a whole number.
func unscaled(cell parquet.Value) float64 {
	switch cell.Kind() {
	case parquet.Int32:
		return float64(cell.Int32())
	case parquet.Int64:
		return float64(cell.Int64())
	}
	x := 0.0
	for i, b := range cell.ByteArray() { // two's complement, high byte first
		if x = 256*x + float64(b); i == 0 {
			x = float64(int8(b))
		}
	}
	return x
}

// halfFloat reads IEEE 754's 16-bit format: a sign, 5 bits of exponent and 10 of fraction.
func halfFloat(cell parquet.Value) float64 {
	bits := binary.LittleEndian.Uint16(cell.ByteArray())
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
