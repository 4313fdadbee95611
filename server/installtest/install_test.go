//go:build unix

package installtest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/server/testenv"
)

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, said)
	}
	return string(said)
}

// clone returns a clone of the checkout as it is now, with what has not been committed yet.
func clone(t *testing.T) string {
	root, origin, dir := testenv.Root(t), t.TempDir(), filepath.Join(t.TempDir(), "slotlab")
	git := func(args ...string) string {
		return run(t, root, append([]string{testenv.Program(t, "git"), "--git-dir", origin, "--work-tree", root,
			"-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"}, args...)...)
	}
	run(t, origin, testenv.Program(t, "git"), "init", "--quiet", "--bare")
	git("add", "--all")
	git("commit", "--quiet", "--no-verify", "--message", "The checkout")
	// go test repeats a cached result unless the test itself has looked at what changed.
	for name := range strings.Lines(git("ls-files")) {
		_, _ = os.Stat(filepath.Join(root, strings.TrimSpace(name)))
	}
	run(t, root, "git", "clone", "--quiet", "file://"+origin, dir)
	return dir
}

func TestEitherBinaryWorksWithTheCheckoutGone(t *testing.T) {
	checkout, prefix, unpacked := clone(t), filepath.Join(t.TempDir(), "my programs"), t.TempDir()
	// Brotli and the other platforms would take minutes.
	run(t, checkout, testenv.Program(t, "make"), "install", "release", "PREFIX="+prefix, "SITE_FLAGS=", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	name := "slotlab-" + runtime.GOOS + "-" + runtime.GOARCH
	run(t, unpacked, "tar", "xzf", filepath.Join(checkout, "release", name+".tar.gz"))
	if err := os.RemoveAll(checkout); err != nil {
		t.Fatal(err)
	}
	for way, binary := range map[string]string{"install": filepath.Join(prefix, "bin/slotlab"), "release": filepath.Join(unpacked, name, "slotlab")} {
		t.Run(way, func(t *testing.T) {
			servesThePlayground(t, binary)
			runsACluster(t, binary)
		})
	}
}

// start runs the binary in an empty folder until the test ends, when it must stop cleanly.
func start(t *testing.T, binary string, args ...string) {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stderr = t.TempDir(), os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil && args[0] == "up" {
			t.Errorf("slotlab up: %v", err)
		}
	})
}

// fetch returns nothing unless the file is served.
func fetch(url string) []byte {
	response, err := http.Get(url)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err == nil && response.StatusCode == http.StatusOK {
		return body
	}
	return nil
}

func servesThePlayground(t *testing.T, binary string) {
	addr := fmt.Sprint("127.0.0.1:", testenv.FreePort())
	start(t, binary, "serve", "--addr", addr)
	var page []byte
	testenv.Eventually(t, "the page is served", func() bool { page = fetch("http://" + addr); return page != nil })
	wasm := regexp.MustCompile(`slotlab\.\w+\.wasm`).Find(page)
	if !bytes.HasPrefix(fetch("http://"+addr+"/"+string(wasm)), []byte("\x00asm")) {
		t.Errorf("the page's engine, %q, is not served", wasm)
	}
}

func runsACluster(t *testing.T, binary string) {
	port := fmt.Sprint(testenv.FreePorts(6))
	start(t, binary, "up", "--port", port, "--ui")
	testenv.Eventually(t, "a write succeeds", func() bool {
		return exec.Command(binary, "cli", "-e", "-c", "-p", port, "SET", "foo", "bar").Run() == nil
	})
	if got := run(t, t.TempDir(), binary, "cli", "-c", "-p", port, "GET", "foo"); got != "bar\n" {
		t.Errorf("GET foo gives %q", got)
	}
}
