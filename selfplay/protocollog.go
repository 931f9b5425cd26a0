package selfplay

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// logging is held for each write, because all referees of a run share its log.
var logging sync.Mutex

// protocolLog writes the lines of one referee's engines.
type protocolLog struct {
	out io.Writer
	// game is the id of the game in play. Error output arrives on other goroutines.
	game atomic.Int64
	err  error
}

// of returns the function that logs a bot's lines, or nil if there is no log.
func (l *protocolLog) of(name string) func(line string) {
	if l.out == nil {
		return nil
	}
	return func(line string) {
		logging.Lock()
		defer logging.Unlock()
		if l.err == nil {
			_, l.err = fmt.Fprintf(l.out, "%s game %d %s %s\n", time.Now().Format("15:04:05.000000"), l.game.Load(), name, line)
		}
	}
}

func (l *protocolLog) failure() error {
	if l.out == nil {
		return nil
	}
	logging.Lock()
	defer logging.Unlock()
	if l.err != nil {
		return fmt.Errorf("the protocol log: %w", l.err)
	}
	return nil
}
