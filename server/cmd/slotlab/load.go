//go:build !js

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/slotlab/slotlab/core/desk"
	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/core/scenario"
)

func isLink(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "#")
}

// load reads a scenario from a link, a file, or standard input.
func load(source string) (*scenario.Script, error) {
	if isLink(source) {
		return scenario.ParseLink(source)
	}
	text, err := readText(source)
	if err != nil {
		return nil, err
	}
	if line := strings.TrimSpace(text); isLink(line) && strings.Contains(line, "#run") && !strings.ContainsAny(line, " \t") {
		return scenario.ParseLink(line)
	}
	script, err := scenario.Parse(text)
	if err == nil && len(script.Inputs) == 0 {
		err = errors.New("there is no command in this text")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return script, nil
}

// loadPaste turns tutorial text into a script.
func loadPaste(path string) (*scenario.Script, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	read := paste.Read(text, paste.Terminal{IsRedisCommand: desk.IsRedisCommand})
	for _, note := range read.Notes {
		fmt.Fprintf(os.Stderr, "%s: %s\n", path, note)
	}
	if len(read.Lines) == 0 {
		return nil, fmt.Errorf("%s: there is no command in this text", path)
	}
	return scenario.OfLines(read.Lines), nil
}

// readText reads a file, or standard input for "-". Windows tools save text as UTF-16 with a mark.
func readText(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), scenario.MaxSize+1))
	return string(text), err
}
