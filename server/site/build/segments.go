package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

// The parts of WebAssembly's binary format that joinSegments needs.
const (
	headerSize  = 8
	dataSection = 11
	i32Const    = 0x41
	endOfExpr   = 0x0b
)

// joinSegments rewrites a module so that one data segment fills its memory. Go's linker leaves out runs
// of zeros by making 100,000 segments, whose addresses compress far worse than the zeros would.
func joinSegments(module []byte) ([]byte, error) {
	for rest := cursor(module[headerSize:]); len(rest) > 0; {
		before := module[:len(module)-len(rest)]
		if id, body := rest.number(), rest.vector(); id == dataSection {
			image, err := memoryImage(body)
			segment := appendVector([]byte{1, 0, i32Const, 0, endOfExpr}, image) // one, in memory 0, at address 0
			return slices.Concat(before, appendVector([]byte{dataSection}, segment), rest), err
		}
	}
	return nil, errors.New("the module has no data section")
}

// memoryImage returns the memory as the segments of a data section leave it.
func memoryImage(section cursor) (image []byte, err error) {
	for range section.number() {
		memory, opcode, address, end := section.number(), section.number(), section.number(), section.number()
		if memory != 0 || opcode != i32Const || end != endOfExpr {
			return nil, errors.New("a data segment has no fixed address")
		}
		data := section.vector()
		image = append(image, make([]byte, max(0, address+len(data)-len(image)))...)
		copy(image[address:], data)
	}
	return image, nil
}

// cursor is what is left to read of a module that the linker has just written.
type cursor []byte

func (c *cursor) number() int {
	n, size := binary.Uvarint(*c)
	*c = (*c)[size:]
	return int(n)
}

func (c *cursor) vector() []byte {
	size := c.number()
	data := (*c)[:size]
	*c = (*c)[size:]
	return data
}

func appendVector(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}
