package gamefile

import (
	"fmt"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// valueText writes a Parquet value as a CSV file would hold it.
func valueText(t parquet.Type, v parquet.Value) string {
	if text, ok := annotatedText(t, v); ok {
		return text
	}
	switch v.Kind() {
	case parquet.Float:
		return realText(float64(v.Float()), 32)
	case parquet.Double:
		return realText(v.Double(), 64)
	case parquet.Int96: // Older programs' timestamps: nanoseconds of a Julian day.
		const unixEpoch = 2440588
		parts := v.Int96()
		return time.Unix((int64(parts[2])-unixEpoch)*86400, int64(parts[1])<<32|int64(parts[0])).UTC().Format(localTime)
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if !utf8.Valid(v.ByteArray()) {
			return fmt.Sprintf("%x", v.ByteArray())
		}
		return string(v.ByteArray())
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean())
	}
	return strconv.FormatInt(v.Int64(), 10)
}

func realText(x float64, bits int) string {
	if text := strconv.FormatFloat(x, 'f', -1, bits); text != "NaN" {
		return text
	}
	return ""
}

const localTime = "2006-01-02T15:04:05.999999999"

// annotatedText writes the values that stand for something else: dates, times, decimals and UUIDs.
func annotatedText(t parquet.Type, v parquet.Value) (string, bool) {
	if t.LogicalType() == nil {
		return "", false
	}
	switch logical := t.LogicalType().Value.(type) {
	case *format.DateType:
		return time.Unix(int64(v.Int32())*86400, 0).UTC().Format(time.DateOnly), true
	case *format.TimestampType:
		text := instant(v.Int64(), logical.Unit).Format(localTime)
		if logical.IsAdjustedToUTC {
			text += "Z"
		}
		return text, true
	case *format.TimeType:
		return instant(v.Int64(), logical.Unit).Format("15:04:05.999999999"), true
	case *format.IntType:
		if v.Kind() == parquet.Int32 {
			return strconv.FormatUint(uint64(v.Uint32()), 10), !logical.IsSigned
		}
		return strconv.FormatUint(v.Uint64(), 10), !logical.IsSigned
	case *format.UUIDType:
		b := v.ByteArray()
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), true
	case *format.DecimalType:
		const mostDigits = 76
		return decimalText(v, min(int(logical.Scale), mostDigits)), true
	}
	return "", false
}

func instant(n int64, unit format.TimeUnit) time.Time {
	length := unit.Value.Duration()
	perSecond := int64(time.Second / length)
	return time.Unix(n/perSecond, n%perSecond*int64(length)).UTC()
}

func decimalText(v parquet.Value, scale int) string {
	digits := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		digits.SetInt64(v.Int64())
	} else if b := v.ByteArray(); len(b) > 0 {
		digits.SetBytes(b)
		if b[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	return new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
