// Package tomlfile reads users' flat TOML files, such as bot and run files, as
// a list of settings that know their lines.
package tomlfile

// Setting is a key and one value. A key in a table is written "table.key", and
// an array gives a Setting for each element.
type Setting struct {
	Key, Value string
	// Where is "file:line".
	Where string
}
