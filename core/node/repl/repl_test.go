package repl

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/serverlog"
	"github.com/slotlab/slotlab/core/node/snapshot"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// rig is a node and its host, with a test at the other end of each connection.
type rig struct {
	host.Host
	*Replication
	db      *store.Store
	paused  bool
	dialled *wire
	applied []string
	inMulti bool
	events  []*trace.Event
}

func newRig() *rig {
	g := &rig{db: store.New(&store.Env{Now: clock.Start, Rand: rng.Stream(1, "")})}
	cfg := config.Default()
	cfg.ReplDisklessSyncDelay = 0
	log, _ := serverlog.Open(g, cfg, func() (byte, clock.Time) { return 'M', g.Now() })
	g.Replication = New(g, g, cfg, log)
	return g
}

func (g *rig) Rand() *rand.Rand                 { return g.db.Env.Rand }
func (g *rig) PID() int                         { return 1 }
func (g *rig) Stdout(string)                    {}
func (g *rig) Now() clock.Time                  { return g.db.Env.Now }
func (g *rig) Store() *store.Store              { return g.db }
func (g *rig) Replace(db *store.Store)          { g.db = db }
func (g *rig) Demoted()                         {}
func (g *rig) Paused() bool                     { return g.paused }
func (g *rig) Durable() (int64, bool)           { return 0, false }
func (g *rig) Attach(host.Conn[[]byte]) Session { return g }
func (g *rig) InTransaction() bool              { return g.inMulti }
func (g *rig) Describe([][]byte) *trace.Command { return &trace.Command{Write: true} }
func (g *rig) Heard()                           {}
func (g *rig) Close()                           { g.inMulti = false }

func (g *rig) Trace() trace.Source {
	return trace.Source{Tracer: &trace.Tracer{Now: g.Now, Sink: func(e *trace.Event) { g.events = append(g.events, e) }}}
}

func (g *rig) Apply(args [][]byte) command.Error {
	name := string(args[0])
	g.applied, g.inMulti = append(g.applied, name), name == "MULTI" || g.inMulti && name != "EXEC"
	return ""
}

func (g *rig) Dial(_ string, h host.Handler[[]byte]) host.Conn[[]byte] {
	g.dialled = &wire{handler: h}
	return g.dialled
}

func (g *rig) pass(d time.Duration) {
	for end := g.Now().Add(d); g.Now() < end; g.Settle() {
		g.db.Env.Now = g.Now().Add(100 * time.Millisecond)
		g.Tick()
	}
}

func (g *rig) lastReason(kind trace.Kind) trace.Reason {
	for _, e := range slices.Backward(g.events) {
		if e.Kind == kind {
			return e.Reason
		}
	}
	return ""
}

// wire is a connection, and a replica's client.
type wire struct {
	handler host.Handler[[]byte]
	sent    []byte
	stalled bool
	closed  func()
}

func (w *wire) Send(data []byte)        { w.sent = append(w.sent, data...) }
func (w *wire) Queued() int             { return pick(w.stalled, len(w.sent), 0) }
func (w *wire) Close()                  { w.closed() }
func (w *wire) Abort()                  {}
func (w *wire) Local() netip.AddrPort   { return netip.AddrPort{} }
func (w *wire) Remote() netip.AddrPort  { return netip.AddrPort{} }
func (w *wire) PeerName() string        { return "peer" }
func (w *wire) Conn() host.Conn[[]byte] { return w }
func (w *wire) LastHeard() clock.Time   { return 0 }
func (w *wire) Limit(int)               {}

func (g *rig) accept(history string, offset int64) *wire {
	w := &wire{}
	p := &Replica{Client: w, EOF: true, PSync2: true}
	w.closed = func() { g.Lost(p) }
	g.PSync(p, history, offset+1)
	return w
}

func commands(names ...string) (stream string) {
	for _, name := range names {
		stream += string(resp.AppendCommand(nil, name))
	}
	return stream
}

var history = strings.Repeat("a", 40)

// fullSync is all that a master says up to the end of a snapshot of one key, at offset 100.
func fullSync() string {
	db, mark := newRig().db, strings.Repeat("m", 40)
	db.SetString([]byte("k"), []byte("v"), false)
	file, _ := snapshot.Take(db, trace.Position{}, 0).Next(0)
	return fmt.Sprintf("+PONG\r\n+OK\r\n+OK\r\n\n+FULLRESYNC %s 100\r\n\n$EOF:%s\r\n%s%s", history, mark, file, mark)
}

func replicaHearing(input string, pieceSize int) *rig {
	g := newRig()
	g.Follow("master", 1)
	link := g.dialled.handler
	link.Opened()
	for piece := range slices.Chunk([]byte(input), pieceSize) {
		link.Received(piece)
	}
	return g
}

// FuzzMaster checks that how a master's bytes are cut up changes nothing.
func FuzzMaster(f *testing.F) {
	f.Add(fullSync() + commands("A", "MULTI", "B", "EXEC", "ping"))
	f.Add("+PONG\r\n-ERR\r\n+OK\r\n+CONTINUE\r\n" + commands("A"))
	f.Add("+PONG\r\n+OK\r\n+OK\r\n+FULLRESYNC " + history + " 1\r\n$18\r\nREDIS0009\xff\x00\x00\x00\x00\x00\x00\x00\x00" + commands("A"))
	f.Fuzz(func(t *testing.T, input string) {
		whole, cut := replicaHearing(input, len(input)+1), replicaHearing(input, 1)
		if whole.at.Offset != cut.at.Offset || whole.db.Len() != cut.db.Len() || !slices.Equal(whole.applied, cut.applied) {
			t.Errorf("whole: %v %v, cut: %v %v", whole.at, whole.applied, cut.at, cut.applied)
		}
	})
}

func TestAnUnfinishedTransactionDoesNotCount(t *testing.T) {
	g := replicaHearing(fullSync()+commands("A", "MULTI", "B"), 7)
	g.dialled.handler.Closed(io.EOF)
	if want := (trace.Position{History: history, Offset: 100 + int64(len(commands("A")))}); g.Position() != want || g.db.Len() != 1 {
		t.Errorf("the replica has %d keys at %v, want 1 at %v", g.db.Len(), g.Position(), want)
	}
}

func TestABrokenSnapshotLeavesTheOldData(t *testing.T) {
	for _, input := range []string{fullSync()[:len(fullSync())-45], strings.Replace(fullSync(), "\x01v", "\x01w", 1)} {
		if g := replicaHearing(input, 64); g.LinkUp() || g.db.Len() != 0 || g.Position().Offset != 0 {
			t.Errorf("the replica took %q", input)
		}
	}
}

func TestAPauseHoldsTheStream(t *testing.T) {
	g := replicaHearing(fullSync(), 64)
	g.paused = true
	g.dialled.handler.Received([]byte(commands("A")))
	if g.Resume(); len(g.applied) != 0 || g.Settle() != clock.Never {
		t.Fatalf("a paused replica applied %v", g.applied)
	}
	g.paused = false
	if g.Resume(); len(g.applied) != 1 {
		t.Errorf("after the pause it applied %v", g.applied)
	}
}

func TestASilentMasterIsLost(t *testing.T) {
	g := replicaHearing(fullSync(), 64)
	if g.pass(59 * time.Second); !g.LinkUp() {
		t.Fatal("the link is down before repl-timeout")
	}
	if g.pass(3 * time.Second); g.LinkUp() || g.lastReason(trace.MasterLost) != trace.MasterSilent {
		t.Errorf("link up: %t, reason %q", g.LinkUp(), g.lastReason(trace.MasterLost))
	}
}

func TestWhyASnapshotIsNeeded(t *testing.T) {
	for _, c := range []struct {
		history string
		offset  int64
		want    trace.Reason
	}{
		{"?", -2, trace.FirstSync}, {"other", 0, trace.FirstSync}, {"other", 100, trace.OtherHistory},
		{history, 100, ""}, {history, 111, ""}, {history, 112, trace.OtherHistory}, {history, 99, trace.BacklogOverrun},
	} {
		g := replicaHearing(fullSync()+commands("A"), 64)
		g.Lead()
		g.Feed([]byte(commands("B")))
		w := g.accept(c.history, c.offset)
		if got := g.lastReason(trace.SyncStarted); got != c.want || strings.HasPrefix(string(w.sent), "+CONTINUE") != (c.want == "") {
			t.Errorf("%v: got %q, and %.20q was sent", c, got, w.sent)
		}
	}
}

func TestAStalledReplicaHoldsUpItsSnapshotUntilItTimesOut(t *testing.T) {
	g := newRig()
	for i := range 1000 {
		g.db.SetString(fmt.Append(nil, i), make([]byte, 10_000), false)
	}
	w := g.accept("?", -2)
	w.stalled = true
	if g.pass(30 * time.Second); len(w.sent) > 2*windowBytes || g.transfer == nil {
		t.Fatalf("%d bytes were queued", len(w.sent))
	}
	if g.pass(35 * time.Second); len(g.replicas) > 0 || g.transfer != nil {
		t.Error("the transfer goes on")
	}
}

func TestReplicasThatComeWithinTheDelayShareASnapshot(t *testing.T) {
	g := newRig()
	g.cfg.ReplDisklessSyncDelay = 5 * time.Second
	first := g.accept("?", -2)
	g.pass(3 * time.Second)
	second := g.accept("?", -2)
	if strings.TrimSpace(string(first.sent)) != "" {
		t.Fatalf("%q came before the delay was over", first.sent)
	}
	g.pass(3 * time.Second)
	if a, b := strings.TrimSpace(string(first.sent)), strings.TrimSpace(string(second.sent)); a != b || !strings.HasPrefix(a, "+FULLRESYNC") {
		t.Errorf("they got %q and %q", a, b)
	}
}
