package bot

import "testing"

func TestClockText(t *testing.T) {
	for text, want := range map[string]string{
		"10+0.1": "10s+100ms", " 1M + 5ms ": "1m0s+5ms", "2s": "2s", "1m30s+0": "1m30s",
		"0+0.1": "0s+100ms", "40/10": "40/10s", " 40 / 1m+1": "40/1m0s+1s", "0+0": "", "0/10": "", "40/0+1": "", "/10": "", "1/2/3": "",
		"": "", "-1s": "", "1s+-1s": "", "1s+": "", "NaN": "", "25h": "",
	} {
		if clock, err := ParseClock(text); clock.String() != want || (err == nil) != (want != "") {
			t.Errorf("%q reads as %q, %v; want %q", text, clock, err, want)
		}
	}
}
