package cluster

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// bench is one node of a formed cluster, with masters a, b and c and their replicas d, e and f. It
// is also that node's host, server and links, and notes what is done to them.
type bench struct {
	*Cluster
	a, b, c, d, e, f *Peer
	heard            clock.Time
	effects          []string
	diskError        error
}

type (
	benchHost struct {
		host.Host
		*bench
	}
	benchDisk struct {
		host.Disk
		*bench
	}
	benchNode struct {
		Node
		*bench
	}
	benchConn struct {
		host.Conn[*bus.Message]
		*bench
	}
)

func (h benchHost) Rand() *rand.Rand    { return rng.Stream(1, "") }
func (h benchHost) Trace() trace.Source { return trace.Source{} }
func (h benchHost) Disk() host.Disk     { return benchDisk{bench: h.bench} }
func (h benchHost) Exit(int)            { h.effects = append(h.effects, "exit") }
func (h benchHost) DialBus(client.Address, host.Handler[*bus.Message]) host.Conn[*bus.Message] {
	return benchConn{bench: h.bench}
}

func (d benchDisk) Lock(string) error { return nil }
func (d benchDisk) Replace(_ string, content func() []byte, durable bool) error {
	if _, vars, _ := strings.Cut(string(content()), "vars "); durable {
		d.effects = append(d.effects, strings.TrimSpace(vars))
	}
	return d.diskError
}

func (n benchNode) Log(config.LogLevel, string, ...any) {}
func (n benchNode) Offset() int64                       { return 1 }
func (n benchNode) MasterHeard() clock.Time             { return n.heard }
func (n benchNode) Release(*slot.Set)                   {}

func (c benchConn) Send(m *bus.Message) { c.effects = append(c.effects, m.Type.String()) }

const benchTimeout = 2 * time.Second

func newBench(t *testing.T, me string) *bench {
	var nodes []bus.Node
	for i, digit := range "abcdef" {
		nodes = append(nodes, bus.Node{ID: strings.Repeat(string(digit), 40), IP: "192.0.2.1", Port: 7000 + i})
	}
	b, cfg := &bench{heard: clock.Start}, config.Default()
	cfg.ClusterNodeTimeout = benchTimeout
	var err error
	if b.Cluster, err = Join(benchHost{bench: b}, benchNode{bench: b}, cfg, clock.Start, Formed(nodes, 3).Table(), strings.Repeat(me, 40)); err != nil {
		t.Fatal(err)
	}
	b.a, b.b, b.c, b.d, b.e, b.f = b.peers[0], b.peers[1], b.peers[2], b.peers[3], b.peers[4], b.peers[5]
	b.dialAll()
	b.Settle()
	return b
}

func (b *bench) fail(p *Peer) { b.markFailed(p, trace.Event{}) }

func (b *bench) wait(d time.Duration) { b.Begin(b.now.Add(d)) }

// request is f's request to replace c.
func (b *bench) request() *bus.Message {
	return &bus.Message{Type: bus.VoteRequest, Sender: b.f.node, CurrentEpoch: 7, ConfigEpoch: 3, Slots: b.c.slots}
}

// verdicts are cases of one decision: after each change to a new bench, it must give the reason.
type verdicts []struct {
	want   trace.Reason
	change func(*bench)
}

func (cases verdicts) check(t *testing.T, me string, decide func(*bench) trace.Reason) {
	for i, test := range cases {
		b := newBench(t, me)
		test.change(b)
		if got := decide(b); got != test.want {
			t.Errorf("case %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestVoteVerdict(t *testing.T) {
	force := false
	verdicts{
		{"", func(b *bench) { b.fail(b.c) }},
		{trace.MasterNotFailed, func(b *bench) { b.suspect(b.c) }},
		{"", func(*bench) { force = true }},
		{trace.NotAVoter, func(b *bench) { b.fail(b.c); b.DelSlots(b.a.slots) }},
		{trace.EpochTooOld, func(b *bench) { b.fail(b.c); b.currentEpoch = 8 }},
		{trace.AlreadyVoted, func(b *bench) { b.fail(b.c); b.lastVoteEpoch = 7 }},
		{trace.NotAReplica, func(b *bench) { b.fail(b.c); b.markMaster(b.f) }},
		{trace.VotedRecently, func(b *bench) { b.fail(b.c); b.grantVote(b.f); b.wait(2*benchTimeout - time.Millisecond) }},
		{"", func(b *bench) { b.fail(b.c); b.grantVote(b.f); b.wait(2 * benchTimeout) }},
		{trace.ClaimOutdated, func(b *bench) { b.fail(b.c); b.c.configEpoch = 4 }},
	}.check(t, "a", func(b *bench) trace.Reason {
		m := b.request()
		m.Force, force = force, false
		b.onHeader(b.f, m)
		return b.voteVerdict(b.f, m)
	})
}

func TestCandidacyVerdict(t *testing.T) {
	const oldest = 11*benchTimeout + 10*time.Second
	verdicts{
		{trace.MasterNotFailed, func(b *bench) { b.suspect(b.c) }},
		{"", func(b *bench) { b.fail(b.c) }},
		{trace.MasterHasNoSlots, func(b *bench) { b.fail(b.c); b.DelSlots(b.c.slots) }},
		{trace.FailoverDisabled, func(b *bench) { b.fail(b.c); b.cfg.ClusterReplicaNoFailover = true }},
		{trace.NeverSynced, func(b *bench) { b.fail(b.c); b.heard = 0 }},
		{"", func(b *bench) { b.fail(b.c); b.wait(oldest) }},
		{trace.DataTooOld, func(b *bench) { b.fail(b.c); b.wait(oldest + time.Millisecond) }},
		{"", func(b *bench) { b.fail(b.c); b.heard, b.cfg.ClusterReplicaValidityFactor = 0, 0 }},
		{"", func(b *bench) { b.heard, b.cfg.ClusterReplicaNoFailover = 0, true; b.Failover(trace.FailoverForce) }},
		{trace.MasterNotFailed, func(b *bench) { b.Failover(trace.FailoverManual) }},
	}.check(t, "f", (*bench).candidacyVerdict)
}

func TestProgressVerdict(t *testing.T) {
	ask := func(b *bench) {
		b.fail(b.c)
		b.runElection()
		b.wait(2 * electionDelay)
		b.runElection()
	}
	vote := func(b *bench, voter *Peer, epoch uint64) { b.onVote(voter, &bus.Message{CurrentEpoch: epoch}) }
	verdicts{
		{trace.WaitingDelay, func(b *bench) { b.fail(b.c); b.runElection(); b.wait(electionDelay - time.Millisecond) }},
		{trace.WaitingDelay, func(b *bench) { b.setMaster(b.e, b.c); b.e.offset = 2; ask(b) }},
		{trace.WaitingVotes, ask},
		{trace.WaitingVotes, func(b *bench) { ask(b); vote(b, b.a, 7); vote(b, b.b, 6); vote(b, b.d, 7) }},
		{trace.ElectionExpired, func(b *bench) { ask(b); b.wait(2*benchTimeout + time.Millisecond); vote(b, b.a, 7); vote(b, b.b, 7) }},
		{trace.WaitingDelay, func(b *bench) { ask(b); b.wait(4*benchTimeout + time.Millisecond); b.runElection() }},
	}.check(t, "f", (*bench).progressVerdict)
}

func TestStateVerdict(t *testing.T) {
	rejoin := func(b *bench) {
		b.suspect(b.b)
		b.suspect(b.c)
		b.updateState()
		b.reconsider(b.b)
	}
	verdicts{
		{"", func(b *bench) { b.suspect(b.c); b.fail(b.d) }},
		{trace.OwnerFailed, func(b *bench) { b.fail(b.c) }},
		{"", func(b *bench) { b.fail(b.c); b.cfg.ClusterRequireFullCoverage = false }},
		{trace.SlotsUncovered, func(b *bench) { b.DelSlots(single(9000)) }},
		{trace.Minority, func(b *bench) { b.suspect(b.b); b.fail(b.c); b.cfg.ClusterRequireFullCoverage = false }},
		{trace.RejoinDelay, func(b *bench) { rejoin(b); b.wait(benchTimeout - time.Millisecond) }},
		{"", func(b *bench) { rejoin(b); b.wait(benchTimeout) }},
		{trace.JustStarted, func(b *bench) { b.state = state{down: trace.JustStarted, started: b.now} }},
	}.check(t, "a", (*bench).stateVerdict)
}

func TestRecoveryVerdict(t *testing.T) {
	verdicts{
		{trace.PongReceived, func(b *bench) { b.suspect(b.c) }},
		{"", func(b *bench) { b.fail(b.c); b.wait(2 * benchTimeout) }},
		{trace.BackUnreplaced, func(b *bench) { b.fail(b.c); b.wait(2*benchTimeout + time.Millisecond) }},
		{trace.BackWithoutSlots, func(b *bench) { b.fail(b.c); b.DelSlots(b.c.slots) }},
	}.check(t, "a", func(b *bench) trace.Reason { return b.recoveryVerdict(b.c) })
}

func TestReportsExpire(t *testing.T) {
	b := newBench(t, "d")
	b.suspect(b.c)
	b.onReport(b.a, b.c, 0)
	b.wait(2*benchTimeout + time.Millisecond)
	if b.onReport(b.b, b.c, 0); b.c.Failed() {
		t.Error("an expired report counted, or a replica's own suspicion")
	}
	if b.onReport(b.a, b.c, 0); !b.c.Failed() {
		t.Error("two of three masters were not enough")
	}
}

func TestStaleMessageDoesNotUndoAFailover(t *testing.T) {
	b := newBench(t, "a")
	asReplica := &bus.Message{Master: b.c.ID(), ConfigEpoch: 3, Slots: b.c.slots}
	for _, m := range []*bus.Message{{ConfigEpoch: 7, Slots: b.c.slots}, asReplica} {
		b.onHeader(b.f, m)
		b.onOwnClaim(b.f, m)
	}
	if owner := b.Owner(16000); owner != b.f || !b.f.IsMaster() {
		t.Errorf("the owner is %v, and the winner is %v", owner, b.f.flags)
	}
}

func TestVoteIsSavedBeforeItIsSent(t *testing.T) {
	const save = "currentEpoch 7 lastVoteEpoch 7"
	for diskError, want := range map[error][]string{nil: {save, "auth-ack"}, errors.New("full"): {save, "exit"}} {
		b := newBench(t, "a")
		b.fail(b.c)
		b.diskError = diskError
		b.receive(&b.f.out, b.request())
		b.Settle()
		if !slices.Equal(b.effects, want) {
			t.Errorf("got %q, want %q", b.effects, want)
		}
	}
}
