package tablefile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// codec reads the values of one Parquet type.
type codec struct {
	text func(parquet.Value) string
	// number is nil for text, which may spell a number, and for the types that have a typeName.
	number   func(parquet.Value) float64
	typeName string
}

func (c *codec) textOf(v parquet.Value) string {
	if v.IsNull() {
		return ""
	}
	return c.text(v)
}

const localTime = "2006-01-02T15:04:05.999999999"

// codecOf needs the file's own element too, because the library shows half floats as plain bytes.
func codecOf(t parquet.Type, element format.SchemaElement) codec {
	other := func(text func(parquet.Value) string) codec { return codec{text: text, typeName: t.String()} }
	if _, isHalf := element.LogicalType.Value.(*format.Float16Type); isHalf && t.Kind() == parquet.FixedLenByteArray && t.Length() == 2 {
		return reals(32, func(v parquet.Value) float64 {
			return float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32())
		})
	}
	if logical := t.LogicalType(); logical != nil {
		switch l := logical.Value.(type) {
		case *format.StringType, *format.EnumType:
			return codec{text: bytesText}
		case *format.DecimalType:
			const mostDigits = 76
			return decimals(max(0, min(int(l.Scale), mostDigits)))
		case *format.IntType:
			if !l.IsSigned {
				return codec{
					text:   func(v parquet.Value) string { return strconv.FormatUint(unsigned(v), 10) },
					number: func(v parquet.Value) float64 { return float64(unsigned(v)) },
				}
			}
		case *format.DateType:
			return other(func(v parquet.Value) string { return time.Unix(signed(v)*86400, 0).UTC().Format(time.DateOnly) })
		case *format.TimeType:
			return other(instants(l.Unit, "15:04:05.999999999"))
		case *format.TimestampType:
			if l.IsAdjustedToUTC {
				return other(instants(l.Unit, time.RFC3339Nano))
			}
			return other(instants(l.Unit, localTime))
		case *format.UUIDType:
			return other(func(v parquet.Value) string {
				b := v.ByteArray()
				return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
			})
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return codec{text: parquet.Value.String, number: func(v parquet.Value) float64 { return float64(v.Byte()) }}
	case parquet.Int32, parquet.Int64:
		return codec{
			text:   func(v parquet.Value) string { return strconv.FormatInt(signed(v), 10) },
			number: func(v parquet.Value) float64 { return float64(signed(v)) },
		}
	case parquet.Float:
		return reals(32, func(v parquet.Value) float64 { return float64(v.Float()) })
	case parquet.Double:
		return reals(64, parquet.Value.Double)
	case parquet.Int96: // Older programs' timestamps: nanoseconds of a Julian day.
		return other(func(v parquet.Value) string {
			const unixEpoch = 2440588
			parts := v.Int96()
			return time.Unix((int64(parts[2])-unixEpoch)*86400, int64(parts[1])<<32|int64(parts[0])).UTC().Format(localTime)
		})
	}
	return other(bytesText)
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func unsigned(v parquet.Value) uint64 {
	if v.Kind() == parquet.Int32 {
		return uint64(v.Uint32())
	}
	return v.Uint64()
}

func bytesText(v parquet.Value) string {
	if !utf8.Valid(v.ByteArray()) {
		return fmt.Sprintf("%x", v.ByteArray())
	}
	return string(v.ByteArray())
}

func reals(bits int, number func(parquet.Value) float64) codec {
	return codec{number: number, text: func(v parquet.Value) string {
		if x := number(v); !math.IsNaN(x) {
			return strconv.FormatFloat(x, 'f', -1, bits)
		}
		return ""
	}}
}

func instants(unit format.TimeUnit, layout string) func(parquet.Value) string {
	length := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / length
	return func(v parquet.Value) string {
		return time.Unix(signed(v)/perSecond, signed(v)%perSecond*length).UTC().Format(layout)
	}
}

func decimals(scale int) codec {
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return codec{
		text: func(v parquet.Value) string { return new(big.Rat).SetFrac(digits(v), divisor).FloatString(scale) },
		number: func(v parquet.Value) float64 {
			if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
				return float64(signed(v)) / math.Pow10(scale)
			}
			x := 0.0
			for i, b := range v.ByteArray() { // as in digits, which allocates
				if x = 256*x + float64(b); i == 0 {
					x = float64(int8(b))
				}
			}
			return x / math.Pow10(scale)
		},
	}
}

// digits returns a decimal without its point. Bytes are in two's complement, the highest first.
func digits(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(signed(v))
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}
