package tighten

import (
	"bytes"
	"encoding/binary"
	"math"
)

// The layout of the runtime's table of functions, as package debug/gosym reads it. The header starts
// with the format's version and the sizes of an instruction and a pointer.
const (
	tableHeader = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	// Fields of the header.
	functionCount, namesStart, unitsStart, valuesStart, functionsStart = 8, 32, 40, 56, 64
	// Fields of a function. frameSizes, files and lines are offsets among the values, as are those from pcData on.
	name, frameSizes, files, lines, pcDataCount, unit, firstLine, funcDataCount, pcData = 4, 16, 20, 24, 28, 32, 36, 43, 44
)

// The entries of a function's two lists that describe its inlined calls and its arguments, and where a
// signal, which wasm lacks, may stop it.
var unneededPCData, unneededFuncData = []int{0, 2, 3}, []int{3, 5, 6}

// anonymous has the form of a method's name, which the runtime takes apart to report a nil receiver.
const anonymous = "slotlab.(*a).function\x00"

// eraseTracebacks zeroes the names, files and line numbers in a program's memory, which only tracebacks
// read. A run that makes the engine panic does the same natively, with all of these.
func eraseTracebacks(memory []byte) {
	start := bytes.Index(memory, []byte(tableHeader))
	if start < 0 {
		return
	}
	table := memory[start:]
	part := func(from, to int) []byte { return table[field(table, from):field(table, to)] }
	names, values, functions := part(namesStart, unitsStart), part(valuesStart, functionsStart), table[field(table, functionsStart):]
	keptNames, keptValues := []byte("\x00"+anonymous), make([]byte, len(values))
	keep := func(at int) { copy(keptValues[at:], series(values, at)) } // a series of lines may be one of frame sizes too
	for i := range field(table, functionCount) {
		f := functions[field(functions, 8*i+4):]
		eraseDetails(f)
		keep(field(f, frameSizes))
		for j := range field(f, pcDataCount) {
			keep(field(f, pcData+4*j))
		}
		nameAt := 1
		if own, _, _ := bytes.Cut(names[field(f, name):], []byte{0}); knownByName(own) {
			nameAt, keptNames = len(keptNames), append(append(keptNames, own...), 0)
		}
		setField(f, name, uint32(nameAt))
	}
	clear(part(namesStart, valuesStart))
	copy(names, keptNames)
	copy(values, keptValues)
}

func eraseDetails(f []byte) {
	for _, at := range []int{files, lines, unit, firstLine} {
		setField(f, at, 0)
	}
	for _, i := range unneededPCData {
		if i < field(f, pcDataCount) {
			setField(f, pcData+4*i, 0)
		}
	}
	for _, i := range unneededFuncData {
		if i < int(f[funcDataCount]) {
			setField(f, pcData+4*(field(f, pcDataCount)+i), math.MaxUint32)
		}
	}
}

// knownByName reports whether the runtime may look at a function's name to decide what to do.
func knownByName(function []byte) bool {
	return bytes.HasPrefix(function, []byte("runtime.")) || bytes.HasPrefix(function, []byte("reflect."))
}

func field(of []byte, at int) int { return int(binary.LittleEndian.Uint32(of[at:])) }

func setField(of []byte, at int, value uint32) { binary.LittleEndian.PutUint32(of[at:], value) }

// series returns the steps of a value and of the pc that start at an offset. Zero is the offset of none.
func series(values []byte, at int) []byte {
	rest := cursor(values[at:])
	for first := at != 0; first || rest[0] != 0; first = false {
		rest.skip(2)
	}
	return values[at : len(values)-len(rest)]
}
