package cputime

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Measured is false where the time on the clock stands in for processor time.
const Measured = true

func read(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // a process that has ended counts as zero
	return time.Duration(now.Nano())
}

func thread() time.Duration { return read(unix.CLOCK_THREAD_CPUTIME_ID) }

// program includes descendants, because a script or "go run" leaves the work to a child.
func program(pid int) time.Duration {
	const scheduled = 2 // the id is made as clock_getcpuclockid(3) makes it
	total := read(int32(^pid<<3 | scheduled))
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(word); err == nil {
				total += program(child)
			}
		}
	}
	return total
}
