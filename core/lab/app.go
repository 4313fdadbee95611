package lab

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/app"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/sim"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// MaxApps bounds the apps of a world, running or stopped.
	MaxApps = 16
	// MaxFillBytes bounds the values of one `lab fill`, all together.
	MaxFillBytes = 128 << 20
)

var appName = lazy.Regexp(`^\pL[\pL\pN_-]{0,31}$`)

// apps is the world's background clients, in the order of their first start.
type apps []*app.App

func (list apps) index(name string) int {
	return slices.IndexFunc(list, func(a *app.App) bool { return a.Name == name })
}

func (w *World) appVerbs() []verb.Verb {
	return []verb.Verb{
		{Name: "app", Syntax: "start|stop|status|verify [NAME] [--rate 10] [--writes 50] [--keys 1000] " +
			"[--spread uniform|skewed|tag|unique] [--client plain|follow|cache]",
			Summary: "Run a background client, and check afterwards that its writes are there", Run: w.runApp},
		Fill,
	}
}

// Fill is the verb that loads keys. It is an ordinary client, and so works on any rig.
var Fill = verb.Verb{Name: "fill", Syntax: "COUNT [--prefix key:] [--size BYTES]", Summary: "Load keys in bulk", Run: fill}

// viewApps adds the apps to a view's Clients and Apps.
func (w *World) viewApps(v *view.World) {
	for _, a := range w.apps {
		v.Clients, v.Apps = append(v.Clients, view.Client{Name: a.Name, App: true}), append(v.Apps, a.View())
	}
}

// appTable returns the slot map of the app with this name, or nil.
func (w *World) appTable(name string) []view.Peer {
	i := w.apps.index(name)
	if i < 0 {
		return nil
	}
	table := w.apps[i].Table()
	for i, peer := range table {
		table[i].Name, table[i].Master = w.canonical(peer.Name), w.canonical(peer.Master)
	}
	return table
}

// clientFlags are the flags of a verb that connects to the cluster.
type clientFlags struct {
	client.Options
	node string
}

func newClientFlags(flags *flag.FlagSet) *clientFlags {
	f := &clientFlags{Options: client.Options{Routing: client.Cache}}
	flags.StringVar(&f.node, "node", "", "the node to connect to first")
	flags.StringVar(&f.Login.Password, "pass", "", "the nodes' password")
	flags.DurationVar(&f.Timeout, "timeout", time.Second, "how long to wait for a node, such as 500ms")
	return f
}

func (f *clientFlags) declareBehaviour(flags *flag.FlagSet) {
	flags.StringVar((*string)(&f.Routing), "client", "cache", "plain knows one node, follow obeys redirects, cache keeps a slot map")
	flags.DurationVar(&f.Refresh, "refresh", 2*time.Second, "how often to fetch the slot map; with 0, only after a MOVED")
	flags.BoolVar(&f.ReplicaReads, "replica-reads", false, "read from replicas")
	flags.IntVar(&f.Wait, "wait", 0, "follow each write with WAIT for so many replicas")
	flags.DurationVar(&f.LocalTTL, "local-cache", 0, "answer repeated reads from memory for this long, such as 1s")
	flags.BoolVar(&f.SplitMGET, "split", false, "split each MGET by slot")
}

// options seeds a client with the node named, and then with all that run.
func (f *clientFlags) options(v *view.World) (client.Options, error) {
	o, nodes := f.Options, slices.DeleteFunc(slices.Clone(v.Nodes), func(n view.Node) bool { return n.Process == view.Down })
	if f.node != "" {
		first, err := verb.FindNode(v, f.node)
		if err != nil {
			return o, err
		}
		nodes = slices.Insert(nodes, 0, *first)
	}
	for _, n := range nodes {
		addr, _ := client.ParseAddress(n.Name) // a node is named by its address
		o.Seeds = append(o.Seeds, addr)
	}
	if len(o.Seeds) == 0 {
		return o, errors.New("no node is running; `lab up` starts a cluster")
	}
	return o, o.Check()
}

func workloadFlags(flags *flag.FlagSet) *app.Workload {
	load := new(app.Workload)
	flags.IntVar(&load.Rate, "rate", 10, "requests a second")
	flags.IntVar(&load.Writes, "writes", 50, "the percentage of requests that write")
	flags.IntVar(&load.Keys, "keys", 1000, "how many keys to use")
	flags.StringVar((*string)(&load.Spread), "spread", "uniform", "uniform, skewed to a few keys, all in one tag, or a unique key for each write")
	flags.StringVar(&load.Tag, "tag", "", "a hash tag for every key")
	flags.IntVar(&load.MGET, "mget", 0, "make each read an MGET of so many keys")
	return load
}

func (w *World) runApp(c *verb.Call) error {
	load, flags := workloadFlags(c.Flags), newClientFlags(c.Flags)
	flags.declareBehaviour(c.Flags)
	words, err := c.Parse(1, 2)
	if err != nil {
		return err
	}
	name := strings.Join(words[1:], "")
	switch strings.ToLower(words[0]) {
	case "start":
		return w.startApp(name, *load, flags)
	case "stop":
		return w.eachApp(name, func(a *app.App) error { a.Stop(); return nil })
	case "status":
		return w.eachApp(name, func(a *app.App) error { printApp(c, a); return nil })
	case "verify":
		return w.verifyApps(c, name, flags)
	}
	return verb.UsageError(fmt.Sprintf("%q is not start, stop, status or verify", words[0]))
}

// eachApp visits the app with this name, or all if the name is empty.
func (w *World) eachApp(name string, visit func(*app.App) error) (err error) {
	if len(w.apps) == 0 || name != "" && w.apps.index(name) < 0 {
		return errors.New("there is no such app; `lab app start` makes one")
	}
	for _, a := range slices.Clone(w.apps) {
		if err == nil && (name == "" || name == a.Name) {
			err = visit(a)
		}
	}
	return err
}

func (w *World) startApp(name string, load app.Workload, flags *clientFlags) error {
	for n := 1; name == ""; n++ {
		if w.sim.Actor("app"+strconv.Itoa(n)) == nil {
			name = "app" + strconv.Itoa(n)
		}
	}
	options, err := flags.options(w.View())
	if err := cmp.Or(err, load.Check(), w.checkAppName(name)); err != nil {
		return err
	}
	a := app.New(name, w.sim.Client(name, sim.App).Env(), load, options)
	if i := w.apps.index(name); i >= 0 {
		a.Succeed(w.apps[i])
		w.apps[i] = a
	} else {
		w.apps = append(w.apps, a)
	}
	for range a.Workers() {
		w.sim.Go(a.Work)
	}
	return nil
}

func (w *World) checkAppName(name string) error {
	switch i := w.apps.index(name); {
	case i >= 0 && w.apps[i].Running():
		return fmt.Errorf("%s is running already; `lab app stop %[1]s` ends it", name)
	case i >= 0:
		return nil
	case !appName().MatchString(name) || w.sim.Actor(name) != nil:
		return fmt.Errorf("%q cannot name an app: use letters and digits, and not a terminal's name", name)
	case len(w.apps) == MaxApps:
		return fmt.Errorf("the limit is %d apps; a stopped one can be started again by its name", MaxApps)
	}
	return nil
}

func printApp(c *verb.Call, a *app.App) {
	v, state := a.View(), "stopped"
	if v.Running {
		state = "running"
	}
	c.Printf("%s: %s, ok: %d, redirects: %d, errors: %d\n", v.Name, state, v.Total.OK, v.Total.Redirects, v.Total.Errors)
	if err := a.LastError(); err != nil {
		c.Printf("  last error: %v\n", err)
	}
}

// bulkClient connects from the user's terminal, with none of an app's habits.
func bulkClient(c *verb.Call, flags *clientFlags) (*client.Cluster, error) {
	o, err := flags.options(c.Rig.View())
	if err != nil {
		return nil, err
	}
	return client.NewCluster(c.Env, client.Options{Seeds: o.Seeds, Routing: client.Cache, Login: o.Login, Timeout: o.Timeout}), nil
}

func (w *World) verifyApps(c *verb.Call, name string, flags *clientFlags) error {
	reader, err := bulkClient(c, flags)
	if err != nil {
		return err
	}
	defer reader.Close()
	var total app.Audit
	if err := w.eachApp(name, func(a *app.App) error { return a.Verify(reader, &total) }); err != nil {
		return err
	}
	c.Printf("keys checked: %d\nmissing: %d\n", total.Checked, total.Missing)
	return nil
}

func fill(c *verb.Call) error {
	prefix := c.Flags.String("prefix", "key:", "what comes before each key's number")
	size := c.Flags.Int("size", 0, "pad each value, which is the key's number, to so many bytes")
	flags := newClientFlags(c.Flags)
	words, err := c.Parse(1, 1)
	if err != nil {
		return err
	}
	count, _ := strconv.Atoi(words[0])
	if count < 1 || count > app.MaxKeys || *size < 0 || *size > MaxFillBytes/count-len(*prefix) {
		return verb.UsageError(fmt.Sprintf("the limits are 1 to %d keys, and %d MB in all", app.MaxKeys, MaxFillBytes>>20))
	}
	writer, err := bulkClient(c, flags)
	if err != nil {
		return err
	}
	defer writer.Close()
	return app.Fill(writer, *prefix, count, *size, func(done int) { c.Progress("fill", done, count) })
}
