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

// Stage returns f with every stage renamed, for a job that has another do one of its stages.
func (f Func) Stage(stage string) Func {
	return func(_ string, done, total int64) { f.Report(stage, done, total) }
}
