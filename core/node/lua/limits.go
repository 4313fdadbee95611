package lua

import (
	"context"
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/slotlab/slotlab/core/trace"
)

// The limits of a script. They count steps and bytes, never time, so a script ends at the same place
// on every machine.
const (
	// MaxSteps bounds one run's work, unless the host allows less. A step is an instruction of the virtual machine, or as much work elsewhere.
	MaxSteps = 50_000_000
	// MaxMemory bounds the bytes that one run allocates or adds to the store. Garbage counts too.
	MaxMemory = 256 << 20
	// MaxScript bounds the bytes of a script.
	MaxScript = 1 << 20

	// maxArray bounds the length of a sequence.
	maxArray = 1 << 21
	// maxValues bounds the values that a library function returns, as in Lua.
	maxValues = 8000
	// These keep Go's stack within what a browser gives it.
	maxCalls       = 800
	maxProtected   = 20
	maxNesting     = 1000
	maxSyntaxDepth = 500
	// maxListItems is what the library can compile in one pair of braces.
	maxListItems = 25_000
	// maxConstants bounds the distinct names, strings and numbers, which take quadratic time to compile.
	maxConstants = 20_000
)

// What things cost, in steps or bytes.
const (
	bytesPerStep = 16
	argsPerStep  = 8
	callSteps    = 12
	failureSteps = 1000
	tableBytes   = 128
	slotBytes    = 48
	// The library gives a table that was made empty room for 32 elements or fields at once.
	arrayBytes  = 512
	fieldsBytes = 2560
	fieldBytes  = 160
)

// The library fills the gap below an integer key with nils, up to this index.
func init() { glua.MaxArrayIndex = maxArray }

var (
	errSteps  = errors.New("script exceeded slotlab's work limit")
	errMemory = fmt.Errorf("script exceeded slotlab's memory limit of %d MB", MaxMemory>>20)
	errLong   = errors.New("table is too long")
)

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// budget is what a run has left. It is a context because the virtual machine asks one for Done before
// each instruction. Once it is spent every instruction fails, so pcall cannot carry on.
type budget struct {
	context.Context
	steps trace.Budget
	bytes int
	// distrust says that there is an arithmetic metamethod, so that a supposed number may be any
	// string. From then on each instruction pays for the longest that there can be.
	distrust bool
	longest  int
}

func (b *budget) Done() <-chan struct{} {
	if b.distrust {
		b.steps.Left -= b.longest / (4 * bytesPerStep)
	}
	if !b.steps.Spend(1) || b.bytes < 0 {
		return closed
	}
	return nil
}

func (b *budget) Err() error {
	switch {
	case b.bytes < 0:
		return errMemory
	case b.steps.Left < 0:
		return errSteps
	}
	return nil
}

func (m *machine) spend(steps int) {
	if !m.budget.steps.Spend(steps) {
		m.failf("%v", errSteps)
	}
}

// scan charges for going through this many bytes.
func (m *machine) scan(bytes int) { m.spend(bytes / bytesPerStep) }

// allocate charges for memory, before it is taken.
func (m *machine) allocate(bytes int) {
	m.budget.longest = max(m.budget.longest, bytes)
	if m.budget.bytes -= bytes; m.budget.bytes < 0 {
		m.failf("%v", errMemory)
	}
}

// grow appends to a string that is being built, and charges for it.
func (m *machine) grow(dst []byte, text string) []byte {
	m.allocate(2 * len(text))
	m.budget.longest = max(m.budget.longest, len(dst))
	return append(dst, text...)
}
