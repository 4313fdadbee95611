package tighten

import (
	"bytes"
	"slices"
)

// A goroutine that is switched out unwinds the wasm stack, and later enters its function in the
// middle. So Go compiles a function to pieces behind a table, which picks one by the argument pc:
//
//	block                               ;; a callee that unwinds leaves by this one
//	  loop
//	    block block block
//	      local.get pc  br_table ...
//	    end  PIECE 0  end  PIECE 1  end  PIECE 2
//	  end
//	end
//
// Go sends every jump through that table too: it sets pc and repeats the loop. That is an indirect
// branch for each `if`, and hides the control flow from the browser's optimiser.

// The locals that every compiled function has, and the global that holds the stack pointer.
const (
	pcLocal  = 0
	spLocal  = 1
	spGlobal = 0
)

// function is the body of a compiled function.
type function struct {
	// locals declare those after the stack pointer's, in so many groups.
	locals []byte
	groups int
	// table gives the piece for each pc.
	table  []int
	pieces []piece
	// loops says that there is a jump backwards, which still needs the table.
	loops bool
}

// piece is code that is entered only at its start.
type piece struct {
	steps []step
	// entered says that the table may lead here, and jumpedTo that a jump forwards does.
	entered, jumpedTo bool
}

// step is an instruction, or a way out of a piece.
type step struct {
	kind stepKind
	code instruction
	// to is the piece that a jump leads to, and depth the number of blocks around it in its own.
	to, depth int
}

type stepKind uint8

const (
	plain stepKind = iota
	forward
	forwardIf
	backward
	unwindIf
)

// parse returns nil for a function of another shape, such as one written in assembly.
func parse(c cursor) *function {
	f := &function{groups: c.number() - 1}
	if f.groups < 0 || !c.accept(1, i32) {
		return nil
	}
	f.locals = c
	c.skip(2 * f.groups)
	if f.locals = f.locals[:len(f.locals)-len(c)]; !c.accept(globalGet, spGlobal, localSet, spLocal) {
		return nil
	}
	var around []byte
	for c[0] == block || c[0] == loop {
		around = append(around, c.instruction().op())
	}
	if !c.accept(localGet, pcLocal, brTable) {
		return nil
	}
	for range c.number() + 1 {
		f.table = append(f.table, c.number())
	}
	f.pieces = make([]piece, f.table[len(f.table)-1]+1)
	f.pieces[0].entered = true
	outer := around[:len(around)-len(f.pieces)]
	c.instruction() // the end of the table's block
	for i := range f.pieces {
		if !f.parsePiece(&c, i, outer) {
			return nil
		}
	}
	return f
}

// parsePiece reads up to the end of a block that the piece has not opened. outer are the blocks around
// all pieces.
func (f *function) parsePiece(c *cursor, i int, outer []byte) bool {
	p := &f.pieces[i]
	// After a recovered panic, the runtime enters at the call of deferreturn, which starts a piece.
	p.entered = p.entered || bytes.HasPrefix(*c, []byte{localGet, spLocal, i32Const, 8, i32Sub})
	for depth := 0; ; {
		in := c.instruction()
		switch {
		case in == nil || in.op() == brTable:
			return false
		case in.op() == end && depth == 0:
			return true
		case in.op() == block || in.op() == loop || in.op() == ifThen:
			depth++
		case in.op() == end:
			if depth--; p.foldIf() {
				continue
			}
		case (in.op() == br || in.op() == brIf) && in.operands().number() >= depth:
			label := len(outer) - 1 - (in.operands().number() - depth - (len(f.pieces) - 1 - i))
			if label < 0 || label >= len(outer) || !f.leave(i, in.op(), outer[label], depth) {
				return false
			}
			continue
		}
		p.add(in)
	}
}

// leave adds a branch from a piece to the function's outer block or loop.
func (f *function) leave(i int, op, target byte, depth int) bool {
	p := &f.pieces[i]
	n := len(p.steps)
	switch {
	case op == brIf && target == block:
		p.steps = append(p.steps, step{kind: unwindIf})
		if depth == 0 && i+1 < len(f.pieces) { // the call returns there; that of morestack, in an `if`, starts over
			f.pieces[i+1].entered = true
		}
	case op == br && target == loop && n >= 2 && p.steps[n-1].code.is(localSet, pcLocal) && p.steps[n-2].code.op() == i32Const:
		if to := f.table[p.steps[n-2].code.operands().number()]; to > i {
			p.steps, f.pieces[to].jumpedTo = append(p.steps[:n-2], step{kind: forward, to: to, depth: depth}), true
		} else {
			p.steps, f.pieces[to].entered, f.loops = append(p.steps, step{kind: backward, depth: depth}), true, true
		}
	default:
		return false
	}
	return true
}

// foldIf makes one step of an `if` that has just ended and holds nothing but a jump forwards.
func (p *piece) foldIf() bool {
	n := len(p.steps)
	if jump := p.steps[n-1]; jump.kind == forward && p.steps[n-2].code.is(ifThen, noResult) {
		p.steps = slices.Replace(p.steps, n-2, n, step{kind: forwardIf, to: jump.to, depth: jump.depth - 1})
		return true
	}
	return false
}
