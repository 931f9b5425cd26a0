// Package progress holds the one kind of callback that long work reports to.
package progress

// Func is told that done of total units of a stage are complete. A total of zero
// is unknown. Calls come one at a time. A nil Func is told nothing.
type Func func(stage string, done, total int64)

// WaitingForTables is a stage in which nothing more is reported, so it must be shown at once.
const WaitingForTables = "Waiting for another command, which is building the endgame tables."

// Report calls f, unless it is nil.
func (f Func) Report(stage string, done, total int64) {
	if f != nil {
		f(stage, done, total)
	}
}

// Stage returns f with every stage renamed, for a job that has another do one of its stages.
func (f Func) Stage(stage string) Func {
	return func(own string, done, total int64) {
		if own != WaitingForTables {
			own = stage
		}
		f.Report(own, done, total)
	}
}
