// Package panics turns a panic in a user's code into an error.
package panics

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// Catch calls do. If that panics, it returns an error with the panic's value on the
// first line, and then the calls that led from do to it. The text has no addresses
// or goroutine numbers, so the same fault is always recorded the same.
func Catch(do func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = errors.New(describe(value))
		}
	}()
	do()
	return nil
}

func describe(value any) string {
	const maxFrames, ownFrames = 40, 3 // Callers, describe and the deferred function
	var callers [maxFrames]uintptr
	text := fmt.Sprintf("panic: %.1000s", strings.ToValidUTF8(fmt.Sprint(value), "?"))
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "/internal/panics.Catch") {
			break
		}
		if !strings.HasPrefix(frame.Function, "runtime.") {
			text += fmt.Sprintf("\n%s\n\t%s:%d", frame.Function, frame.File, frame.Line)
		}
	}
	return text
}
