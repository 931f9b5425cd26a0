package bundle

import "alquerque/internal/view"

// View names the native bot behind each bundled one. The site must have been written.
func (s *Site) View() view.View {
	table := view.Table{Head: []string{"name", "plays the moves of"}}
	for _, b := range s.Bots {
		table.Add(b.Name, b.Spec)
	}
	return view.Of(s, table, view.Textf("Bundle: %s (%.2f MB gzipped)", s.Dir, float64(s.Gzipped)/1e6))
}
