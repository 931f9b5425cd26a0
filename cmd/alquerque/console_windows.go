package main

import "golang.org/x/sys/windows"

var stderrConsole console = windowsConsole(windows.Stderr)

type windowsConsole windows.Handle

func (c windowsConsole) mode() (mode uint32, err error) {
	err = windows.GetConsoleMode(windows.Handle(c), &mode)
	return mode, err
}

func (c windowsConsole) setMode(mode uint32) error {
	return windows.SetConsoleMode(windows.Handle(c), mode)
}
