package tighten

import (
	"bytes"
	"encoding/binary"
)

// The layout of the runtime's table of functions, as package debug/gosym reads it. The header starts
// with the format's version and the sizes of an instruction and a pointer.
const (
	tableHeader = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	// Fields of the header.
	functionCount, unitsStart, valuesStart, functionsStart = 8, 40, 56, 64
	// Fields of a function. frameSizes, files and lines are offsets among the values, as are those from pcData on.
	frameSizes, files, lines, pcDataCount, unit, firstLine, pcData = 16, 20, 24, 28, 32, 36, 44
)

// eraseLines zeroes the file names and line numbers in a program's memory, which only tracebacks read.
// Those still name their functions, and the same run played natively gives the lines.
func eraseLines(memory []byte) {
	start := bytes.Index(memory, []byte(tableHeader))
	if start < 0 {
		return
	}
	table := memory[start:]
	field := func(of []byte, at int) int { return int(binary.LittleEndian.Uint32(of[at:])) }
	values, functions := table[field(table, valuesStart):field(table, functionsStart)], table[field(table, functionsStart):]
	needed := make([]byte, len(values)) // equal series are shared, so a line's may also be a frame size's
	keep := func(at int) { copy(needed[at:], series(values, at)) }
	for i := range field(table, functionCount) {
		f := functions[field(functions, 8*i+4):]
		keep(field(f, frameSizes))
		for j := range field(f, pcDataCount) {
			keep(field(f, pcData+4*j))
		}
		for _, at := range []int{files, lines, unit, firstLine} {
			clear(f[at : at+4])
		}
	}
	copy(values, needed)
	clear(table[field(table, unitsStart):field(table, valuesStart)])
}

// series returns the steps of a value and of the pc that start at an offset. Zero is the offset of none.
func series(values []byte, at int) []byte {
	rest := cursor(values[at:])
	for first := at != 0; first || rest[0] != 0; first = false {
		rest.skip(2)
	}
	return values[at : len(values)-len(rest)]
}
