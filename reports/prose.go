package reports

import (
	"embed"

	"alquerque/reports/internal/page"
)

//go:embed prose.tmpl
var proseFiles embed.FS

var prose = page.MustParseProse(proseFiles, "prose.tmpl")
