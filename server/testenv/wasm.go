package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// BuildWasm returns the module that a go command such as `build` or `test -c` makes of a package.
func BuildWasm(t testing.TB, pkg string, command ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "built.wasm")
	build := exec.Command("go", slices.Concat(command, []string{"-o", path, pkg})...)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// RunWasm runs a module in Node, and returns all that it prints, whatever its exit status.
func RunWasm(t testing.TB, module []byte, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.wasm")
	if err := os.WriteFile(path, module, 0o644); err != nil {
		t.Fatal(err)
	}
	run := exec.Command(Program(t, "node"), append([]string{WasmSupport(t, "wasm_exec_node.js"), path}, args...)...)
	run.Env = []string{} // the wasm runtime has little room for it
	out, err := run.CombinedOutput()
	if run.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out)
}

// WasmSupport returns the path of one of the scripts that come with Go.
func WasmSupport(t testing.TB, name string) string {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", name)
}
