package questions

import "testing"

func TestTheFileIsWrittenAsItIsRead(t *testing.T) {
	if string(Format(Sets())) != positionsFile {
		t.Error("reading positions.txt and writing it again changes it")
	}
}
