package persist

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/serverlog"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
)

// rig is a node that knows only SET, MULTI and EXEC, and its host.
type rig struct {
	host.Host
	*Files
	fs      *vfs.FS
	mounted *vfs.Disk
	flags   string
	db      *store.Store
	writes  int64
	queued  [][][]byte
	later   []func()
	aborted bool
}

func boot(fs *vfs.FS, flags string) (*rig, error) {
	g := &rig{fs: fs, flags: flags, db: store.New(&store.Env{Now: clock.Start, Rand: rng.Stream(1, "")})}
	g.mounted = fs.Mount("/tmp", func(input func()) { g.later = append(g.later, input) })
	cfg, _, err := config.Load(strings.Fields(flags), nil)
	if err != nil {
		return nil, err
	}
	log, _ := serverlog.Open(g, cfg, func() (byte, clock.Time) { return 'M', g.Now() })
	g.Files = New(g, g, cfg, log)
	_, _, err = g.Load(g)
	return g, err
}

func start(t *testing.T, fs *vfs.FS, flags string) *rig {
	t.Helper()
	g, err := boot(fs, flags)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func (g *rig) Disk() host.Disk          { return g.mounted }
func (g *rig) PID() int                 { return 1 }
func (g *rig) Stdout(string)            {}
func (g *rig) Trace() trace.Source      { return trace.Source{} }
func (g *rig) Now() clock.Time          { return g.db.Env.Now }
func (g *rig) Store() *store.Store      { return g.db }
func (g *rig) Dirty() int64             { return g.writes }
func (g *rig) Position() trace.Position { return trace.Position{Offset: g.writes} }
func (g *rig) Abort()                   { g.aborted = true }
func (g *rig) InTransaction() bool      { return g.queued != nil }

func (g *rig) Apply(args [][]byte) command.Error {
	switch name := string(args[0]); {
	case name == "MULTI":
		g.queued = [][][]byte{}
	case name == "EXEC":
		for _, set := range g.queued {
			g.db.SetString(set[1], set[2], false)
		}
		g.queued = nil
	case name != "SET" || len(args) != 3:
		return command.Lacks(name)
	case g.queued != nil:
		g.queued = append(g.queued, slices.Clone(args))
	default:
		g.db.SetString(args[1], args[2], false)
	}
	return ""
}

func (g *rig) set(key string, size int) {
	args := [][]byte{[]byte("SET"), []byte(key), make([]byte, size)}
	g.Apply(args)
	if g.writes++; g.Appends() {
		g.Append(resp.AppendCommand(nil, args...))
	}
	g.Settle()
}

func (g *rig) step() {
	g.db.Env.Now = g.Now().Add(100 * time.Millisecond)
	for ; len(g.later) > 0; g.later = g.later[1:] {
		g.later[0]()
	}
	g.Tick()
	g.Settle()
}

func (g *rig) pass(d time.Duration) {
	for end := g.Now().Add(d); g.Now() < end; {
		g.step()
	}
}

// expectAfterPowerLoss restarts the node with only what it had synced.
func (g *rig) expectAfterPowerLoss(t *testing.T, keys int) {
	t.Helper()
	g.mounted.DropUnsynced()
	g.mounted.Unlock()
	g.fs.Free = vfs.Capacity
	if got := start(t, g.fs, g.flags).db.Len(); got != keys {
		t.Errorf("%d keys came back, want %d", got, keys)
	}
}

const always = "--appendonly yes --appendfsync always"

func TestPowerLossAtEveryStepOfARewrite(t *testing.T) {
	for steps := range 8 {
		g := start(t, vfs.New(), always)
		for i := range 6 {
			g.set(fmt.Sprint("before", i), 100_000)
		}
		g.BackgroundRewrite()
		for i := range steps {
			g.set(fmt.Sprint("during", i), 1)
			if i%2 == 1 {
				g.step()
			}
		}
		g.expectAfterPowerLoss(t, 6+steps)
	}
}

func TestWhatEachFsyncPolicyKeeps(t *testing.T) {
	for policy, want := range map[string]int{"always": 2, "everysec": 1, "no": 0} {
		g := start(t, vfs.New(), "--appendonly yes --appendfsync "+policy)
		g.set("old", 1)
		g.pass(2 * time.Second)
		g.set("new", 1)
		if durable, _ := g.Durable(); durable != int64(want) {
			t.Errorf("%s: durable up to %d, want %d", policy, durable, want)
		}
		g.expectAfterPowerLoss(t, want)
	}
}

func TestTurningTheAOFOn(t *testing.T) {
	g := start(t, vfs.New(), "")
	g.set("before", 500_000)
	g.cfg.AppendOnly, g.flags = true, "--appendonly yes"
	g.Configure()
	g.set("with", 1)
	g.set("during", 1)
	if err := g.Stop(config.ShutdownFlags{NoSave: true}); err != nil {
		t.Fatal(err)
	}
	g.expectAfterPowerLoss(t, 3)
}

func TestTheOldAOFStaysUntilReplacedDataHasItsOwn(t *testing.T) {
	for wait, want := range map[time.Duration]int{0: 3, time.Second: 1} {
		g := start(t, vfs.New(), always)
		for _, key := range []string{"a", "b", "c"} {
			g.set(key, 1)
		}
		g.db = store.New(g.db.Env)
		g.Replaced()
		g.set("new", 1)
		g.pass(wait)
		g.expectAfterPowerLoss(t, want)
	}
}

func TestAFullDiskAndSnapshots(t *testing.T) {
	for room, want := range map[int]int{0: 1, vfs.Capacity: 2} {
		g := start(t, vfs.New(), "--save 1 1")
		g.set("saved", 1)
		g.pass(2 * time.Second)
		g.fs.Free = 5000
		g.set("large", 10_000)
		if g.pass(2 * time.Second); !strings.HasPrefix(string(g.Refusal()), "MISCONF Redis is configured to save RDB") || g.fs.Free != 5000 {
			t.Fatalf("refusal %q, %d bytes free", g.Refusal(), g.fs.Free)
		}
		if g.Stop(config.ShutdownFlags{}) == nil {
			t.Error("a shutdown that could not save went ahead")
		}
		g.fs.Free = room
		if g.pass(6 * time.Second); (g.Refusal() == "") != (room > 0) {
			t.Errorf("with %d bytes free the refusal is %q", room, g.Refusal())
		}
		g.expectAfterPowerLoss(t, want)
	}
}

func TestAFullDiskAndTheAOF(t *testing.T) {
	for room, want := range map[int]int{0: 1, vfs.Capacity: 2} {
		g := start(t, vfs.New(), "--appendonly yes --aof-load-truncated no")
		g.set("saved", 1)
		g.fs.Free = 5000
		g.set("large", 10_000)
		g.BackgroundRewrite()
		if g.pass(2 * time.Second); g.Refusal() != "MISCONF Errors writing to the AOF file: No space left on device" {
			t.Fatalf("refusal %q", g.Refusal())
		}
		g.fs.Free = room
		if g.pass(2 * time.Second); (g.Refusal() == "") != (room > 0) {
			t.Errorf("with %d bytes free the refusal is %q", room, g.Refusal())
		}
		g.expectAfterPowerLoss(t, want)
	}
}

func TestAlwaysNeverAnswersAWriteThatItCouldNotSave(t *testing.T) {
	g := start(t, vfs.New(), always)
	g.fs.Free = 10
	if g.set("k", 100); !g.aborted {
		t.Error("the node goes on")
	}
}

const (
	set   = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\nv\r\n"
	multi = "*1\r\n$5\r\nMULTI\r\n"
	exec  = "*1\r\n$4\r\nEXEC\r\n"

	incrPath     = "/tmp/appendonlydir/appendonly.aof.1.incr.aof"
	basePath     = "/tmp/appendonlydir/appendonly.aof.1.base.rdb"
	manifestPath = "/tmp/appendonlydir/appendonly.aof.manifest"
)

// diskWith returns the disk of a stopped node, with one file overwritten.
func diskWith(t *testing.T, path, contents string) *vfs.FS {
	g := start(t, vfs.New(), always)
	g.mounted.Unlock()
	if err := g.fs.WriteFile(path, []byte(contents)); err != nil {
		t.Fatal(err)
	}
	return g.fs
}

func TestATornTailIsDropped(t *testing.T) {
	const tail = multi + "*3\r\n$3\r\nSET\r\n$1\r\nx\r\n$1\r\nv\r\n" + exec
	for size := range len(tail) {
		g := start(t, diskWith(t, incrPath, set+tail[:size]), always)
		if left, _ := g.fs.ReadFile(incrPath); g.db.Len() != 1 || string(left) != set {
			t.Fatalf("with %d bytes of tail: %d keys, and %q is left", size, g.db.Len(), left)
		}
	}
}

func TestADamagedFileStopsTheStartAndStays(t *testing.T) {
	for _, c := range []struct{ path, contents, flags, want string }{
		{incrPath, set + "garbage\r\n" + set, always, "incr.aof, which is left as it is: offset 27: bad file format"},
		{incrPath, set + strings.Replace(set, "$1\r\nv", "$900\r\nv", 1) + set, always, "offset 27: bad file format"},
		{incrPath, set + "*1\r\n$4\r\nXADD\r\n", always, `offset 27: "XADD" gave ERR slotlab lacks XADD`},
		{incrPath, set + "*3", always + " --aof-load-truncated no", "offset 27: unexpected end of file"},
		{basePath, "REDIS0009\xfe", always, "base.rdb, which is left as it is: offset"},
		{basePath, "", always, "base.rdb, which is left as it is: offset 0"},
		{manifestPath, "file gone.aof seq 1 type i\n", always, "gone.aof"},
		{manifestPath, "file ../x seq 1 type i\n", always, "line 1: invalid AOF manifest"},
		{manifestPath, "", always, "names no file"},
		{"/tmp/dump.rdb", "", "", "dump.rdb, which is left as it is: offset 0"},
	} {
		fs := diskWith(t, c.path, c.contents)
		_, err := boot(fs, c.flags)
		if left, _ := fs.ReadFile(c.path); err == nil || !strings.Contains(err.Error(), c.want) || string(left) != c.contents {
			t.Errorf("%q gave %v, and left %q", c.contents, err, left)
		}
	}
}

func TestALostManifestStopsTheStart(t *testing.T) {
	fs := diskWith(t, incrPath, set)
	if err := fs.Remove(manifestPath); err != nil {
		t.Fatal(err)
	}
	if _, err := boot(fs, always); err == nil || !strings.Contains(err.Error(), "it is missing") {
		t.Errorf("got %v", err)
	}
}

func TestASingleFileAOFIsTakenOver(t *testing.T) {
	fs := vfs.New()
	if err := fs.WriteFile("/tmp/appendonly.aof", []byte(set)); err != nil {
		t.Fatal(err)
	}
	g := start(t, fs, always)
	g.set("more", 1)
	g.expectAfterPowerLoss(t, 2)
}

// FuzzAOF checks that a start either fails and leaves the files alone, or can be repeated.
func FuzzAOF(f *testing.F) {
	f.Add("file appendonly.aof.1.incr.aof seq 1 type i startoffset 3\r\n", "#TS:1\r\n"+set+multi+set+exec+"*3")
	f.Add("file appendonly.aof.1.incr.aof seq 1 type b\n# note\n", "REDIS0009\xff\x00\x00\x00\x00\x00\x00\x00\x00"+set)
	f.Fuzz(func(t *testing.T, manifest, increment string) {
		fs := diskWith(t, incrPath, increment)
		if err := fs.WriteFile(manifestPath, []byte(manifest)); err != nil {
			t.Fatal(err)
		}
		if g, err := boot(fs, always); err == nil {
			g.expectAfterPowerLoss(t, g.db.Len())
		} else if left, _ := fs.ReadFile(incrPath); string(left) != increment {
			t.Errorf("%v, and %q is left", err, left)
		}
	})
}
