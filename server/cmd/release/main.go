// Command release builds slotlab for each platform and writes the archives, for `make release`.
//
//	release OUTDIR OS/ARCH...
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: release OUTDIR OS/ARCH...")
	}
	for _, platform := range os.Args[2:] {
		goos, goarch, _ := strings.Cut(platform, "/")
		if err := release(os.Args[1], goos, goarch); err != nil {
			log.Fatalf("%s: %v", platform, err)
		}
	}
}

func release(outDir, goos, goarch string) error {
	staging, err := os.MkdirTemp("", "slotlab")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	name := "slotlab-" + goos + "-" + goarch
	if err := stage(filepath.Join(staging, name), goos, goarch); err != nil {
		return err
	}
	if err := os.MkdirAll(outDir, 0o755); err != nil {
		return err
	}
	pack, suffix := tarball, ".tar.gz"
	if goos == "windows" {
		pack, suffix = zipFile, ".zip"
	}
	out, err := os.Create(filepath.Join(outDir, name+suffix))
	if err != nil {
		return err
	}
	fmt.Println(out.Name())
	return errors.Join(pack(out, staging), out.Close())
}

func stage(dir, goos, goarch string) error {
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", dir+"/", "./server/cmd/slotlab")
	build.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	for _, file := range []string{"README.md", "LICENSE", "CHANGELOG.md"} {
		text, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, file), text, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs"))
}

func tarball(out *os.File, dir string) error {
	z := gzip.NewWriter(out)
	w := tar.NewWriter(z)
	return errors.Join(w.AddFS(os.DirFS(dir)), w.Close(), z.Close())
}

func zipFile(out *os.File, dir string) error {
	w := zip.NewWriter(out)
	return errors.Join(w.AddFS(os.DirFS(dir)), w.Close())
}
