package bot

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseClock reads a time for the game and an optional increment, as in "10s+100ms".
// A bare number is in seconds, so "10+0.1" is the same clock. "40/10" is ten
// seconds for every forty moves.
func ParseClock(text string) (Clock, error) {
	moves, times, inPeriods := strings.Cut(text, "/")
	if !inPeriods {
		moves, times = "0", text
	}
	left, increment, hasIncrement := strings.Cut(times, "+")
	if !hasIncrement {
		increment = "0"
	}
	var c Clock
	var errs [3]error
	c.Moves, errs[0] = strconv.Atoi(strings.TrimSpace(moves))
	c.Left, errs[1] = parseSpan(left)
	c.Increment, errs[2] = parseSpan(increment)
	if errors.Join(errs[:]...) != nil || cmp.Or(c.Left, c.Increment) < time.Millisecond || inPeriods && (c.Moves < 1 || c.Left == 0) {
		return Clock{}, fmt.Errorf("%.40q is not a clock (accepted: [MOVES/]TIME[+INCREMENT] with times from 1ms to 24h, such as 10s+100ms, 0+0.1 or 40/10)", text)
	}
	return c, nil
}

func parseSpan(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	span, err := time.ParseDuration(text)
	if span < 0 || span > 24*time.Hour {
		return 0, strconv.ErrRange
	}
	return span, err
}

// String returns what [ParseClock] reads, or nothing for no clock.
func (c Clock) String() string {
	if c == (Clock{}) {
		return ""
	}
	text := c.Left.String()
	if c.Moves > 0 {
		text = strconv.Itoa(c.Moves) + "/" + text
	}
	if c.Increment > 0 {
		text += "+" + c.Increment.String()
	}
	return text
}
