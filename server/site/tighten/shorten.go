package tighten

import (
	"bytes"
	"slices"
)

// Go computes with 64 bits where wasm has 32: addresses and conditions. These are the detours that
// follow, which a browser's quick first compiler would take as they are.

// shortcuts replace the instructions that have just been added.
var shortcuts = []struct{ long, short []byte }{
	{[]byte{extend, wrap}, nil},
	{[]byte{extend, i64Eqz}, []byte{i32Eqz}},
	{[]byte{i64Eq, i32Eqz}, []byte{i64Ne}},
	{[]byte{i64Ne, i32Eqz}, []byte{i64Eq}},
}

// add appends an instruction to the piece, in the shortest way.
func (p *piece) add(in instruction) {
	switch op := in.op(); {
	case op == ifThen && p.endsWith(i32Eqz, i32Eqz):
		p.steps = p.steps[:len(p.steps)-2]
	case op >= firstLoad && op <= lastStore:
		in = p.foldAddress(in)
	}
	p.steps = append(p.steps, step{code: in})
	for _, s := range shortcuts {
		if p.endsWith(s.long...) {
			if p.steps = p.steps[:len(p.steps)-len(s.long)]; s.short != nil {
				p.add(s.short)
			}
			return
		}
	}
}

func (p *piece) endsWith(ops ...byte) bool { return hasOps(p.steps, ops...) }

// hasOps reports whether steps end with instructions that have these opcodes.
func hasOps(steps []step, ops ...byte) bool {
	return len(steps) >= len(ops) && slices.EqualFunc(steps[len(steps)-len(ops):], ops, func(s step, op byte) bool {
		return s.kind == plain && s.code.op() == op
	})
}

// foldAddress turns a constant that has been added to the stack pointer into the offset of a load or a store.
func (p *piece) foldAddress(access instruction) instruction {
	after := len(p.steps)
	if access.op() >= firstStore {
		after = valueStart(p.steps)
	}
	const length = 4
	if !hasOps(p.steps[:after], localGet, extend, i64Const, i64Add, wrap) || !p.steps[after-length-1].code.is(localGet, spLocal) {
		return access
	}
	constant := p.steps[after-3].code
	if negative := constant[len(constant)-1]&0x40 != 0; negative {
		return access
	}
	operands := access.operands()
	alignment, offset := operands.number(), operands.number()+constant.operands().number()
	p.steps = slices.Delete(p.steps, after-length, after)
	return appendNumber(appendNumber([]byte{access.op()}, alignment), offset)
}

// valueStart returns where the steps that compute the last value begin, or zero if that is not plain to see.
func valueStart(steps []step) int {
	wanted := 1
	for i, s := range slices.Backward(steps) {
		switch {
		case s.kind != plain:
			return 0
		case bytes.IndexByte([]byte{localGet, globalGet, i32Const, i64Const}, s.code.op()) >= 0:
			if wanted--; wanted == 0 {
				return i
			}
		case s.code.op() == i64Add:
			wanted++
		case s.code.op() != extend && s.code.op() != wrap && (s.code.op() < firstLoad || s.code.op() >= firstStore):
			return 0
		}
	}
	return 0
}
