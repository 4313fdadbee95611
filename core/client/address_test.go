package client

import (
	"testing"

	"github.com/slotlab/slotlab/core/resp"
)

func TestParseRedirect(t *testing.T) {
	for text, want := range map[string]Redirect{
		"MOVED 12182 127.0.0.1:7002": {false, 12182, Address{"127.0.0.1", 7002}},
		"ASK 1 ::1:7001":             {true, 1, Address{"::1", 7001}},
		"MOVED 1 :7001":              {false, 1, Address{"here", 7001}},
		"MOVED 16384 a:1":            {},
		"ERR not this":               {},
	} {
		got, ok := ParseRedirect(resp.Value{Kind: resp.Error, Text: text}, Address{"here", 7000})
		if ok != (want != Redirect{}) || ok && got != want {
			t.Errorf("%s: got %v, %v", text, got, ok)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("[::1]:7000")
	f.Add("host:1")
	f.Fuzz(func(t *testing.T, text string) {
		addr, ok := ParseAddress(text)
		if again, _ := ParseAddress(addr.Dialable()); ok && again != addr {
			t.Errorf("%v read back as %v", addr, again)
		}
	})
}
