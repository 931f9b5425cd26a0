package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"alquerque/internal/progress"
)

// bar shows the progress of the one command that a process runs.
var bar = progressBar{label: "games"}

// progressBar shows how far the current stage has come: as a bar on a terminal,
// and elsewhere as a line now and then. It is safe for concurrent use.
type progressBar struct {
	mu          sync.Mutex
	label       string
	drawn       *progressbar.ProgressBar // nil while none is on the screen
	lastShown   time.Time
	done, total int64
	// status and holdup are what setStatus and showHoldup were last told.
	status, holdup string
}

const (
	barInterval = 100 * time.Millisecond
	logInterval = 10 * time.Second
)

var canDrawBar = term.IsTerminal(int(os.Stderr.Fd())) && enableEscapeCodes(stderrConsole)

// begin names the first stage, so that a wait before any of it is done has a name, and returns report.
func (p *progressBar) begin(stage string) progress.Func {
	p.report(stage, 0, 0)
	return p.report
}

// setStatus sets the few words on how things stand that the stage's reports show.
func (p *progressBar) setStatus(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

// report is the Progress callback of the libraries' options. A total of zero is unknown.
func (p *progressBar) report(stage string, done, total int64) {
	if stage == progress.WaitingForTables {
		notef("%s", stage)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if stage != p.label || p.lastShown.IsZero() {
		p.label, p.lastShown, p.status, p.holdup = stage, time.Now(), "", ""
	}
	p.done, p.total = done, total
	switch waited := time.Since(p.lastShown); {
	case canDrawBar && waited >= barInterval:
		p.draw()
	case !canDrawBar && waited >= logInterval:
		fmt.Fprintln(os.Stderr, strings.TrimSpace(p.count()+" "+p.status))
	default:
		return
	}
	p.lastShown = time.Now()
}

func (p *progressBar) draw() {
	if p.drawn == nil {
		p.drawn = progressbar.NewOptions64(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20),
			progressbar.OptionShowCount(), progressbar.OptionUseANSICodes(true))
	}
	p.drawn.ChangeMax64(max(p.total, p.done+1)) // a bar that has been full draws no more
	p.drawn.Describe(strings.TrimSpace(p.label + " " + p.status))
	_ = p.drawn.Set64(p.done)
}

// showHoldup says, each time it changes, what keeps the current stage waiting.
func (p *progressBar) showHoldup(holdup string) {
	p.mu.Lock()
	changed, count := holdup != p.holdup, p.count()
	p.holdup = holdup
	p.mu.Unlock()
	if changed && holdup != "" {
		notef("%s (%s)", count, holdup)
	}
}

func (p *progressBar) count() string {
	if p.total <= 0 {
		return fmt.Sprintf("%s: %d", p.label, p.done)
	}
	return fmt.Sprintf("%s: %d/%d", p.label, p.done, p.total)
}

// erase takes the bar off the screen until the next report.
func (p *progressBar) erase() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn != nil {
		fmt.Fprint(os.Stderr, "\r\x1b[2K")
		p.drawn = nil
	}
}
