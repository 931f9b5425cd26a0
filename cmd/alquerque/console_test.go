package main

import (
	"errors"
	"testing"
)

type fakeConsole struct {
	current uint32
	refusal error
}

func (c *fakeConsole) mode() (uint32, error) { return c.current, nil }

func (c *fakeConsole) setMode(mode uint32) error {
	if c.refusal == nil {
		c.current = mode
	}
	return c.refusal
}

func TestBarIsDrawnOnlyWhereEscapeCodesWork(t *testing.T) {
	const usual, withEscapeCodes = 3, 7
	if c := (&fakeConsole{current: usual}); !enableEscapeCodes(c) || c.current != withEscapeCodes {
		t.Errorf("a new console is left in mode %d", c.current)
	}
	if enableEscapeCodes(&fakeConsole{current: usual, refusal: errors.New("the parameter is incorrect")}) {
		t.Error("an old console would be sent escape codes")
	}
	if !enableEscapeCodes(nil) {
		t.Error("a Unix terminal would get no bar")
	}
}
