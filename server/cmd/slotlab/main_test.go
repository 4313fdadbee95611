//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/slotlab/slotlab/server/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"slotlab": main}) }

// TestCommands runs the scripts in testdata. Each gets free ports in $PORT and $PORT1 to $PORT5.
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			port := testenv.FreePorts(6)
			env.Setenv("PORT", strconv.Itoa(port))
			for i := range 6 {
				env.Setenv("PORT"+strconv.Itoa(i), strconv.Itoa(port+i))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// needredis puts the folder of Redis 8.8 into $REDIS.
			"needredis": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Setenv("REDIS", filepath.Dir(testenv.Redis(scriptTest{t, ts}, "redis-cli")))
			},
			// expand fills the variables into a file.
			"expand": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
			},
			// utf16 saves a file as Windows PowerShell does.
			"utf16": func(ts *testscript.TestScript, _ bool, args []string) {
				var data []byte
				for _, unit := range utf16.Encode([]rune("\uFEFF" + ts.ReadFile(args[0]))) {
					data = append(data, byte(unit), byte(unit>>8))
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o644))
			},
			// until runs a program until it succeeds.
			"until": func(ts *testscript.TestScript, _ bool, args []string) {
				testenv.Eventually(scriptTest{t, ts}, args[0]+" succeeds", func() bool { return ts.Exec(args[0], args[1:]...) == nil })
			},
		},
	})
}

// scriptTest sends a helper's verdict to the script that is running.
type scriptTest struct {
	testing.TB
	script *testscript.TestScript
}

func (s scriptTest) Fatalf(format string, args ...any) { s.script.Fatalf(format, args...) }
func (s scriptTest) Skipf(format string, args ...any) {
	s.script.Value(testKey{}).(testscript.T).Skip(fmt.Sprintf(format, args...))
}

type testKey struct{}
