//go:build !js

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/server/live"
	"github.com/slotlab/slotlab/server/local"
	"github.com/slotlab/slotlab/server/site"
)

type upOptions struct {
	masters, replicas, port, nodeTimeout int
	dir, host, password, uiAddr          string
	ui                                   bool
}

func upCommand(args []string) int {
	var o upOptions
	flags := newFlags("up")
	flags.IntVar(&o.masters, "masters", 3, "the number of masters")
	flags.IntVar(&o.replicas, "replicas", 1, "the number of replicas of each master")
	flags.IntVar(&o.port, "port", 7000, "the first node's port")
	flags.IntVar(&o.nodeTimeout, "node-timeout", verb.DefaultNodeTimeout, "cluster-node-timeout, in milliseconds")
	flags.StringVar(&o.dir, "dir", "", "keep the nodes and their data in this folder, and take up what is there")
	flags.StringVar(&o.host, "host", "127.0.0.1", "this machine's address that the nodes listen on; any other needs --password")
	flags.StringVar(&o.password, "password", "", "what clients must AUTH with")
	flags.BoolVar(&o.ui, "ui", false, "show the cluster in a browser")
	flags.StringVar(&o.uiAddr, "ui-addr", "127.0.0.1:0", "where --ui listens; port 0 is any free one")
	return withFlags(flags, args, 0, o.run)
}

func (o *upOptions) plan() (*verb.Plan, error) {
	plan, err := verb.NewPlan(o.masters, o.replicas, o.port, o.nodeTimeout)
	if err != nil {
		return nil, err
	}
	ip, err := netip.ParseAddr(o.host)
	if err != nil || ip.IsUnspecified() {
		return nil, fmt.Errorf("--host is one IP address, which clients are redirected to, not %q", o.host)
	}
	if !ip.IsLoopback() && o.password == "" {
		return nil, errors.New("other machines can reach --host, so it needs --password")
	}
	for i, addr := range plan.Addrs {
		plan.Addrs[i] = netip.AddrPortFrom(ip, addr.Port())
	}
	plan.Settings = append(plan.Settings, local.PasswordSettings(o.password)...)
	return plan, nil
}

func (o *upOptions) run() error {
	plan, err := o.plan()
	if err != nil {
		return err
	}
	var watcher local.Watcher
	hub := live.NewHub()
	if o.ui {
		watcher = hub
	}
	signals := stopSignals()
	c, resumed, err := local.Open(o.dir, plan, watcher)
	if err != nil {
		return err
	}
	if o.password != "" && c.Password(c.View().Nodes[0].Name) != o.password {
		return errors.Join(fmt.Errorf("the cluster in %s does not have this password: leave --password out, or change each node's redis.conf", o.dir), c.Stop())
	}
	if resumed {
		fmt.Printf("Taking up the cluster in %s, with the nodes and settings that it has there.\n", o.dir)
	}
	if err := c.Await(30*time.Second, "settled"); err != nil {
		fmt.Printf("The cluster is not healthy: %v\n", err)
	}
	url := ""
	if o.ui {
		if url, err = show(c, hub, o.uiAddr); err != nil {
			return errors.Join(err, c.Stop())
		}
	}
	o.greet(c, url)
	<-signals
	return c.Stop()
}

// show serves the live view, and returns its URL.
func show(c *local.Cluster, hub *live.Hub, addr string) (string, error) {
	files, err := site.Embedded()
	if err != nil {
		return "", err
	}
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return "", err
	}
	if l.Addr().(*net.TCPAddr).IP.IsUnspecified() {
		return "", errors.Join(fmt.Errorf("--ui-addr needs the one address that browsers will use, not %q", addr), l.Close())
	}
	token := rand.Text()
	server := http.Server{Handler: live.Start(c, hub).Handler(site.Handler(files), l.Addr().String(), token), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(l) }() // it ends with the process
	return fmt.Sprintf("http://%s/#live=%s", l.Addr(), token), nil
}

func (o *upOptions) greet(c *local.Cluster, url string) {
	w := c.View()
	fmt.Printf("A Redis Cluster of %d nodes is ready.\n\n", len(w.Nodes))
	for i := range w.Nodes {
		fmt.Printf("  %s  %s\n", w.Nodes[i].Name, verb.Role(&w.Nodes[i]))
	}
	first := verb.Addr(&w.Nodes[0])
	flags := fmt.Sprintf("-c -p %d", first.Port())
	if first.Addr().String() != "127.0.0.1" {
		flags += " -h " + first.Addr().String()
	}
	if c.Password(w.Nodes[0].Name) != "" {
		flags += " -a PASSWORD"
	}
	fmt.Printf("\nConnect with `redis-cli %s` or `slotlab cli %s`.\n", flags, flags)
	if url != "" {
		fmt.Printf("Watch it at %s\n", url)
	}
	if o.dir == "" {
		fmt.Println("The data is in memory only; --dir keeps it. Ctrl-C stops the cluster.")
	} else {
		fmt.Printf("The data is kept in %s. Ctrl-C stops the cluster.\n", o.dir)
	}
}
