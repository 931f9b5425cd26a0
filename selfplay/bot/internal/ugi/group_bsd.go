//go:build unix && !linux

package ugi

import "syscall"

// dieWithParent has no means here. An engine sees its input end instead.
func dieWithParent(*syscall.SysProcAttr) {}
