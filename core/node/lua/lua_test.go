package lua

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/data"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

// The language and its libraries are compared with Redis's in server/difftest. These tests are about
// the sandbox.

var testTable = command.NewTable(data.Commands, command.InGroup(command.Scripting, Commands))

// standalone is the least that a script needs of a node.
type standalone struct {
	engine  Engine
	store   *store.Store
	refusal command.Error
	full    bool
}

func newStandalone() *standalone {
	return &standalone{store: store.New(&store.Env{Now: clock.Start, Rand: rng.Stream(1, "test")})}
}

func (*standalone) Modified([]byte)                                {}
func (*standalone) Notify(store.Class, string, []byte)             {}
func (*standalone) Block([][]byte, store.Type, clock.Time) bool    { return false }
func (*standalone) Clustered() bool                                { return false }
func (*standalone) IsReplica() bool                                { return false }
func (*standalone) Shows(slot.Slot) bool                           { return true }
func (*standalone) MaxBulk() int                                   { return 1 << 20 }
func (*standalone) Table() *command.Table                          { return testTable }
func (*standalone) Stale() bool                                    { return false }
func (*standalone) Route(*command.Command, [][]byte) command.Error { return "" }
func (*standalone) Log(int, string)                                {}
func (n *standalone) Scripts() *Engine                             { return &n.engine }
func (n *standalone) RefuseWrite() command.Error                   { return n.refusal }
func (n *standalone) OutOfMemory() bool                            { return n.full }

func (n *standalone) Execute(row *command.Command, args [][]byte, reply *resp.Writer, _ bool) {
	row.Run(&command.Call{Command: row, Args: args, Reply: reply, Store: n.store, Node: n})
}

func (n *standalone) eval(script string) string {
	var reply resp.Writer
	n.Execute(testTable.Named("eval"), [][]byte{[]byte("eval"), []byte(script), []byte("0")}, &reply, true)
	return string(reply.Buf)
}

func expect(t *testing.T, n *standalone, script, want string) {
	t.Helper()
	if got := n.eval(script); !strings.Contains(got, want) {
		t.Errorf("%.200s\ngot %.200q, want %q", script, got, want)
	}
}

func TestRunawayScriptsEnd(t *testing.T) {
	const work, memory, long = "work limit", "memory limit", "local s = ('1'):rep(1e6) "
	n := newStandalone()
	expect(t, n, "while true do end", work)
	n.engine.machine.allowance.steps.Left, n.engine.machine.allowance.bytes = MaxSteps/50, MaxMemory/16 // to keep the test short
	for script, want := range map[string]string{
		"while true do pcall(function() while true do end end) end":                                                                 work,
		"while true do pcall(error) end":                                                                                            work,
		"return ('a'):rep(40):find(('a*'):rep(30) .. 'b')":                                                                          work,
		long + "local z = s .. '' while s == z do end":                                                                              work,
		long + "local t = {[s] = 1} while t[s] do end":                                                                              work,
		long + "local t = setmetatable({}, {__unm = function() return s end}) local n = -t while n <= n do end":                     work,
		long + "local m = {} local t = setmetatable({}, m) m.__add = function() return s end local n = 'x' + t while n <= n do end": work,
		"local s = ('0'):rep(1e6) while s + 1 and -s do end":                                                                        work,
		long + "while tonumber(s) do end":                                                                                           work,
		"while math.fmod(1e308, 3) do end":                                                                                          work,
		"local t = {} t[1e5] = 1 while next(t) do end":                                                                              work,
		"for i = 1, 2000 do redis.call('set', i, i) end while redis.call('keys', '') do end":                                        work,
		"local s = 'x' while true do s = s .. s end":                                                                                memory,
		"return ('x'):rep(2^31)":                                                                                                    memory,
		"local t = {} while true do t = {next = t} end":                                                                             memory,
		long + "while true do redis.call('set', 'k', s) end":                                                                        memory,
		long + "local t = {s} for i = 1, 20 do t = {t, t} end return cjson.encode(t)":                                               memory,
		"local function f() return 1 + f() end return f()":                                                                          "stack overflow",
		"local t = setmetatable({}, {__index = function(t) return t.x end}) return t.x":                                             "stack overflow",
		"local function f() local _, e = pcall(f) error(e, 0) end f()":                                                              "stack overflow",
		chain("n, f(n-1)"):                                              work,
		chain("assert(f(n-1))"):                                         work,
		"local t = {} t[1] = t return t":                                "reached lua stack limit",
		"return cjson.decode(('['):rep(1e5))":                           "too many nested",
		"return " + strings.Repeat("{", 1e4) + strings.Repeat("}", 1e4): "too many syntax levels",
		strings.Repeat(" ", MaxScript+1):                                "at most",
	} {
		expect(t, n, script, want)
		expect(t, n, "return 1", ":1\r\n")
	}
}

func TestLargeHonestScriptsRun(t *testing.T) {
	n := newStandalone()
	expect(t, n, "for i = 1, 100000 do redis.call('set', 'key:' .. i, i) end return #redis.call('keys', '*')", ":100000")
	expect(t, n, "local t = {} for i = 1, 20000 do t[i] = {id = i, name = 'n' .. i} end return #cjson.decode(cjson.encode(t))", ":20000")
	expect(t, n, "local t = {} for i = 1, 100000 do t['k' .. i] = i end for k in pairs(t) do t[k] = nil end return next(t) == nil", ":1")
}

func TestScriptsCannotReachTheHostOrEachOther(t *testing.T) {
	n := newStandalone()
	for _, name := range []string{"io", "os", "require", "dofile", "loadfile", "package", "debug", "print", "coroutine", "module", "setfenv"} {
		expect(t, n, "return "+name, "'"+name+"'")
	}
	for _, script := range []string{
		"x = 1", "redis = 1", "rawset(redis, 'x', 1)", "table.insert(math, 1)", "getmetatable('').x = 1", "getmetatable(_G).__index = nil",
		"local a a, cjson.x = 1, 2", "function string.x() end", "loadstring('x = 1')()", "setmetatable(table, {})",
	} {
		expect(t, n, script, "readonly table")
	}
}

func TestRepliesAreNotSharedWithLaterScripts(t *testing.T) {
	n := newStandalone()
	expect(t, n, "local r = redis.call('set', 'k', 1) r.ok = 'changed' return r", "+changed")
	expect(t, n, "return redis.call('set', 'k', 1)", "+OK")
}

func TestMathIsWithinRoundingOfGos(t *testing.T) {
	n, r := newStandalone(), rng.Stream(1, "test")
	inputs := []float64{5e-324, 1e-200, 1, math.Pi / 2, math.Pi, 709, 1e22, 1e300, math.MaxFloat64}
	for range 100 {
		inputs = append(inputs, math.Ldexp(r.Float64(), r.IntN(14)-7))
	}
	for call, f := range map[string]func(float64) float64{
		"exp(x)": math.Exp, "log(x)": math.Log, "log10(x)": math.Log10, "sin(x)": math.Sin, "cos(x)": math.Cos, "tan(x)": math.Tan,
		"asin(x)": math.Asin, "acos(x)": math.Acos, "atan(x)": math.Atan, "sinh(x)": math.Sinh, "cosh(x)": math.Cosh, "tanh(x)": math.Tanh,
		"atan2(x, -0.001)": func(x float64) float64 { return math.Atan2(x, -0.001) },
		"pow(x, 0.37)":     func(x float64) float64 { return math.Pow(x, 0.37) },
	} {
		for _, size := range inputs {
			for _, x := range []float64{size, -size} {
				reply := n.eval(fmt.Sprintf("local x = %v return string.format('%%.17g', math.%s)", x, call))
				got, err := strconv.ParseFloat(strings.Fields(reply)[1], 64)
				lost := size > 1e30 && slices.Contains([]string{"sin(x)", "cos(x)", "tan(x)"}, call) || size < 1e-308 // Go's are wrong too for some of these
				if want := f(x); err != nil || math.IsNaN(got) != math.IsNaN(want) || !lost && math.Abs(got-want) > 1e-13*math.Abs(want) {
					t.Errorf("%s at %v: got %v, want %v", call, x, got, want)
				}
			}
		}
	}
}

func TestRunsRepeat(t *testing.T) {
	const script = "local r = {tostring({}), tostring(type), math.random(1e9)} for name in pairs(string) do r[#r + 1] = name end return r"
	if a, b := newStandalone().eval(script), newStandalone().eval(script); a != b || a[0] != '*' {
		t.Errorf("%q, then %q", a, b)
	}
}

func TestWritesObeyTheNode(t *testing.T) {
	n := newStandalone()
	n.full = true
	expect(t, n, "return redis.call('set', 'k', 1)", "-OOM command not allowed")
	expect(t, n, "redis.call('del', 'k') return redis.call('set', 'k', 1)", "+OK")
	expect(t, n, "#!lua\nreturn 1", "-OOM allow-oom flag is not set")
	expect(t, n, "#!lua flags=allow-oom\nreturn redis.call('set', 'k', 1)", "+OK")
	n.refusal = command.ErrReadOnly
	expect(t, n, "return redis.call('del', 'k')", "-READONLY You can't write")
	expect(t, n, "#!lua flags=no-writes\nreturn redis.call('get', 'k')", "$1")
	expect(t, n, "return redis.call('xadd', 's', '*', 'a', 1)", "slotlab lacks XADD")
}

func TestOnlyRecentEvalScriptsAreKept(t *testing.T) {
	n := newStandalone()
	loaded, _ := n.engine.load([]byte("return 0"), true)
	for i := range maxEvalScripts + 10 {
		n.eval("return 1")
		n.eval("return 2" + strings.Repeat(" ", i))
	}
	if e := &n.engine; e.Len() != maxEvalScripts+1 || e.bySHA[loaded.sha] == nil || e.byBody["return 1"] == nil || e.byBody["return 2"] != nil {
		t.Errorf("%d scripts are kept, and not the right ones", e.Len())
	}
}

func BenchmarkEval(b *testing.B) {
	for name, script := range map[string]string{
		"set":     "return redis.call('set', KEYS[1], ARGV[1])",
		"limiter": "local n = redis.call('incr', 'n') redis.call('expire', 'n', ARGV[1]) return {n, tonumber(ARGV[1]) - n}",
		"loop":    "local s = 0 for i = 1, 1000 do s = s + i * 2 end return s",
	} {
		b.Run(name, func(b *testing.B) {
			n, row, args := newStandalone(), testTable.Named("eval"), [][]byte{nil, []byte(script), []byte("1"), []byte("key"), []byte("100")}
			b.ReportAllocs()
			for reply := new(resp.Writer); b.Loop(); reply.Buf = reply.Buf[:0] {
				n.Execute(row, args, reply, true)
			}
		})
	}
}

// FuzzLibraries feeds the parsers that are ours: patterns, formats and JSON.
func FuzzLibraries(f *testing.F) {
	f.Add(`{"a": [1, "\ud83d\ude00"]}`, "(%w+)%f[^a-]%b()()%1")
	f.Add("%5.2s%q", "[%]")
	n := newStandalone()
	f.Fuzz(func(t *testing.T, a, b string) {
		const script = `local a, b = ARGV[1], ARGV[2] local r = {}
			for _, f in ipairs{string.find, string.match, string.gsub, string.format} do r[#r + 1] = {pcall(f, a, b, a)} r[#r + 1] = {pcall(f, a, b)} end
			return {r, pcall(function() return cjson.encode(cjson.decode(a)) end)}`
		var reply resp.Writer
		n.Execute(testTable.Named("eval"), [][]byte{nil, []byte(script), []byte("0"), []byte(a), []byte(b)}, &reply, true)
		if got := string(reply.Buf); strings.Contains(got, "runtime error") && !strings.Contains(a+b, "runtime error") {
			t.Errorf("%q", got)
		}
	})
}

// chain returns a script that passes thousands of values up through hundreds of these returns.
func chain(returned string) string {
	return "local t = {} for i = 1, 7000 do t[i] = i end " +
		"local function f(n) if n == 0 then return unpack(t) end return " + returned + " end for i = 1, 5 do f(500) end"
}
