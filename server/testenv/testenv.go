// Package testenv finds the programs that tests need, and starts real Redis on loopback.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Missing skips a test that lacks something, or fails it if CI is true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is needed and was not found", what)
	}
	t.Skipf("%s was not found", what)
}

// Program returns the path of the first of these programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0])
	return ""
}

// Redis returns the path of one of the programs of Redis 8.8, such as redis-cli. It looks beside the
// redis-server on PATH.
func Redis(t testing.TB, program string) string {
	t.Helper()
	server := Program(t, "redis-server")
	if version, _ := exec.Command(server, "--version").Output(); !strings.Contains(string(version), "v=8.8.") {
		Missing(t, "Redis 8.8")
	}
	return filepath.Join(filepath.Dir(server), program)
}
