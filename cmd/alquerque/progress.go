package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressBar shows how far the current stage has come: as a bar on a terminal,
// and elsewhere as a line now and then. Its zero value is ready for report, and it
// is safe for concurrent use. Call finish before printing anything else.
type progressBar struct {
	mu    sync.Mutex
	label string
	// running is set from the start of a stage until finish.
	running     bool
	bar         *progressbar.ProgressBar
	lastShown   time.Time
	done, total int64
	// holdup is what showHoldup was last told.
	holdup string
}

// latest is the bar whose stage began last.
var latest atomic.Pointer[progressBar]

const (
	barInterval = 100 * time.Millisecond
	logInterval = 10 * time.Second
)

// newProgress starts a bar for work that does not name its stages.
func newProgress(label string) *progressBar {
	p := new(progressBar)
	p.begin(label)
	return p
}

// begin starts a stage, unless it is the current one.
func (p *progressBar) begin(stage string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running && p.label == stage {
		return
	}
	p.erase()
	p.label, p.running, p.lastShown, p.holdup = stage, true, time.Now(), ""
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.bar = progressbar.NewOptions64(1,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(stage),
			progressbar.OptionSetWidth(20), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionUseANSICodes(true), progressbar.OptionClearOnFinish())
	}
	latest.Store(p)
}

// report is the Progress callback of the libraries' options.
func (p *progressBar) report(stage string, done, total int64) {
	p.begin(stage)
	p.set(done, total)
}

// showHoldup says, each time it changes, what keeps the current stage waiting.
// The words before its colon stay on the bar until holdup is empty.
func showHoldup(holdup string) {
	latest.CompareAndSwap(nil, &progressBar{label: "games"})
	p := latest.Load()
	p.mu.Lock()
	defer p.mu.Unlock()
	if holdup == p.holdup {
		return
	}
	p.holdup = holdup
	if p.bar != nil {
		fmt.Fprint(os.Stderr, clearLine)
	}
	if holdup != "" {
		notef("%s (%s)", p.count(), holdup)
	}
	if p.bar != nil {
		gist, _, _ := strings.Cut(holdup, ":")
		p.bar.Describe(strings.TrimSpace(p.label + " " + gist))
	}
}

const clearLine = "\r\x1b[2K"

// set records that done of total units are complete. A total of zero is unknown.
func (p *progressBar) set(done, total int64) { p.setWithStatus(done, total, "") }

// setWithStatus is set with a few words on how things stand.
func (p *progressBar) setWithStatus(done, total int64, status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
	switch waited := time.Since(p.lastShown); {
	case p.bar != nil && waited >= barInterval:
		p.bar.ChangeMax64(max(total, done+1)) // a bar that has been full draws no more
		p.bar.Describe(strings.TrimSpace(p.label + " " + status))
		_ = p.bar.Set64(done)
	case p.bar == nil && waited >= logInterval:
		notef("%s", strings.TrimSpace(p.count()+" "+status))
	default:
		return
	}
	p.lastShown = time.Now()
}

func (p *progressBar) count() string {
	if p.total <= 0 {
		return fmt.Sprintf("%s: %d", p.label, p.done)
	}
	return fmt.Sprintf("%s: %d/%d", p.label, p.done, p.total)
}

// finish removes the bar. It may be called more than once.
func (p *progressBar) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *progressBar) erase() {
	if p.bar != nil {
		fmt.Fprint(os.Stderr, clearLine)
	}
	p.bar, p.running = nil, false
}
