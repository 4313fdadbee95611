package console

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestHistorySurvivesWithoutPasswords(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	one, other := loadHistory(path), loadHistory(path)
	one.record("GET a")
	other.record("GET b")
	one.record("AUTH sesame")
	if one.At(0) != "AUTH sesame" {
		t.Errorf("the latest line is %q", one.At(0))
	}
	if got := loadHistory(path).lines; !slices.Equal(got, []string{"GET a", "GET b"}) {
		t.Errorf("saved %q", got)
	}
}
