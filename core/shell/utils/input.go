package utils

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"strconv"
	"strings"
)

// inputs opens the named files in turn, or standard input if there are none. It complains of those
// that it cannot read.
func (r *run) inputs(names []string) iter.Seq2[string, io.Reader] {
	if len(names) == 0 {
		names = []string{"-"}
	}
	return func(yield func(string, io.Reader) bool) {
		for _, name := range names {
			if in, err := r.open(name); err != nil {
				r.fail("%s: %v", name, err)
			} else if !yield(name, &paced{p: r.Process, from: in}) {
				return
			}
		}
	}
}

func (r *run) open(name string) (io.Reader, error) {
	if name == "-" {
		return standardInput{r}, nil
	}
	data, err := r.ReadFile(name)
	return bytes.NewReader(data), err
}

// standardInput sends on what the program has printed before it waits for more.
type standardInput struct{ r *run }

func (s standardInput) Read(p []byte) (int, error) {
	s.r.flush()
	return s.r.Stdin.Read(p)
}

// rawLines yields lines with their ends. The last may have none.
func (r *run) rawLines(in io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		scanner := bufio.NewScanner(in)
		scanner.Buffer(nil, MaxHeldBytes)
		scanner.Split(splitLines)
		for scanner.Scan() && yield(scanner.Text()) {
		}
		if scanner.Err() != nil {
			r.fail("a line is longer than %d MB", MaxHeldBytes>>20)
		}
	}
}

// splitLines keeps a carriage return, as real programs do: INFO's lines end with one.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 && atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// lines yields the lines of the named files, without their ends.
func (r *run) lines(names ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, in := range r.inputs(names) {
			for line := range r.rawLines(in) {
				if !yield(strings.TrimSuffix(line, "\n")) {
					return
				}
			}
		}
	}
}

// collect holds all the lines, or complains that they are too much.
func (r *run) collect(lines iter.Seq[string]) (all []string) {
	size := 0
	for line := range lines {
		if size += len(line) + lineOverhead; size > MaxHeldBytes {
			r.failTooMuch()
			return nil
		}
		all = append(all, line)
	}
	return all
}

func (r *run) failTooMuch() { r.fail("cannot hold more than %d MB of text", MaxHeldBytes>>20) }

// number returns the value of an option that counts something.
func (r *run) number(letter byte, otherwise int) (int, bool) {
	if !r.Has(letter) {
		return otherwise, true
	}
	n, err := strconv.Atoi(r.Value(letter))
	if err != nil {
		r.fail("invalid number: '%s'", r.Value(letter))
	}
	return n, err == nil
}
