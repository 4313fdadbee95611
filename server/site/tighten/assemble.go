package tighten

import "bytes"

// Before each call, a function stores a return address: its own number, and a pc in the low bits. With
// the number in a local instead, functions that are alike have the same bytes, which compress well.
const (
	baseLocal     = 2
	firstFunction = 0x1000
	pcBits        = 16
)

// assemble writes the function with plain branches for its jumps forwards. A piece that nothing leads
// to becomes part of the one before it.
func (f *function) assemble(index int) []byte {
	labels, number := f.labels(), firstFunction+index
	last := labels[len(labels)-1]
	code := append(append(appendNumber(nil, f.groups+2), 1, i32, 1, i64), f.locals...)
	code = append(appendSigned(append(code, i64Const), number<<pcBits), localSet, baseLocal, globalGet, spGlobal, localSet, spLocal)
	if f.loops {
		code = append(code, loop, noResult)
	}
	code = f.appendDispatch(append(code, bytes.Repeat([]byte{block, noResult}, last+1)...), labels)
	for i, p := range f.pieces {
		if p.entered || p.jumpedTo {
			code = append(code, end)
		}
		for _, s := range p.steps {
			switch s.kind {
			case plain:
				code = s.code.appendTo(code, number)
			case forward:
				code = appendNumber(append(code, br), s.depth+labels[s.to]-labels[i]-1)
			case forwardIf:
				code = appendNumber(append(code, brIf), s.depth+labels[s.to]-labels[i]-1)
			case backward:
				code = appendNumber(append(code, br), s.depth+last-labels[i])
			case unwindIf: // longer than a branch, but the same bytes after every call, which compress to nothing
				code = append(code, ifThen, noResult, i32Const, 1, ret, end)
			}
		}
	}
	if f.loops {
		code = append(code, end)
	}
	return append(code, unreachable, end)
}

// appendTo writes an instruction of the function with this number, making room for baseLocal and using it.
func (in instruction) appendTo(code []byte, number int) []byte {
	const addressSize = 5
	switch op := in.op(); {
	case op >= localGet && op <= localTee && in.operands().number() >= baseLocal:
		return appendNumber(append(code, op), in.operands().number()+1)
	case op == i64Const && len(in) == 1+addressSize && in.operands().number()>>pcBits == number:
		return append(appendSigned(append(code, localGet, baseLocal, i64Const), in.operands().number()-number<<pcBits), i64Add)
	}
	return append(code, in...)
}

// labels gives each piece the number of the block whose end it follows, from the innermost.
func (f *function) labels() []int {
	labels, label := make([]int, len(f.pieces)), -1
	for i, p := range f.pieces {
		if p.entered || p.jumpedTo {
			label++
		}
		labels[i] = label
	}
	return labels
}

// appendDispatch writes the table. A pc that nobody enters at repeats the entry before it.
func (f *function) appendDispatch(code []byte, labels []int) []byte {
	var entries []byte
	label, count, size := 0, 0, 0
	for pc, i := range f.table {
		changed := f.pieces[i].entered && labels[i] != label
		if changed {
			label = labels[i]
		}
		if entries = appendNumber(entries, label); changed {
			count, size = pc, len(entries) // the last entry stands for all after it
		}
	}
	if size == 0 {
		return code
	}
	code = append(code, localGet, pcLocal, i32Eqz, brIf, 0) // a call, which is by far the commonest way in
	return append(appendNumber(append(code, localGet, pcLocal, brTable), count), entries[:size]...)
}
