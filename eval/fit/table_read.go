package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/internal/tablefile"
)

// rowsAfterFault is how far reading goes on after a cell that is no number, to name
// the other such columns in the same message.
const rowsAfterFault = 1000

// resultWords may stand for numbers in the target.
var resultWords = map[string]float64{"win": 1, "draw": 0.5, "1/2": 0.5, "½": 0.5, "loss": 0, "unknown": math.NaN()}

func readTable(ctx context.Context, name string, options TableOptions) (*table, error) {
	file, err := tablefile.Open(name, headerWith(append([]string{options.Target}, options.Features...)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t := &table{unit: -1, grouping: newGrouping(""), empty: map[string]int{}}
	numeric, labels, err := t.selectColumns(&file.Table, options)
	if err != nil {
		return nil, err
	}
	numbers, groups, faults := make([]float64, len(numeric)), make([]string, len(labels)), make([]error, len(numeric))
	var rows, firstFault int64
	err = file.Read(slices.Concat(labels, numeric), func(row *tablefile.Row) error {
		if rows++; rows%chunkRows == 0 {
			options.Progress.Report("reading rows", rows, 0)
		}
		if err := cmp.Or(ctx.Err(), row.Whole()); err != nil {
			return file.At(row.Line, err)
		}
		for i, column := range numeric {
			var err error
			if numbers[i], err = row.Number(column); err != nil && i == 0 {
				numbers[i], err = resultWord(row.Text(column), err)
			}
			if err != nil && faults[i] == nil {
				faults[i] = file.At(row.Line, fmt.Errorf("column %.60q is not numeric: %w", file.Columns[column].Name, err))
				firstFault = cmp.Or(firstFault, rows)
			}
		}
		switch {
		case firstFault > 0 && rows > firstFault+rowsAfterFault:
			return errors.Join(faults...)
		case firstFault > 0:
			return nil
		}
		for i, column := range labels {
			groups[i] = row.Text(column)
		}
		return file.At(row.Line, t.add(numbers[0], numbers[1:], groups))
	})
	t.chooseGrouping()
	return t, cmp.Or(errors.Join(faults...), err)
}

// resultWord reads a target that is no number, or returns that fault again.
func resultWord(text string, fault error) (float64, error) {
	if x, found := resultWords[strings.ToLower(strings.TrimSpace(text))]; found {
		return x, nil
	}
	return 0, fault
}

// headerWith takes the line that has most of the expected names for the header.
func headerWith(expected []string) tablefile.Names {
	wanted := map[string]int{}
	for _, name := range expected {
		wanted[plainName(name)] = 1
	}
	return tablefile.Names{
		Score: func(cells []string) (found int) {
			for _, cell := range cells {
				found += wanted[plainName(cell)]
			}
			return found
		},
		Same: func(a, b string) bool { return a == b },
	}
}

func plainName(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, "_", " "))), " ")
}

// header is the names of a file's columns.
type header struct {
	file  string
	names []string
}

// find returns the index of a column. Letter case and the kind of space count only
// where they tell two columns apart.
func (h header) find(name string) (int, error) {
	for _, matches := range []func(string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return plainName(column) == plainName(name) },
	} {
		if i := slices.IndexFunc(h.names, matches); i >= 0 && slices.ContainsFunc(h.names[i+1:], matches) {
			return 0, fmt.Errorf("%s: the name %.60q is duplicated: two columns have it", h.file, name)
		} else if i >= 0 {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%s has no column %.60q (it has: %.1000s)", h.file, name, format.Printable(strings.Join(h.names, ", ")))
}

// selectColumns returns the columns of the target and then the features, and those that may name groups.
func (t *table) selectColumns(file *tablefile.Table, options TableOptions) (numeric, labels []int, err error) {
	h := header{file: file.Name}
	for _, c := range file.Columns {
		h.names = append(h.names, c.Name)
	}
	target, err := h.find(options.Target)
	if err != nil {
		return nil, nil, err
	}
	t.target, numeric = h.names[target], []int{target}
	if labels, err = t.selectGroups(file, h, options); err != nil {
		return nil, nil, err
	}
	for _, name := range t.expand(options.Features, h.names) {
		column, err := h.find(name)
		switch {
		case err != nil:
			return nil, nil, err
		case column == target:
			return nil, nil, fmt.Errorf("%q is the target, so it cannot be a feature", name)
		case slices.Contains(numeric, column):
			return nil, nil, fmt.Errorf("the feature %q is duplicated: name it once", name)
		case len(t.names) == maxTableFeatures:
			return nil, nil, fmt.Errorf("there are more features than the limit of %d", maxTableFeatures)
		}
		t.names, numeric = append(t.names, h.names[column]), append(numeric, column)
	}
	if options.Unit != "" {
		unit, err := h.find(options.Unit)
		if t.unit = slices.Index(numeric[1:], unit); err != nil || t.unit < 0 {
			return nil, nil, fmt.Errorf("the unit %q is not one of the features", options.Unit)
		}
	}
	return numeric, labels, nil
}

func (t *table) selectGroups(file *tablefile.Table, h header, options TableOptions) (labels []int, err error) {
	if options.Group != "" {
		column, err := h.find(options.Group)
		if err != nil {
			return nil, err
		} else if file.Columns[column].Depth > 0 {
			return nil, fmt.Errorf("%s: column %.60q cannot name groups: it holds lists", file.Name, h.names[column])
		}
		t.grouping = newGrouping(h.names[column])
		t.candidates = []*grouping{t.grouping}
		return []int{column}, nil
	}
	for _, usual := range groupColumns {
		column, err := h.find(usual.name)
		fitted := slices.ContainsFunc(append([]string{t.target}, options.Features...), func(name string) bool { return plainName(name) == usual.name })
		if err == nil && !fitted && file.Columns[column].Depth == 0 && !slices.Contains(labels, column) {
			labels, t.candidates = append(labels, column), append(t.candidates, newGrouping(h.names[column]))
		}
	}
	return labels, nil
}

// expand replaces each pattern by the columns that it matches, but for the target and those of groups.
func (t *table) expand(features, columns []string) (names []string) {
	for _, feature := range features {
		matched := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
			matches, _ := path.Match(feature, column) // a faulty pattern is an unknown column
			return !matches || column == t.target || column == "" || slices.ContainsFunc(t.candidates, func(g *grouping) bool { return g.group == column })
		})
		if len(matched) == 0 || slices.Contains(columns, feature) {
			matched = []string{feature}
		}
		names = append(names, matched...)
	}
	return names
}
