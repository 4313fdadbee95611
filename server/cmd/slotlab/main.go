//go:build !js

// Command slotlab is a Redis Cluster that you can see inside: it serves the playground, plays
// scenarios, and runs the same nodes over TCP.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"github.com/slotlab/slotlab/core/node"
)

type subcommand struct {
	name, syntax, summary string
	run                   func(args []string) int
}

func subcommands() []subcommand {
	return []subcommand{
		{"serve", "[--addr 127.0.0.1:8080]", "serve the playground", serveCommand},
		{"run", "[--seed N] [--check | --update] [--paste] FILE|LINK", "play a scenario and print its transcript", runCommand},
		{"link", "[--base URL] FILE", "print the link that plays a scenario", linkCommand},
		{"server", "[CONFIG] [--name value]...", "run one node over TCP, like redis-server", serverCommand},
		{"cli", "[OPTIONS] [COMMAND...]", "talk to nodes over TCP, like redis-cli", cliCommand},
		{"up", "[--masters 3] [--replicas 1] [--port 7000] [--node-timeout 5000] [--dir DIR] [--ui]", "run a formed cluster over TCP", upCommand},
		{"lesson", "check [PATH]... | play [--seed N] FILE | new SCENARIO | template FILE", "check lessons (the built-in ones by default), or help to write one", lessonCommand},
		{"version", "", "print the version", versionCommand},
	}
}

func main() { os.Exit(dispatch(os.Args[1:])) }

func dispatch(args []string) int {
	if len(args) == 0 || args[0] == "help" || args[0] == "--help" || args[0] == "-h" {
		fmt.Print("slotlab is a Redis Cluster that you can see inside.\n\n")
		for _, c := range subcommands() {
			fmt.Printf("  slotlab %s %s\n      %s\n", c.name, c.syntax, c.summary)
		}
		return 0
	}
	for _, c := range subcommands() {
		if args[0] == c.name || args[0] == "--version" && c.name == "version" {
			return c.run(args[1:])
		}
	}
	fmt.Fprintf(os.Stderr, "slotlab: there is no command %q; `slotlab help` lists them\n", args[0])
	return misused
}

func versionCommand([]string) int {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	fmt.Printf("slotlab %s, answering as Redis %s\n", version, node.Version)
	return 0
}

// misused is the exit status after a mistake in the command line.
const misused = 2

// newFlags returns the flag set of a subcommand.
func newFlags(name string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {
		const onOrOff = "[=true|false]" // which the library puts after every switch
		for _, c := range subcommands() {
			if c.name == name {
				fmt.Fprintf(os.Stderr, "Usage: slotlab %s %s\n%s", name, c.syntax, strings.ReplaceAll(flags.FlagUsages(), onOrOff, strings.Repeat(" ", len(onOrOff))))
			}
		}
	}
	return flags
}

// withFlags reads a command line that has so many words beside its flags, then runs the subcommand.
func withFlags(flags *pflag.FlagSet, args []string, words int, run func() error) int {
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	if err == nil && words >= 0 && flags.NArg() != words {
		err = fmt.Errorf("expected %d argument(s), got %d", words, flags.NArg())
	}
	if err != nil {
		fail(flags.Name(), err)
		flags.Usage()
		return misused
	}
	if err := run(); err != nil {
		return fail(flags.Name(), err)
	}
	return 0
}

func fail(subcommand string, err error) int {
	fmt.Fprintf(os.Stderr, "slotlab %s: %v\n", subcommand, err)
	return 1
}
