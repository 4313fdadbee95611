package tighten

import "bytes"

// The opcodes that are told apart.
const (
	unreachable  = 0x00
	block        = 0x02
	loop         = 0x03
	ifThen       = 0x04
	orElse       = 0x05
	end          = 0x0b
	br           = 0x0c
	brIf         = 0x0d
	brTable      = 0x0e
	ret          = 0x0f
	call         = 0x10
	callIndirect = 0x11
	drop         = 0x1a
	choose       = 0x1b
	localGet     = 0x20
	localSet     = 0x21
	localTee     = 0x22
	globalGet    = 0x23
	globalSet    = 0x24
	firstLoad    = 0x28
	firstStore   = 0x36
	lastStore    = 0x3e
	memorySize   = 0x3f
	i32Const     = 0x41
	i64Const     = 0x42
	f32Const     = 0x43
	f64Const     = 0x44
	i32Eqz       = 0x45
	i64Eqz       = 0x50
	i64Eq        = 0x51
	i64Ne        = 0x52
	i32Sub       = 0x6b
	i64Add       = 0x7c
	wrap         = 0xa7
	extend       = 0xad
	lastNumeric  = 0xc4
	prefixed     = 0xfc

	// These follow prefixed.
	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11

	// The types of blocks and locals.
	noResult = 0x40
	i64      = 0x7e
	i32      = 0x7f
)

// instruction is an opcode with its operands.
type instruction []byte

func (in instruction) op() byte { return in[0] }

func (in instruction) operands() *cursor { return new(cursor(in[1:])) }

func (in instruction) is(code ...byte) bool { return bytes.Equal(in, code) }

// instruction returns nil for one that Go has not been seen to use.
func (c *cursor) instruction() instruction {
	start := *c
	switch op := c.bytes(1)[0]; {
	case op >= i32Eqz && op <= lastNumeric, op < block, op == orElse, op == end, op == ret, op == drop, op == choose:
	case op >= localGet && op <= globalSet, op >= memorySize && op <= i64Const, op <= ifThen, op == br, op == brIf, op == call:
		c.skip(1)
	case op >= firstLoad && op <= lastStore, op == callIndirect:
		c.skip(2)
	case op == brTable:
		c.skip(c.number() + 1)
	case op == f32Const:
		c.bytes(4)
	case op == f64Const:
		c.bytes(8)
	case op == prefixed && (*c)[0] <= lastTruncation:
		c.skip(1)
	case op == prefixed && (*c)[0] == memoryFill:
		c.skip(2)
	case op == prefixed && (*c)[0] == memoryCopy:
		c.skip(3)
	default:
		return nil
	}
	return instruction(start[:len(start)-len(*c)])
}

// skip passes over numbers, signed or not.
func (c *cursor) skip(numbers int) {
	for numbers > 0 {
		if c.bytes(1)[0] < 0x80 {
			numbers--
		}
	}
}

// accept passes over this code if it comes next.
func (c *cursor) accept(code ...byte) (found bool) {
	*c, found = bytes.CutPrefix(*c, code)
	return found
}
