package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/slotlab/slotlab/server/site/tighten"
)

var names = flag.Bool("names", false, "keep the names of functions in the wasm, for a profiler")

// hot are the packages in which a running cluster spends its time. Only they and the standard library
// are compiled with inlining, which elsewhere would add a tenth to the download for little gain.
var hot = []string{
	"core/clock", "core/rng", "core/slot", "core/bus", "core/resp", "core/trace", "core/sched", "core/sim", "core/cluster", "core/store",
	"core/command", "core/node", "core/node/roster", "core/node/stats", "core/node/repl", "core/node/persist", "core/client", "core/check",
	"core/lab", "ui/player",
}

func compile() ([]byte, error) {
	dir, err := os.MkdirTemp("", "slotlab-wasm")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	wasm := filepath.Join(dir, "slotlab.wasm")
	cmd := exec.Command("go", append(buildArgs(), "-o", wasm, "./wasm")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(wasm)
	if err != nil {
		return nil, err
	}
	return tighten.Module(module)
}

// buildArgs relies on the last -gcflags that matches a package being the one that counts.
func buildArgs() []string {
	args := []string{"build", "-trimpath", "-buildvcs=false", "-gcflags=all=-l", "-gcflags=std="}
	for _, name := range hot {
		args = append(args, "-gcflags=./"+name+"=")
	}
	if *names {
		return args
	}
	return append(args, "-ldflags=-s -w")
}
