//go:build !js

package main

import (
	"fmt"

	"github.com/slotlab/slotlab/core/lab"
)

func linkCommand(args []string) int {
	flags := newFlags("link")
	base := flags.String("base", "http://127.0.0.1:8080/", "where the playground is served")
	return withFlags(flags, args, 1, func() error {
		script, err := load(flags.Arg(0))
		if err != nil {
			return err
		}
		// Playing gives each input its exact time, and the link the digest to check a replay against.
		w := lab.New(script.Seed)
		defer w.Close()
		run, _, err := w.Rehearse(script, func() {})
		if err != nil {
			return err
		}
		link, err := run.Link(*base)
		if err == nil {
			fmt.Println(link)
		}
		return err
	})
}
