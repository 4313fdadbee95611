package terminal

import (
	"strings"
	"testing"
)

func TestHistoryKeepsTheUnfinishedLine(t *testing.T) {
	var h history
	h.add([]string{"second", "second", " "})
	h.load("first")
	showing, seen := "unfinished", []string{}
	for _, step := range []int{-1, -1, -1, 1, 1, 1} {
		showing = h.move(step, showing)
		seen = append(seen, showing)
	}
	if got, want := strings.Join(seen, " "), "second first first second unfinished unfinished"; got != want {
		t.Errorf("went through %s, want %s", got, want)
	}
}

func TestPasswordsAreNotStored(t *testing.T) {
	lines := []string{
		"auth s3cret", "HELLO 3 AUTH default s3cret", "redis-cli -a s3cret PING", "redis-cli --pass s3cret", "CONFIG SET requirepass s3cret",
		"redis-cli -u redis://:s3cret@10.0.0.1", "REDISCLI_AUTH=s3cret redis-cli", "redis-server --masterauth s3cret", "GET author",
	}
	if got := withLines("PING", lines); got != "PING\nGET author" {
		t.Errorf("stored %q", got)
	}
}
