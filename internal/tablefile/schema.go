package tablefile

import (
	"slices"

	"github.com/parquet-go/parquet-go"
)

// Layout lists the columns of a Parquet file that is to be written. The zero value has none.
type Layout struct {
	group  parquet.Group
	places map[string]int
}

// Add puts a column after the others.
func (l *Layout) Add(name string, node parquet.Node) {
	if l.group == nil {
		l.group, l.places = parquet.Group{}, map[string]int{}
	}
	l.group[name], l.places[name] = node, len(l.places)
}

// Schema keeps the columns in their order, where a parquet.Group sorts them by name.
func (l *Layout) Schema(name string) *parquet.Schema {
	fields := l.group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int { return l.places[a.Name()] - l.places[b.Name()] })
	return parquet.NewSchema(name, orderedGroup{l.group, fields})
}

type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }
