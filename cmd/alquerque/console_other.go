//go:build !windows

package main

var stderrConsole console
