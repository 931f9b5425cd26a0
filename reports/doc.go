// Package reports shows games and the results of jobs.
//
// [Write] makes a strategy report. Each other function makes the view of one job's
// result, which has the methods Text, Markdown, WriteJSON and WriteFolder:
//
//	err := reports.Match(result).WriteFolder("report")
//
// The folder gets index.html, which opens offline, the same numbers as report.json,
// and every plot as PNG and SVG under plots/. It must be new, empty, or hold an
// earlier page of the same kind.
package reports
