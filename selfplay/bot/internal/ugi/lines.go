package ugi

import (
	"context"
	"strings"
	"time"
)

// Ask sends commands, and returns the engine's lines up to and including the
// first that starts with the word awaited.
func (e *Engine) Ask(ctx context.Context, commands []string, awaited string, timeout time.Duration) (lines []string, err error) {
	for _, command := range commands {
		e.request = append(append(e.request, command...), '\n')
	}
	err = e.exchange(ctx, awaited, timeout, func(word, rest []byte) {
		lines = append(lines, strings.TrimSpace(string(word)+" "+string(rest)))
	})
	return lines, err
}
