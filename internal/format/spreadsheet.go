package format

import "strings"

// Guarded puts an apostrophe before a CSV cell that a spreadsheet could take for a
// formula. Text that looks guarded already is guarded again, so that [Unguarded] can undo it.
func Guarded(cell string) string {
	if needsGuard(cell) {
		return "'" + cell
	}
	return cell
}

// Unguarded undoes [Guarded].
func Unguarded(cell string) string {
	if needsGuard(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

func needsGuard(cell string) bool {
	rest := strings.TrimLeft(cell, "'")
	return rest != "" && strings.ContainsRune("=+-@ \t\r\n", rune(rest[0]))
}
