package node_test

import (
	"math/rand/v2"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
)

// rig hosts one node that dials nobody. Unlike a scenario, it shows the bytes and can leave them unread.
type rig struct {
	host.Host
	t      testing.TB
	node   *node.Node
	now    clock.Time
	wake   clock.Time
	rand   *rand.Rand
	disk   host.Disk
	tracer trace.Tracer
	log    []string
	jobs   []func(client.Env)
	exited bool
	ports  uint16
}

func start(t testing.TB, flags ...string) *rig {
	t.Helper()
	cfg, _, err := config.Load(append([]string{"--save", "", "--enable-debug-command", "yes"}, flags...), nil)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, now: clock.Start, rand: rng.Stream(1, "node"), ports: 50000}
	r.disk, r.tracer.Now = vfs.New().Mount(vfs.Home, func(func()) {}), func() clock.Time { return r.now }
	if r.node, err = node.New(r, r.now, cfg, nil); err != nil {
		t.Fatal(err)
	}
	r.wake = r.node.Settle()
	return r
}

func (r *rig) Disk() host.Disk             { return r.disk }
func (r *rig) Rand() *rand.Rand            { return r.rand }
func (r *rig) NewNodeID() string           { return rng.ID(r.rand) }
func (r *rig) Limits() host.Limits         { return host.ServerLimits }
func (r *rig) Room() int                   { return 1 << 30 }
func (r *rig) PID() int                    { return 42 }
func (r *rig) Stdout(line string)          { r.log = append(r.log, line) }
func (r *rig) Trace() trace.Source         { return trace.Source{Tracer: &r.tracer, Actor: "node"} }
func (r *rig) Exit(int)                    { r.exited = true }
func (r *rig) Spend(time.Duration)         {}
func (r *rig) Freeze(job func(client.Env)) { r.jobs = append(r.jobs, job) }

type frozenEnv struct {
	client.Env
	rig *rig
}

func (e frozenEnv) Now() clock.Time       { return e.rig.now }
func (e frozenEnv) Sleep(d time.Duration) { e.rig.now = e.rig.now.Add(d) }

func (r *rig) step(input func()) {
	r.tracer.Cause = 0
	r.node.Begin(r.now)
	input()
	if r.wake = r.node.Settle(); len(r.jobs) > 0 {
		job := r.jobs[0]
		r.jobs = r.jobs[1:]
		r.step(func() { job(frozenEnv{rig: r}) })
	}
}

// pass lets time go by.
func (r *rig) pass(d time.Duration) {
	end := r.now.Add(d)
	for r.wake <= end && !r.exited {
		r.now = max(r.now, r.wake)
		r.step(r.node.Tick)
	}
	r.now = max(r.now, end)
}

// record turns tracing on.
func (r *rig) record() *[]*trace.Event {
	events := new([]*trace.Event)
	r.tracer.Sink = func(e *trace.Event) { *events = append(*events, e) }
	return events
}

// peer is a client's end of a connection.
type peer struct {
	rig     *rig
	handler host.Handler[[]byte]
	addr    netip.AddrPort
	got     []byte
	// stalled leaves what the node sends in its queue.
	stalled, closed bool
	// cause is the event that the last bytes came with.
	cause trace.ID
}

func (r *rig) connect() *peer { return r.connectFrom("127.0.0.1") }

func (r *rig) connectFrom(ip string) *peer {
	r.ports++
	p := &peer{rig: r, addr: netip.AddrPortFrom(netip.MustParseAddr(ip), r.ports)}
	r.step(func() { p.handler = r.node.Accept(p) })
	return p
}

func (p *peer) Send(data []byte)       { p.got, p.cause = append(p.got, data...), p.rig.tracer.Cause }
func (p *peer) Close()                 { p.closed = true }
func (p *peer) Abort()                 { p.closed = true }
func (p *peer) Local() netip.AddrPort  { return netip.MustParseAddrPort("127.0.0.1:6379") }
func (p *peer) Remote() netip.AddrPort { return p.addr }
func (p *peer) PeerName() string       { return "peer" }

func (p *peer) Queued() int {
	if p.stalled {
		return len(p.got)
	}
	return 0
}

// write overwrites the bytes afterwards, as a host that reuses its buffer does.
func (p *peer) write(text string) {
	data := []byte(text)
	p.rig.step(func() { p.handler.Received(data) })
	clear(data)
	p.rig.pass(0)
}

// send pipelines inline commands that are separated by semicolons.
func (p *peer) send(commands string) { p.write(strings.ReplaceAll(commands, ";", "\n") + "\n") }

var bulkLength = regexp.MustCompile(`(?m)^\$\d+\r\n`)

// take returns what has arrived on one line, without the lengths of strings.
func (p *peer) take() string {
	text := strings.ReplaceAll(bulkLength.ReplaceAllString(string(p.got), ""), "\r\n", " ")
	if p.got = nil; p.closed {
		text += "(closed)"
	}
	return strings.TrimSuffix(text, " ")
}

// hears compares what has arrived with want, in which ... stands for any text.
func (p *peer) hears(want string) {
	p.rig.t.Helper()
	pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, ".*") + "$"
	if got := p.take(); !regexp.MustCompile(pattern).MatchString(got) {
		p.rig.t.Errorf("\n got %.2000s\nwant %s", got, want)
	}
}

func (p *peer) ask(commands, want string) {
	p.rig.t.Helper()
	p.send(commands)
	p.hears(want)
}

func (p *peer) hangUp() { p.rig.step(func() { p.handler.Closed(client.ErrReset) }) }

// ownAllSlots starts a cluster of one node.
func ownAllSlots(t testing.TB, flags ...string) *rig {
	r := start(t, append([]string{"--cluster-enabled", "yes"}, flags...)...)
	p := r.connect()
	p.ask("CLUSTER ADDSLOTSRANGE 0 16383", "+OK")
	p.hangUp()
	r.pass(3 * time.Second)
	return r
}
