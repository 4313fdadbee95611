package main

import (
	"github.com/slotlab/slotlab/core/cli"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/server/console"
	"github.com/slotlab/slotlab/server/tcp"
)

func cliCommand(args []string) int {
	p := console.Process(tcp.Env(), append([]string{"redis-cli"}, args...), node.Commands())
	return cli.Program(node.Commands())(p)
}
