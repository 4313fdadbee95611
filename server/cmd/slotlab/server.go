//go:build !js

package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/server/tcp"
)

func serverCommand(args []string) int {
	if len(args) == 1 {
		switch args[0] {
		case "-v", "--version":
			return versionCommand(nil)
		case "-h", "--help":
			newFlags("server").Usage()
			return 0
		}
	}
	cfg, remarks, err := config.Load(args, func(path string) ([]byte, error) {
		text, err := readText(path)
		return []byte(text), err
	})
	if err != nil {
		return fail("server", err)
	}
	// Standard error is for what stops the start: Redis's test suite fails a server that writes to it.
	for _, remark := range remarks {
		fmt.Println(remark)
	}
	// A node does one thing at a time, so a second thread only fights for its lock: with one, pipelined
	// requests take markedly less CPU.
	runtime.GOMAXPROCS(1)
	signals := stopSignals()
	spec := tcp.SpecOf(cfg)
	spec.Stdout = os.Stdout
	spec.Boot = func(h host.Host, now clock.Time) (host.Machine, error) { return node.New(h, now, cfg, nil) }
	p, err := tcp.Start(spec)
	if err != nil {
		return fail("server", err)
	}
	go func() {
		for range signals {
			p.Terminate()
		}
	}()
	return p.Wait()
}

// stopSignals returns the requests to stop. Like Redis, a server outlives its terminal.
func stopSignals() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	return signals
}
