//go:build !js

package main

import (
	"github.com/slotlab/slotlab/core/cli"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/server/console"
	"github.com/slotlab/slotlab/server/tcp"
)

func cliCommand(args []string) int {
	// A real node writes nodes.conf after each round of SETSLOT, so moving slots together saves most of the time.
	args = append([]string{"redis-cli", "--cluster-window", "16"}, args...)
	return cli.Program(node.Commands())(console.Process(tcp.Env(), args, node.Commands()))
}
