package cputime

import (
	"bufio"
	"io"
	"os/exec"
	"testing"
	"time"
)

func TestAThreadIsChargedForWorkAndNotForSleep(t *testing.T) {
	const pause = 50 * time.Millisecond
	if spent := OfThread(func() { time.Sleep(pause) }); spent <= 0 || spent > pause/2 {
		t.Errorf("sleeping for %v took %v of processor time", pause, spent)
	}
}

func TestAProgramIsChargedForItsChildren(t *testing.T) {
	// The inner shell counts to the number that it reads, and the outer one only waits.
	cmd := exec.Command("sh", "-c", `sh -c 'while read n; do i=0; while [ $i -lt $n ]; do i=$((i+1)); done; echo; done'; true`)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer cmd.Wait()
	defer in.Close()
	answers := bufio.NewScanner(out)
	count := func(to string) time.Duration {
		return OfProgram(cmd.Process.Pid, func() { io.WriteString(in, to+"\n"); answers.Scan() })
	}
	count("0")
	if little, much := count("1"), count("30000"); much < 10*time.Millisecond || much < 5*little {
		t.Errorf("counting to 1 took %v, and to 30,000 took %v", little, much)
	}
}
