// Package lang is the grammar and vocabulary of the terminal's language. The shell runs it; the paste
// reader and completion only need to recognise it.
package lang

import (
	"errors"
	"fmt"
	"io"
	"runtime"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// MaxCommandBytes bounds one command, with its continuation lines and here-documents.
	MaxCommandBytes = 4 << 20
	// MaxNesting bounds the depth of a command's syntax tree. The wasm stack is shallow.
	MaxNesting = 200

	// The parser has no bound of its own, so it is fed in small bites and the stack is measured
	// between them. A byte costs it some thirty frames at most.
	biteBytes    = 32
	parserFrames = 2500
	// Measuring takes time in proportion to the depth, so only so much text may lie deep.
	deepFrames = 400
	deepBites  = 2000
)

// The limits' refusals.
var (
	ErrTooLong = fmt.Errorf("command is longer than the limit of %d MB", MaxCommandBytes>>20)
	ErrTooDeep = errors.New("command is nested too deeply")
)

// Read parses the command that starts with the line first. It calls more for each further line that
// the command needs, until that reports the end of the input.
func Read(first string, more func() (line string, ok bool)) ([]*syntax.Stmt, error) {
	parser := syntax.NewParser()
	file, err := parser.Parse(&feed{parser: parser, rest: first + "\n", more: more}, "")
	if err != nil {
		return nil, err
	}
	if tooDeep(file) {
		return nil, ErrTooDeep
	}
	return file.Stmts, nil
}

// feed hands lines to the parser for as long as it is inside a command.
type feed struct {
	parser *syntax.Parser
	more   func() (string, bool)
	rest   string
	fed    int
	deep   int
}

func (f *feed) Read(p []byte) (int, error) {
	if f.rest == "" && !f.refill() {
		return 0, io.EOF
	}
	if f.fed+len(f.rest) > MaxCommandBytes {
		return 0, ErrTooLong
	}
	if deeperThan(deepFrames) {
		if f.deep++; f.deep > deepBites || deeperThan(parserFrames) {
			return 0, ErrTooDeep
		}
	}
	n := copy(p[:min(len(p), biteBytes)], f.rest)
	f.rest, f.fed = f.rest[n:], f.fed+n
	return n, nil
}

func deeperThan(frames int) bool { return runtime.Callers(frames, make([]uintptr, 1)) > 0 }

func (f *feed) refill() bool {
	if !f.parser.Incomplete() {
		return false
	}
	line, ok := f.more()
	if ok {
		f.rest = line + "\n"
	}
	return ok
}

func tooDeep(root syntax.Node) (exceeded bool) {
	depth := 0
	syntax.Walk(root, func(n syntax.Node) bool {
		switch {
		case n == nil:
			depth--
		case depth == MaxNesting:
			exceeded = true
			return false
		default:
			depth++
		}
		return true
	})
	return exceeded
}
