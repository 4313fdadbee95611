// Package app is the background load of an experiment: clients that read and write at a steady rate,
// count how they fare, and can check afterwards that their writes are still there.
package app

import (
	"strconv"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/view"
)

// App is one background client. Its tasks must take turns, as the simulator's do.
type App struct {
	Name string

	prefix   string
	workload Workload
	env      client.Env
	cluster  *client.Cluster
	meter    meter

	// due is when the next request is to start.
	due      clock.Time
	stopping bool
	inFlight int
	// writes numbers the writes. Each one's number is its value, so no two are alike.
	writes int64
	keys   []record
}

// record is what the app knows of one key: the last write that was confirmed, and the last that was not.
type record struct {
	confirmed, doubtful int64
	writing             bool
}

// New returns an app that starts when tasks call Work. The workload has passed its Check.
func New(name string, env client.Env, w Workload, o client.Options) *App {
	a := &App{Name: name, prefix: w.prefix(name), workload: w, env: env, due: env.Now(), meter: meter{env: env, load: map[client.Address]int{}}}
	o.Observe = a.meter.sent
	if a.cluster = client.NewCluster(env, o); w.Spread != Unique {
		a.keys = make([]record, w.Keys)
	}
	return a
}

// Succeed carries on the numbering of a stopped app of the same name, whose values would otherwise pass
// for newer ones than ours.
func (a *App) Succeed(earlier *App) { a.writes = earlier.writes }

// maxWorkers bounds the requests in flight, like the size of a connection pool.
const maxWorkers = 64

// Workers is how many tasks should call Work, so that a node that hangs does not hold up the others.
func (a *App) Workers() int { return min(a.workload.Rate+1, maxWorkers) }

// Work makes requests until Stop. Those whose time passed while all workers were busy are skipped.
func (a *App) Work() {
	for period := time.Second / time.Duration(a.workload.Rate); ; {
		start := max(a.due, a.env.Now())
		a.due = start.Add(period)
		if a.env.Sleep(start.Sub(a.env.Now())); a.stopping {
			return
		}
		a.inFlight++
		a.meter.ended(a.request())
		a.inFlight--
	}
}

// Stop waits for the requests in flight, so that their outcomes are known, and starts no more.
func (a *App) Stop() {
	defer a.cluster.Close()
	for a.stopping = true; a.inFlight > 0; {
		a.env.Sleep(time.Millisecond)
	}
}

// Running reports whether Stop has not been called.
func (a *App) Running() bool { return !a.stopping }

func (a *App) request() error {
	if a.env.Rand().IntN(100) >= a.workload.Writes {
		return a.read()
	}
	// Two writes to one key could cross on the way, and then nobody would know which should be there.
	if key := a.keyToWrite(); !a.keys[key].writing {
		return a.write(key)
	}
	return a.read()
}

func (a *App) keyToWrite() int {
	if a.workload.Spread != Unique {
		return a.pick()
	}
	if len(a.keys) < MaxKeys {
		a.keys = append(a.keys, record{})
		return len(a.keys) - 1
	}
	return int(a.writes % MaxKeys)
}

func (a *App) pick() int { return a.workload.pick(a.env.Rand(), max(1, len(a.keys))) }

func (a *App) write(key int) error {
	a.writes++
	number := a.writes
	a.keys[key].writing = true
	err := a.cluster.Set(numbered(a.prefix, key), strconv.FormatInt(number, 10))
	r := &a.keys[key]
	if r.writing = false; err == nil {
		r.confirmed = number
	} else if !client.Refused(err) {
		r.doubtful = number
	}
	return err
}

func (a *App) read() (err error) {
	if a.workload.MGET == 0 {
		_, err = a.cluster.Get(numbered(a.prefix, a.pick()))
		return err
	}
	keys := make([]string, a.workload.MGET)
	for i := range keys {
		keys[i] = numbered(a.prefix, a.pick())
	}
	_, err = a.cluster.MGet(keys...)
	return err
}

// View returns the app's settings and figures.
func (a *App) View() view.App {
	v := a.meter.view(a.Running())
	v.Name, v.Running, v.Rate, v.Writes = a.Name, a.Running(), a.workload.Rate, a.workload.Writes
	v.Client, v.Spread = string(a.cluster.Routing), string(a.workload.Spread)
	return v
}

// LastError is why the latest request that failed did so.
func (a *App) LastError() error { return a.meter.lastError }

// Table returns the app's slot map, in the form of a node's table.
func (a *App) Table() (table []view.Peer) {
	for i, ranges := range a.cluster.Map.Ranges() {
		shard := a.cluster.Map.Shards[i]
		table = append(table, view.Peer{Name: shard.Master.String(), Flags: "master", Slots: ranges, Connected: true})
		for _, replica := range shard.Replicas {
			table = append(table, view.Peer{Name: replica.String(), Flags: "slave", Master: shard.Master.String(), Connected: true})
		}
	}
	return table
}
