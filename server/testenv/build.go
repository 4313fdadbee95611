package testenv

import (
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Root returns the top of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	mod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(strings.TrimSpace(string(mod)))
}

// Slotlab returns the path of a slotlab binary built from this checkout. It lives in Go's build
// cache, so all test packages share one link.
func Slotlab(t testing.TB) string {
	t.Helper()
	path, err := slotlab()
	if err != nil {
		t.Fatalf("building slotlab: %v\n%s", err, path)
	}
	return strings.TrimSpace(string(path))
}

var slotlab = sync.OnceValues(func() ([]byte, error) {
	// The first call links the binary and caches it. Only the second prints the cached path.
	if out, err := exec.Command("go", "tool", "-n", "slotlab").CombinedOutput(); err != nil {
		return out, err
	}
	return exec.Command("go", "tool", "-n", "slotlab").Output()
})
