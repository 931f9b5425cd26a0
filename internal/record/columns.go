package record

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Column is one field of [Details], for the formats that hold it as JSON.
type Column struct {
	Name  string
	index int
}

// Columns lists the fields of [Details].
var Columns = func() (columns []Column) {
	for field := range reflect.TypeFor[Details]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		columns = append(columns, Column{name, len(columns)})
	}
	return columns
}()

func (c Column) of(d *Details) reflect.Value { return reflect.ValueOf(d).Elem().Field(c.index) }

// JSON returns the column's value, or nothing if it is empty.
func (c Column) JSON(d *Details) string {
	if c.of(d).Len() == 0 {
		return ""
	}
	text, _ := json.Marshal(c.of(d).Interface()) // Whole numbers and text can always be written.
	return string(text)
}

// Set reports whether text is a value of the column, and only then stores it.
func (c Column) Set(d *Details, text string) bool {
	var read Details
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if !json.Valid([]byte(text)) || decoder.Decode(c.of(&read).Addr().Interface()) != nil || Check(&read) != nil {
		return false
	}
	c.of(d).Set(c.of(&read))
	Detach(d, strings.Clone)
	return true
}

// Detach gives a struct such as [Details] memory of its own, and passes its free
// text through edit. Empty slices become nil.
func Detach[T any](details *T, edit func(string) string) {
	detach(reflect.ValueOf(details).Elem(), edit)
}

func detach(v reflect.Value, edit func(string) string) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			detach(v.Field(i), edit)
		}
	case v.Kind() == reflect.Slice && v.Len() == 0:
		v.SetZero()
	case v.Type() == reflect.TypeFor[[][]int32]():
		lists := v.Addr().Interface().(*[][]int32)
		*lists = CloneVisits(*lists)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			detach(v.Index(i), edit)
		}
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(edit(v.String()))
	}
}
