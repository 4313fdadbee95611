package lua

import (
	"context"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

type (
	value = glua.LValue
	table = glua.LTable
)

// machine is a sandbox around gopher-lua's compiler and virtual machine. None of the library's own
// functions is opened: they reach the host, cannot be bounded, or print numbers unlike Redis's Lua.
// Everything that outlives a run is frozen, so no script leaves a trace for the next.
type machine struct {
	// L is the thread that is running. Each level of pcall has its own: at an error the library
	// closes every upvalue of the thread, also those of functions that go on.
	L       *glua.LState
	root    *glua.LState
	threads [maxProtected]*glua.LState
	depth   int

	// allowance is the budget that a run starts with.
	allowance budget
	globals   *table
	frozen    map[*table]bool
	null      value // cjson.null
	// ok is the table of every +OK, until a script changes it.
	ok *table
	run
	bridge
}

// run is the state of one script's execution.
type run struct {
	budget    budget
	session   session
	store     *store.Store
	replicate bool
	seed      uint64
	seeded    bool
	gaps      map[*table]*gaps
	addresses map[value]int
}

// builtin is a library function. It returns the number of results that it has pushed.
type builtin struct {
	name string
	run  func(*machine) int
}

func newMachine() *machine {
	m := &machine{allowance: budget{Context: context.Background(), steps: trace.Budget{Left: MaxSteps}, bytes: MaxMemory}, frozen: map[*table]bool{}}
	m.gaps = map[*table]*gaps{}
	m.root = glua.NewState(glua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: 256, RegistryGrowStep: 1024, RegistryMaxSize: 8 * maxValues})
	m.L = m.root
	m.globals = m.library(baseLibrary)
	m.globals.Metatable = m.library([]builtin{{"__index", missingGlobal}})
	m.globals.RawSetString("_G", m.globals)
	m.globals.RawSetString("_VERSION", glua.LString(glua.LuaVersion))
	for _, open := range []func(){m.openString, m.openTable, m.openMath, m.openBit, m.openJSON, m.openRedis} {
		open()
	}
	// Scripts see the globals through a table that lacks them, so that every assignment is refused.
	m.root.Env = m.library(operators)
	guard := m.library([]builtin{{"__newindex", func(m *machine) int { return m.failf("Attempt to modify a readonly table") }}})
	guard.RawSetString("__index", m.globals)
	m.root.Env.Metatable = guard
	return m
}

func (m *machine) library(functions []builtin) *table {
	t := m.root.CreateTable(0, len(functions))
	for _, f := range functions {
		t.RawSetString(f.name, m.function(f.run))
	}
	m.frozen[t] = true
	return t
}

// open makes a library a global.
func (m *machine) open(name string, functions []builtin) *table {
	t := m.library(functions)
	m.globals.RawSetString(name, t)
	return t
}

func (m *machine) function(run func(*machine) int) *glua.LFunction {
	return m.root.NewFunction(func(*glua.LState) int {
		m.budget.steps.Left -= m.argc() / argsPerStep // assert and select hand theirs on
		return run(m)
	})
}

func missingGlobal(m *machine) int {
	switch name := m.text(2); name {
	case "struct", "cmsgpack", "coroutine", "os", "load", "getfenv", "setfenv", "gcinfo":
		return m.failf("slotlab lacks Lua's '%s'", name)
	default:
		return m.failf("Script attempted to access nonexistent global variable '%s'", name)
	}
}

func (m *machine) eval(c *command.Call, s *script, keys int) {
	m.run = run{
		budget: m.allowance, session: newSession(c, s.flags, keys),
		store: c.Store, replicate: true, gaps: m.gaps,
	}
	env := c.Store.Env
	m.budget.steps = env.Trace.Budget(min(m.budget.steps.Left, env.WorkLeft()))
	defer func(spent int) { env.Work = spent - m.budget.steps.Left }(env.Work + m.budget.steps.Left)
	m.reply.RESP3 = false
	m.setInputs(m.list(c.Args[3:3+keys]), m.list(c.Args[3+keys:]))
	start := len(c.Reply.Buf)
	failure := m.protect(func() {
		result := m.apply(m.root.NewFunctionFromProto(s.code))
		if err := errorField(result); err != "" {
			c.Fail(command.Error(err))
		} else {
			m.writeReply(c.Reply, result, 0)
		}
	})
	if failure != nil {
		c.Reply.Buf, c.Reply.Overflow = c.Reply.Buf[:start], false
		c.Failf("%s script: %s, on @%s:%d.", failure.text(), s.sha, chunkName, failure.line)
	}
	m.setInputs(glua.LFalse, glua.LFalse)
	clear(m.gaps)
}

func (m *machine) setInputs(keys, args value) {
	m.globals.RawSetString("KEYS", keys)
	m.globals.RawSetString("ARGV", args)
}

func (m *machine) list(words [][]byte) *table {
	t := m.root.CreateTable(len(words), 0)
	for _, word := range words {
		m.budget.longest = max(m.budget.longest, len(word))
		t.Append(glua.LString(word))
	}
	return t
}

// failure is a Lua error on its way up.
type failure struct {
	value value
	line  int
}

func (f *failure) text() string {
	if err := errorField(f.value); err != "" {
		return err
	}
	if text, ok := toText(f.value); ok {
		return "ERR " + text
	}
	if f.value.Type() == glua.LTNil || f.value.Type() == glua.LTBool {
		return "ERR " + f.value.String()
	}
	return "ERR unknown error"
}

func errorField(v value) string {
	if t, ok := v.(*table); ok {
		text, _ := t.RawGetString("err").(glua.LString)
		return string(text)
	}
	return ""
}

// protect runs body on the next thread, and returns the error that ended it, if any.
func (m *machine) protect(body func()) (failed *failure) {
	if m.depth == maxProtected {
		m.failf("stack overflow")
	}
	caller := m.L
	m.L = m.thread()
	m.depth++
	defer func() {
		m.depth--
		if r := recover(); r != nil {
			if failed, _ = r.(*failure); failed == nil { // a fault in the library must not end the node
				failed = &failure{value: glua.LString(fmt.Sprint(r))}
			}
			m.threads[m.depth] = nil
			m.budget.steps.Left -= failureSteps
		}
		m.L = caller
	}()
	body()
	return nil
}

func (m *machine) thread() *glua.LState {
	if m.threads[m.depth] == nil {
		m.root.Options.CallStackSize = max(32, maxCalls>>m.depth)
		t, _ := m.root.NewThread()
		t.SetContext(&m.budget)
		t.Panic = func(t *glua.LState) { m.throw(t.Get(-1)) }
		m.threads[m.depth] = t
	}
	return m.threads[m.depth]
}

func (m *machine) throw(v value) { panic(&failure{v, m.line(1)}) }

// line returns where the innermost Lua function stands, or at level 2 its caller. Zero means nowhere.
func (m *machine) line(level int) int {
	for i := range maxCalls {
		frame, ok := m.L.GetStack(i)
		if !ok {
			break
		}
		if _, err := m.L.GetInfo("l", frame, glua.LNil); err == nil && frame.CurrentLine > 0 {
			if level--; level == 0 {
				return frame.CurrentLine
			}
		}
	}
	return 0
}

// raise throws a message, preceded by the position at this level if there is one.
func (m *machine) raise(level int, message string) {
	if line := m.line(level); line > 0 {
		message = fmt.Sprintf("%s:%d: %s", chunkName, line, message)
	}
	m.L.Error(glua.LString(message), 0)
}

// failf throws an error. It has a result only so that a builtin can end with it.
func (m *machine) failf(format string, args ...any) int {
	m.raise(1, fmt.Sprintf(format, args...))
	return 0
}

// apply calls a function for its first result.
func (m *machine) apply(f value, args ...value) value {
	m.L.Push(f)
	m.L.Call(m.results(args...), 1)
	result := m.L.Get(-1)
	m.L.Pop(1)
	return result
}
