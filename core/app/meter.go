package app

import (
	"maps"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/view"
)

// secondsKept is how far back the charts go.
const secondsKept = 60

// meter counts an app's outcomes: in all, by second and by node.
type meter struct {
	env       client.Env
	total     view.Outcomes
	seconds   []view.Second
	load      map[client.Address]int
	lastError error
}

func (m *meter) sent(to client.Address, redirected bool) {
	if m.load[to]++; redirected {
		m.total.Redirects++
		m.thisSecond().Redirects++
	}
}

func (m *meter) ended(err error) {
	if err == nil {
		m.total.OK++
		m.thisSecond().OK++
		return
	}
	m.total.Errors++
	m.thisSecond().Errors++
	m.lastError = err
}

// thisSecond also adds the seconds in which nothing happened.
func (m *meter) thisSecond() *view.Second {
	now := m.env.Now()
	start := now - now%1_000_000
	if len(m.seconds) == 0 {
		m.seconds = []view.Second{{At: start}}
	}
	for last := m.seconds[len(m.seconds)-1].At; last < start; {
		last = last.Add(time.Second)
		m.seconds = append(m.seconds[max(0, len(m.seconds)+1-secondsKept):], view.Second{At: last})
	}
	return &m.seconds[len(m.seconds)-1]
}

// view does not change the meter, so that looking at a world has no effect on it.
func (m meter) view(running bool) view.App {
	if m.seconds = slices.Clone(m.seconds); running {
		m.thisSecond()
	}
	v := view.App{Total: m.total, Seconds: m.seconds}
	for _, addr := range slices.SortedFunc(maps.Keys(m.load), client.Address.Compare) {
		v.Load = append(v.Load, view.Load{Node: addr.String(), Requests: m.load[addr]})
	}
	return v
}
