// Command build writes the static site. Run it from the top of the checkout:
//
//	go run ./server/site/build [-brotli] OUTDIR
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// build leaves the service worker for last, because that lists the rest.
func build() (site, error) {
	s, fields := site{}, map[string]string{}
	for _, step := range []func(map[string]string) error{s.addAssets, s.addOnDemand, s.addPages} {
		if err := step(fields); err != nil {
			return nil, err
		}
	}
	return s, s.addScripts(fields["Build"])
}

func (s site) addAssets(fields map[string]string) error {
	for _, asset := range assets {
		content, err := asset.make()
		if err != nil {
			return fmt.Errorf("%s: %w", asset.name, err)
		}
		fields[asset.field] = s.add(asset.name, site{asset.name: content}.hash(), content)
	}
	return nil
}

// addOnDemand gives the files one hash, their edition, so that the page can name them without a list.
func (s site) addOnDemand(fields map[string]string) error {
	files, err := onDemand()
	fields["Edition"] = files.hash()
	for name, content := range files {
		s.add(name, fields["Edition"], content)
	}
	return err
}

// addPages writes index.html, and embed.html: the same without the first picture and the preload.
func (s site) addPages(fields map[string]string) error {
	page, err := template.ParseFiles("index.html")
	if err != nil {
		return err
	}
	fields["Build"] = s.hash()
	for name, picture := range map[string]string{"index.html": firstPicture(), "embed.html": ""} {
		var html bytes.Buffer
		fields["Page"] = picture
		err = errors.Join(err, page.Execute(&html, fields))
		s[name] = html.Bytes()
	}
	return err
}

// addScripts adds the two scripts whose names must stay the same from build to build.
func (s site) addScripts(build string) error {
	worker, err := os.ReadFile("wasm/sw.js")
	if err != nil {
		return err
	}
	names, _ := json.Marshal(slices.Sorted(maps.Keys(s))) // strings always marshal
	s["sw.js"] = fmt.Appendf(nil, "const build = %q, version = %q, files = %s;\n%s", build, s.hash(), names, worker)
	s["embed.js"], err = os.ReadFile("wasm/embed.js")
	return err
}

// add puts a hash in a file's name, so that it can be cached for good and two builds never mix.
func (s site) add(name, hash string, content []byte) string {
	extension := filepath.Ext(name)
	name = strings.TrimSuffix(name, extension) + "." + hash + extension
	s[name] = content
	return name
}

func (s site) hash() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(s)) {
		_, _ = fmt.Fprintln(sum, name, len(s[name])) // a hash never fails
		sum.Write(s[name])
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// script is the loader, after the glue that belongs to the Go release that compiled the wasm.
func script() ([]byte, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	return join(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"), "ui/dom/morph.js", "wasm/browser.js", "wasm/loader.js")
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
