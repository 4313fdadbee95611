package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/andybalholm/brotli"
)

// write puts the site into dir, each file with its compressed copies.
func (s site) write(dir string, withBrotli bool) error {
	err := errors.Join(os.MkdirAll(dir, 0o755), removeEarlierBuild(dir))
	for name, content := range s {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(path, content, 0o644), writeCompressed(path+".gz", content, newGzip))
		if withBrotli {
			err = errors.Join(err, writeCompressed(path+".br", content, newBrotli))
		}
	}
	return err
}

// removeEarlierBuild touches only files of the names that a build gives.
func removeEarlierBuild(dir string) error {
	patterns := []string{"index.html.??", "embed.html.??", "embed.js.??", "sw.js.??", "*." + strings.Repeat("[0-9a-f]", 12) + ".*"}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		for _, pattern := range patterns {
			if ours, _ := filepath.Match(pattern, entry.Name()); ours {
				err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
			}
		}
	}
	return err
}

func newGzip(w io.Writer) io.WriteCloser {
	packer, _ := gzip.NewWriterLevel(w, gzip.BestCompression) // only a wrong level fails
	return packer
}

func newBrotli(w io.Writer) io.WriteCloser {
	return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: 24})
}

func writeCompressed(path string, content []byte, compressor func(io.Writer) io.WriteCloser) error {
	var packed bytes.Buffer
	w := compressor(&packed)
	_, err := w.Write(content)
	return errors.Join(err, w.Close(), os.WriteFile(path, packed.Bytes(), 0o644))
}
