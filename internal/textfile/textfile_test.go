package textfile

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"alquerque/internal/testkit"
)

func TestEncodingsReadAlike(t *testing.T) {
	for name, content := range map[string]string{
		"plain":                "aé\nb\n",
		"bom and crlf":         "\ufeffaé\r\nb\r\n",
		"old mac":              "aé\rb\r",
		"windows-1252":         "a\xe9\nb\n\x1a",
		"utf-16le":             "\xff\xfea\x00\xe9\x00\r\x00\n\x00b\x00\n\x00",
		"utf-16be":             "\xfe\xff\x00a\x00\xe9\x00\r\x00b\x00\r",
		"bare utf-16le":        "a\x00\xe9\x00\n\x00b\x00\n\x00",
		"joined":               "\ufeffaé\r\n\ufeffb\n",
		"joined utf-16":        "\xff\xfea\x00\xe9\x00\n\x00\xff\xfeb\x00\n\x00",
		"bom and windows-1252": "\ufeffa\xe9\nb\n",
		"bare utf-16be":        "\x00a\x00\xe9\x00\n\x00b\x00\n",
	} {
		if text, err := Read(testkit.File(t, "f", content), 100); string(text) != "aé\nb\n" {
			t.Errorf("%s: %q, %v", name, text, err)
		}
	}
}

func TestShortFilesRead(t *testing.T) {
	for content, want := range map[string]string{"": "", "a": "a", "\xe9": "é", "\ufeff": "", "\xff\xfe": "", "a\x00": "a"} {
		if text, err := Read(testkit.File(t, "f", content), 100); err != nil || string(text) != want {
			t.Errorf("%q: %q, %v", content, text, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"PK\x03\x04\x14\x00":            "workbook",
		"\x1f\x8b\x08\x00":              "unpack",
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
		"\x00\x00\xfe\xff\x00\x00\x00a": "UTF-32",
		"ab\x00c":                       "not a text file",
		strings.Repeat("x", 2000):       "limit of 1 KiB",
	} {
		if _, err := Read(testkit.File(t, "f", content), 1024); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("\xff\xfea\x00\r\x00")
	f.Add("a\xe9\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		r := NewReader(strings.NewReader(content))
		if text, _ := io.ReadAll(r); !utf8.Valid(text) || strings.Contains(string(text), "\r") {
			t.Fatalf("%q became %q", content, text)
		}
	})
}
