package bundle

import (
	"fmt"
	"strings"

	"alquerque/internal/view"
)

// View names the native bot behind each bundled one. The site must have been written.
func (s *Site) View() view.View {
	table := view.Table{Head: []string{"name", "Elo", "plays the moves of"}, TextColumns: 3}
	var unrated []string
	for _, b := range s.Bots {
		elo := "-"
		if b.Elo != nil {
			elo = fmt.Sprintf("%.0f", *b.Elo)
		} else {
			unrated = append(unrated, b.Name)
		}
		table.Add(b.Name, elo, b.Spec)
	}
	v := view.Of(s, table, view.Textf("Bundle: %s (%.2f MB gzipped)", s.Dir, float64(s.Gzipped)/1e6))
	if unrated != nil && s.manifest.LogURL != "" {
		v.Warnings = append(v.Warnings, fmt.Sprintf("No rating is known for %s, and a report rates people only against rated bots. "+
			"Bundle the files that levels wrote from their own folder, or a bot such as level:2,name=Easy.", strings.Join(unrated, ", ")))
	}
	return v
}
