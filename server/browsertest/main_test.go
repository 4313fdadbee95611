//go:build !js

package browsertest

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slotlab/slotlab/server/site"
	"github.com/slotlab/slotlab/server/testenv"
)

// shared is the one browser and the one build that all tests use.
var shared struct {
	building, starting sync.Once
	buildErr, startErr error
	dir                string
	browser            context.Context
	stop               []func()
}

func TestMain(m *testing.M) {
	code := m.Run()
	for _, stop := range slices.Backward(shared.stop) {
		stop()
	}
	os.Exit(code)
}

// sharedChromium starts the browser at its first use.
func sharedChromium(t testing.TB) context.Context {
	t.Helper()
	program := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	if shared.starting.Do(func() { shared.startErr = startBrowser(program) }); shared.startErr != nil {
		t.Fatal(shared.startErr)
	}
	return shared.browser
}

func buildSite(root string) (err error) {
	if shared.dir, err = os.MkdirTemp("", "slotlab-site"); err != nil {
		return err
	}
	shared.stop = append(shared.stop, func() { _ = os.RemoveAll(shared.dir) })
	// go test repeats a cached result unless the test itself has looked at what changed.
	for _, source := range []string{"core", "ui", "wasm", "lessons", "server/site", "index.html"} {
		_ = filepath.WalkDir(filepath.Join(root, source), func(string, fs.DirEntry, error) error { return nil })
	}
	build := exec.Command("go", "run", "./server/site/build", fmt.Sprint("-names=", *profiles != ""), shared.dir)
	build.Dir = root
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the site: %w\n%s", err, out)
	}
	return nil
}

func startBrowser(path string) error {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stopBrowser := chromedp.NewContext(allocator)
	shared.browser, shared.stop = browser, append(shared.stop, stopAllocator, stopBrowser)
	return chromedp.Do(browser)
}

// siteFiles returns the built site.
func siteFiles(t testing.TB) fs.FS {
	t.Helper()
	if shared.building.Do(func() { shared.buildErr = buildSite(testenv.Root(t)) }); shared.buildErr != nil {
		t.Fatal(shared.buildErr)
	}
	return os.DirFS(shared.dir)
}

// serve returns the URL of a server on a loopback port of its own, and so with storage of its own.
func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// serveSite returns the URL of the playground.
func serveSite(t testing.TB) string { return serve(t, site.Handler(siteFiles(t))) }
