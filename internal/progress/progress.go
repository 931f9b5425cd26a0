// Package progress holds the one kind of callback that long work reports to.
package progress

// Func is told that done of total units of a stage are complete. A total of zero
// is unknown. Calls come one at a time. A nil Func is told nothing.
type Func func(stage string, done, total int64)

// Report calls f, unless it is nil.
func (f Func) Report(stage string, done, total int64) {
	if f != nil {
		f(stage, done, total)
	}
}

// Stage adapts f to work that has a single stage.
func (f Func) Stage(stage string) func(done, total int64) {
	return func(done, total int64) { f.Report(stage, done, total) }
}
