//go:build !js

package browsertest

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/binary"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/slotlab/slotlab/server/site"
	"github.com/slotlab/slotlab/server/testenv"
)

// typeEarly enters a command as soon as the page has a field, and notes when it has been answered.
const typeEarly = `
	window.reply = new Promise(resolve => window.replied = () => resolve(performance.now()));
	addEventListener("DOMContentLoaded", () => {
		const field = document.querySelector("textarea");
		if (!field) return;
		field.value = "PING\n";
		new MutationObserver(() => document.querySelector('[role="log"]').textContent.includes("PONG") && replied())
			.observe(document.body, {subtree: true, childList: true});
	});`

// BenchmarkFirstReply times a first visit, from navigation to the reply to a command, in turns with an
// empty Go program of the same size.
func BenchmarkFirstReply(b *testing.B) {
	const rounds = 5
	ours, empty := site.Handler(siteFiles(b)), site.Handler(emptySite(b))
	for _, link := range []struct {
		name string
		via  func(http.Handler) http.Handler
	}{{"loopback", func(h http.Handler) http.Handler { return h }}, {"20Mbit", throttle}} {
		b.Run(link.name, func(b *testing.B) {
			var ourTimes, emptyTimes []float64
			for range rounds {
				ourTimes = append(ourTimes, firstReply(b, link.via(ours)))
				emptyTimes = append(emptyTimes, firstReply(b, link.via(empty)))
			}
			report(b, figures{"ms": median(ourTimes), "empty-ms": median(emptyTimes), "ratio": median(ourTimes) / median(emptyTimes)})
		})
	}
}

// firstReply starts a server of its own, so that the browser has nothing cached.
func firstReply(b *testing.B, handler http.Handler) (milliseconds float64) {
	p := newTab(b)
	defer func() { p.check(chromedp.Cancel(p.ctx)) }()
	p.beforeLoad(typeEarly)
	p.do(chromedp.Navigate(serve(b, handler)))
	return eval[float64](p, `reply`)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// emptySite is a page that only starts the empty program.
func emptySite(b *testing.B) fstest.MapFS {
	wasm := padded(b, testenv.BuildWasm(b, "./testdata/empty", "build", "-ldflags=-s -w"))
	page := `<!doctype html><link rel="icon" href="data:,"><script>` + string(readFile(b, testenv.WasmSupport(b, "wasm_exec.js"))) + `
		const go = new Go();
		WebAssembly.instantiateStreaming(fetch("empty.wasm"), go.importObject).then(({instance}) => go.run(instance));
	</script>`
	return fstest.MapFS{"index.html": {Data: []byte(page)}, "empty.wasm": {Data: wasm}, "empty.wasm.gz": {Data: gzipped(wasm)}}
}

// padded adds a nameless custom section of noise and zeros, which makes a module as large as ours both
// plain and compressed.
func padded(b *testing.B, module []byte) []byte {
	padding := make([]byte, len(siteFile(b, "slotlab.*.wasm"))-len(module))
	rand.Read(padding[1 : gzipSize(b, visitFiles...)-len(gzipped(module))])
	return append(binary.AppendUvarint(append(module, 0), uint64(len(padding))), padding...)
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(content) // memory does not fail
	_ = w.Close()
	return packed.Bytes()
}

func readFile(b *testing.B, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return content
}

// throttle makes all responses share a line of 20 Mbit/s.
func throttle(h http.Handler) http.Handler {
	l := new(line)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.ServeHTTP(throttled{w, l}, r) })
}

type line struct {
	sync.Mutex
	freeAt time.Time
}

// carry returns when the bytes will have arrived. A sender that has overslept a little may catch up.
func (l *line) carry(size int) time.Time {
	const perByte, slack = 400 * time.Nanosecond, 10 * time.Millisecond
	l.Lock()
	defer l.Unlock()
	if time.Since(l.freeAt) > slack {
		l.freeAt = time.Now()
	}
	l.freeAt = l.freeAt.Add(time.Duration(size) * perByte)
	return l.freeAt
}

type throttled struct {
	http.ResponseWriter
	line *line
}

func (w throttled) Write(chunk []byte) (int, error) {
	time.Sleep(time.Until(w.line.carry(len(chunk))))
	return w.ResponseWriter.Write(chunk)
}
