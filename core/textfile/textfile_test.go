package textfile

import (
	"slices"
	"testing"
)

func TestLinesAreTheSameHoweverTheyWereSaved(t *testing.T) {
	for _, text := range []string{"a\n\né\n", "a\n\né", "\uFEFFa\r\n\r\né\r\n", "a\r\ré\r", "a\r\n\né"} {
		if got := Lines(text); !slices.Equal(got, []string{"a", "", "é"}) || !Valid(text) {
			t.Errorf("%q is read as %q", text, got)
		}
	}
	if got := Lines("\uFEFF"); got != nil {
		t.Errorf("an empty file has the lines %q", got)
	}
}

func TestOtherEncodingsAreNotValid(t *testing.T) {
	for _, text := range []string{"caf\xe9", "\xff\xfea\x00", "a\x00b\x00"} {
		if Valid(text) {
			t.Errorf("%q is valid", text)
		}
	}
}
