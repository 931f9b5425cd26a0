package main

// console is a terminal's settings, as Windows has them.
type console interface {
	mode() (uint32, error)
	setMode(uint32) error
}

// escapeCodesMode is ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING.
const escapeCodesMode = 0x1 | 0x4

// enableEscapeCodes reports whether c now obeys escape codes. A Windows console
// prints them as text until it is asked, and an old one refuses. Other systems'
// terminals need no asking, and are nil.
func enableEscapeCodes(c console) bool {
	if c == nil {
		return true
	}
	mode, err := c.mode()
	return err == nil && c.setMode(mode|escapeCodesMode) == nil
}
