package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/local"
)

func upCommand(args []string) int {
	flags := newFlags("up")
	masters := flags.Int("masters", 3, "the number of masters")
	replicas := flags.Int("replicas", 1, "the number of replicas of each master")
	port := flags.Int("port", 7000, "the first node's port")
	nodeTimeout := flags.Int("node-timeout", verb.DefaultNodeTimeout, "cluster-node-timeout, in milliseconds")
	dir := flags.String("dir", "", "keep the nodes and their data in this folder, and take up what is there")
	return withFlags(flags, args, 0, func() error {
		plan, err := verb.NewPlan(*masters, *replicas, *port, *nodeTimeout)
		if err != nil {
			return err
		}
		signals := stopSignals()
		c, resumed, err := local.Open(*dir, plan)
		if err != nil {
			return err
		}
		if resumed {
			fmt.Printf("Taking up the cluster in %s, with the nodes and settings that it has there.\n", *dir)
		}
		if err := c.Await(30*time.Second, "settled"); err != nil {
			if !resumed {
				return errors.Join(err, c.Stop())
			}
			fmt.Printf("The cluster is not healthy: %v\n", err)
		}
		greet(c.View(), *dir)
		<-signals
		return c.Stop()
	})
}

func greet(w *view.World, dir string) {
	fmt.Printf("A Redis Cluster of %d nodes is ready.\n\n", len(w.Nodes))
	for i := range w.Nodes {
		fmt.Printf("  %s  %s\n", w.Nodes[i].Name, verb.Role(&w.Nodes[i]))
	}
	port := verb.Addr(&w.Nodes[0]).Port()
	fmt.Printf("\nConnect with `redis-cli -c -p %d` or `slotlab cli -c -p %d`.\n", port, port)
	if dir == "" {
		fmt.Println("The data is in memory only; --dir keeps it. Ctrl-C stops the cluster.")
	} else {
		fmt.Printf("The data is kept in %s. Ctrl-C stops the cluster.\n", dir)
	}
}
