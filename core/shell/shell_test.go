package shell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
)

// bench is a terminal in a world with no servers.
type bench struct {
	*Terminal
	*sched.Scheduler
	random      *rand.Rand
	screen      strings.Builder
	openStreams int
}

func newBench(t interface{ Cleanup(func()) }) *bench {
	b := &bench{Scheduler: sched.New(clock.Start), random: rng.Stream(1, "test")}
	b.Tracer.Sink = func(e *trace.Event) {
		if e.Kind == trace.Output {
			b.screen.WriteString(e.Text)
		}
	}
	b.Terminal = NewTerminal(NewSystem(b.Scheduler, vfs.New()), "term1", b)
	t.Cleanup(b.Close)
	return b
}

func (b *bench) Rand() *rand.Rand { return b.random }

func (b *bench) Dial(string, time.Duration) (client.Stream, error) {
	b.openStreams++
	return countedStream{bench: b}, nil
}

type countedStream struct {
	client.Stream
	bench *bench
}

func (s countedStream) Close() error {
	s.bench.openStreams--
	return nil
}

// enter types text and returns what is printed until the terminal reads again, or for a virtual minute.
func (b *bench) enter(text string) string {
	b.Input(text)
	return b.settle(time.Minute)
}

func (b *bench) settle(patience time.Duration) string {
	for limit := b.Now().Add(patience); b.Prompt() == "" && b.Step(limit); {
	}
	defer b.screen.Reset()
	return b.screen.String()
}

func (b *bench) expect(t *testing.T, text, output, prompt string) {
	t.Helper()
	if got := b.enter(text); got != output || b.Prompt() != prompt {
		t.Errorf("%.200s\nprinted %.300q and shows %q, want %q and %q", text, got, b.Prompt(), output, prompt)
	}
}

func TestContinuationPrompt(t *testing.T) {
	b := newBench(t)
	for _, lines := range [][]string{
		{`echo \`, `a`},
		{`echo a |`, `xargs`},
		{`true &&`, ``, `echo a`},
		{`for i in a`, `do`, `echo $i # remark`, `done`},
		{`x='`, `'; echo a`},
		{`xargs <<END`, `a`, `END`},
		{`if true; then xargs <<END`, `a`, `END`, `fi`},
		{`echo a; true \`, ``},
		{`echo a;`},
		{`echo a & wait`},
	} {
		for _, line := range lines[:len(lines)-1] {
			b.expect(t, line, "", MorePrompt)
		}
		b.expect(t, lines[len(lines)-1], "a\n", MainPrompt)
	}
	b.expect(t, "", "", MainPrompt)
	b.expect(t, "# remark", "", MainPrompt)
}

func TestInterrupt(t *testing.T) {
	b := newBench(t)
	b.sys.Programs["redis-cli"] = func(p *proc.Process) int {
		_, _ = p.Dial("127.0.0.1:7000", 0)
		p.Progress("moving", 1, 2)
		p.Sleep(time.Hour)
		return 0
	}
	b.expect(t, "(sleep 2; echo job) &", "", MainPrompt)
	b.Input("x=$(redis-cli | cat); echo never")
	b.Input("echo queued")
	b.settle(time.Second)
	if b.openStreams != 1 || b.Progress() == nil || b.Command() != "x=$(redis-cli | cat); echo never" {
		t.Fatalf("while it runs: %d streams, progress %v, command %q", b.openStreams, b.Progress(), b.Command())
	}
	b.Interrupt()
	if out := b.settle(time.Second); out != "" || b.openStreams != 0 || b.Progress() != nil || b.Command() != "" {
		t.Fatalf("afterwards: %q, %d streams, progress %v, command %q", out, b.openStreams, b.Progress(), b.Command())
	}
	b.expect(t, "echo $?; wait", "130\njob\n", MainPrompt)

	b.expect(t, "for i in 1; do", "", MorePrompt)
	b.Interrupt()
	b.settle(time.Second)
	b.expect(t, "echo fresh", "fresh\n", MainPrompt)
}

func TestAnEndlessLoopLetsTimePass(t *testing.T) {
	b := newBench(t)
	for _, loop := range []string{
		"while :; do :; done", "for ((;;)); do x=1; done", "while :; do seq 99999; done | cat > /dev/null",
		"seq -s , 99999 | sed -E 's/(.*x){100}|[0-9]/-/g'",
	} {
		b.Input(loop)
		b.settle(5 * time.Millisecond)
		b.Interrupt()
		b.settle(time.Second)
		b.expect(t, "echo $?", "130\n", MainPrompt)
	}
}

func TestKeyboardAsInput(t *testing.T) {
	b := newBench(t)
	b.expect(t, "cat > f\none", "", MorePrompt)
	b.expect(t, EndOfInput, "", MainPrompt)
	b.expect(t, `read -p "Port? " port; echo $port; cat f`, "", "Port? ")
	b.expect(t, "7000", "7000\none\n", MainPrompt)
}

// promptingCLI echoes what is typed at its prompt, which is its argument.
func promptingCLI(p *proc.Process) int {
	for {
		line, err := p.Terminal.ReadCommand(p.Args[1])
		if err != nil || line == "exit" {
			return 0
		}
		p.Printf("sent %s\n", line)
	}
}

func TestLabAndRedisCLIWorkAtTheRedisPrompt(t *testing.T) {
	b := newBench(t)
	b.sys.Programs["redis-cli"] = promptingCLI
	b.sys.Programs["lab"] = b.sys.Programs["sleep"]
	b.expect(t, "./src/valkey-cli first", "", "first")
	b.expect(t, "echo a", "sent echo a\n", "first")
	b.expect(t, "lab 1 && echo done", "done\n", "first")
	b.expect(t, "lab 1h", "", "")
	b.Interrupt()
	b.settle(time.Second)
	b.expect(t, "redis-cli second", "", "second")
	b.expect(t, "exit", "", MainPrompt)
}

func TestSignals(t *testing.T) {
	b := newBench(t)
	var got []Signal
	record := func(sig Signal) { got = append(got, sig) }
	b.sys.Register(nil, "redis-server *:7000", record)
	b.sys.Programs["redis-server"] = func(p *proc.Process) int {
		_, exit := b.sys.Register(p, "redis-server *:7001", record)
		defer exit()
		p.Sleep(time.Hour)
		return 0
	}
	b.expect(t, "redis-server & ps -ef | grep redis | awk '{print $9}'", "*:7000\n*:7001\n", MainPrompt)
	b.expect(t, "kill -STOP $!; kill -s CONT %1; kill -9 $(ps aux | grep 7000 | awk '{print $2}'); pkill -f 'server.*7001'", "", MainPrompt)
	if want := []Signal{Stop, Continue, Kill, Terminate}; !slices.Equal(got, want) {
		t.Errorf("the servers got %v, want %v", got, want)
	}
	b.expect(t, "(sleep 1; echo job) & kill -STOP $!; sleep 5; echo first; kill -CONT $!; wait $!", "first\njob\n", MainPrompt)
	b.expect(t, "kill 9999", "bash: kill: (9999) - No such process\n", MainPrompt)
}

func TestFollowingAFile(t *testing.T) {
	newBench(t).expect(t, "echo a > log; (sleep 1; echo b >> log) & tail -f log | grep -m1 b & sleep 2", "b\n", MainPrompt)
}

func TestScriptsAsWindowsSavesThem(t *testing.T) {
	b := newBench(t)
	if err := b.sys.FS.WriteFile(vfs.Home+"/up.sh", []byte("\ufeff#!/bin/bash\r\nfor p in 1 \\\r\n 2; do\r\n echo $p\r\ndone\r\n")); err != nil {
		t.Fatal(err)
	}
	b.expect(t, "./up.sh", "1\n2\n", MainPrompt)
}

func TestEveryListedProgramRuns(t *testing.T) {
	sh := &shell{}
	programs := NewSystem(nil, nil).Programs
	for _, name := range lang.Programs {
		fromLab := name == lang.RedisCLI || name == lang.RedisServer || name == lang.Lab
		if programs[name] == nil && sh.builtin(name) == nil && !fromLab && name != "export" && name != "local" {
			t.Errorf("%s is listed, but missing", name)
		}
	}
	for name := range programs {
		if !lang.IsProgram(name) {
			t.Errorf("%s is not listed", name)
		}
	}
}

// refusals must each be one line, and leave the terminal usable.
var refusals = map[string]string{
	"docker ps":                      "lab up",
	"./redis-trib.rb check h:1":      "redis-cli --cluster",
	"gerp a":                         "Did you mean grep?",
	"frobnicate":                     "help",
	"GET 'a b'":                      "Try: redis-cli -c -p 7000 GET 'a b'",
	"set a 1":                        "Try: redis-cli -c -p 7000 set a 1",
	"./missing.sh":                   "No such file",
	"redis-cli forget <node-id>":     "<node-id> is a placeholder",
	"echo )":                         "syntax error",
	"cat <(echo a)":                  "use a pipe",
	"echo a 3> f":                    "descriptors",
	"grep -Z a":                      "the options are: -E",
	"sed y/a/b/":                     "s/OLD/NEW/",
	"awk 'END {print NR}'":           "only the form",
	"echo $((1 / 0))":                "division by zero",
	"echo $((a[1]++)) ${x@Z}":        "bash: ",
	"echo {1..9999999999}":           "more than 200000 words",
	"echo {1..999}{1..999}":          "more than 200000 words",
	"seq 99999999999":                "more than 10000000",
	"seq 0 -1 -99999999999":          "more than 10000000",
	"printf %999999999d 1":           "widths below",
	"x=a; while :; do x=$x$x; done":  "16 MB",
	"x=$(seq 9999); echo ${x//?/$x}": "16 MB",
	"x=$(seq 99999); echo $x$x$x$x$x$x$x$x$x$x$x$x":           "more than 1100000 words",
	"x=$(seq 9999); echo $(while :; do echo \"$x\"; done)":    "16 MB",
	"x=$(seq -s, 9999); while :; do echo $x; done | sort":     "32 MB",
	"mkdir {a..z}; echo */../*/../*/../*/../*/../*/../*/../*": "16 MB",
	"x=$(seq -s, 9999); echo ${x#*\"${x}\"b}":                 "too long for a pattern",
	"f() { f; }; f":                             "nested too deeply",
	"echo 'bash s' > s; bash s":                 "nested too deeply",
	"while :; do sleep 9 & done":                "more than 2500 processes",
	"echo " + strings.Repeat("{a,b}", 500):      "more than 100 braces",
	strings.Repeat("(", 100_000):                "nested too deeply",
	"echo $((" + strings.Repeat("(", 100_000):   "nested too deeply",
	strings.Repeat("if ", 100_000):              "nested too deeply",
	strings.Repeat("true && ", 10_000) + "true": "nested too deeply",
	strings.Repeat("sudo ", 1000) + "true":      "nested too deeply",
	strings.Repeat("a", lang.MaxCommandBytes):   "longer than the limit",
}

func TestRefusals(t *testing.T) {
	for command, want := range refusals {
		b := newBench(t)
		b.sys.IsRedisCommand = func(name string) bool { return name == "GET" }
		if got := b.enter(command); !strings.Contains(got, want) || strings.Count(got, "\n") != 1 || b.Status() == 0 {
			t.Errorf("%.60s: printed %.200q with status %d, want one line with %q", command, got, b.Status(), want)
		}
		b.expect(t, "echo alive", "alive\n", MainPrompt)
	}
}

func TestOutputIsBounded(t *testing.T) {
	b := newBench(t)
	got := b.enter(`x=$(seq 9999); while :; do echo "$x"; done`)
	if len(got) > MaxOutputBytes+200 || !strings.Contains(got, "more than 8 MB of output") || b.Prompt() != MainPrompt {
		t.Errorf("printed %d bytes and shows %q", len(got), b.Prompt())
	}
}

func TestAFullDiskIsReported(t *testing.T) {
	b := newBench(t)
	b.sys.FS.Free = 2000
	b.expect(t, "seq 9999 > f; echo $?", "bash: f: No space left on device\n1\n", MainPrompt)
}
