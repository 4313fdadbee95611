// Package tighten rewrites the module that Go's linker makes into one that does the same, but is
// smaller to download, quicker to compile and faster to run.
package tighten

import (
	"encoding/binary"
	"errors"
	"slices"
)

const (
	headerSize  = 8
	codeSection = 10
	dataSection = 11
)

// Module returns the tightened module.
func Module(linked []byte) ([]byte, error) {
	module := slices.Clone(linked[:headerSize])
	var err error
	for rest := cursor(linked[headerSize:]); len(rest) > 0 && err == nil; {
		id, body := rest.number(), rest.vector()
		switch id {
		case codeSection:
			body = code(body)
		case dataSection:
			body, err = data(body)
		}
		module = appendVector(append(module, byte(id)), body)
	}
	return module, err
}

func code(section cursor) []byte {
	count := section.number()
	functions := appendNumber(nil, count)
	for i := range count {
		body := section.vector()
		if f := parse(body); f != nil {
			body = f.assemble(i)
		}
		functions = appendVector(functions, body)
	}
	return functions
}

// data makes one segment fill the memory. The linker leaves out runs of zeros by making 100,000
// segments, whose addresses compress far worse than the zeros would.
func data(section cursor) ([]byte, error) {
	var image []byte
	for range section.number() {
		memory, opcode, address, last := section.number(), section.number(), section.number(), section.number()
		if memory != 0 || opcode != i32Const || last != end {
			return nil, errors.New("a data segment has no fixed address")
		}
		content := section.vector()
		image = append(image, make([]byte, max(0, address+len(content)-len(image)))...)
		copy(image[address:], content)
	}
	eraseTracebacks(image)
	return appendVector([]byte{1, 0, i32Const, 0, end}, image), nil // one, in memory 0, at address 0
}

// cursor is what is left to read of a module that the linker has just written.
type cursor []byte

func (c *cursor) number() int {
	n, size := binary.Uvarint(*c)
	*c = (*c)[size:]
	return int(n)
}

func (c *cursor) bytes(size int) []byte {
	taken := (*c)[:size]
	*c = (*c)[size:]
	return taken
}

func (c *cursor) vector() []byte { return c.bytes(c.number()) }

func appendNumber(to []byte, n int) []byte { return binary.AppendUvarint(to, uint64(n)) }

// appendSigned writes a number that is not negative where one might be.
func appendSigned(to []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		to = append(to, byte(n)|0x80)
	}
	return append(to, byte(n))
}

func appendVector(to, content []byte) []byte {
	return append(appendNumber(to, len(content)), content...)
}
