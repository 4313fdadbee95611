// Command build writes the static site. Run it from the top of the checkout:
//
//	go run ./server/site/build [-brotli] OUTDIR
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
)

func main() {
	log.SetFlags(0)
	brotli := flag.Bool("brotli", false, "also write brotli copies, which takes many seconds")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./server/site/build [-brotli] OUTDIR")
	}
	site, err := build()
	if err == nil {
		err = site.write(flag.Arg(0), *brotli)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// site holds the content of each file by its name.
type site map[string][]byte

// assets are the files that index.html refers to, each by its field in the template.
var assets = []struct {
	field, name string
	make        func() ([]byte, error)
}{
	{"Wasm", "slotlab.wasm", compile},
	{"Script", "loader.js", script},
	{"Style", "style.css", style},
	{"Icon", "icon.svg", func() ([]byte, error) { return os.ReadFile("ui/icon.svg") }},
}

func build() (site, error) {
	s, fields := site{}, map[string]string{}
	for _, asset := range assets {
		content, err := asset.make()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", asset.name, err)
		}
		fields[asset.field] = s.add(asset.name, content)
	}
	page, err := template.ParseFiles("index.html")
	if err != nil {
		return nil, err
	}
	fields["Page"] = firstPicture()
	var html bytes.Buffer
	err = page.Execute(&html, fields)
	s["index.html"] = html.Bytes()
	return s, err
}

// add names a file after its content, so that it can be cached for good and two builds never mix.
func (s site) add(name string, content []byte) string {
	sum, extension := sha256.Sum256(content), filepath.Ext(name)
	name = fmt.Sprintf("%s.%x%s", strings.TrimSuffix(name, extension), sum[:6], extension)
	s[name] = content
	return name
}

func compile() ([]byte, error) {
	dir, err := os.MkdirTemp("", "slotlab-wasm")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	wasm := filepath.Join(dir, "slotlab.wasm")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", wasm, "./wasm")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(wasm)
}

// script is the loader, after the glue that belongs to the Go release that compiled the wasm.
func script() ([]byte, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	return join(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"), "wasm/loader.js")
}

// style is the page's own style sheet, followed by those of its components.
func style() ([]byte, error) {
	page, _ := filepath.Glob("ui/*.css") // only a malformed pattern fails
	components, _ := filepath.Glob("ui/*/*.css")
	return join(append(page, components...)...)
}

func join(paths ...string) ([]byte, error) {
	var joined []byte
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		joined = append(joined, content...)
	}
	return joined, nil
}
