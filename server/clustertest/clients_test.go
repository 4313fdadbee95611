package clustertest_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"

	"github.com/slotlab/slotlab/server/clustertest"
	"github.com/slotlab/slotlab/server/testenv"
)

// store is what the test needs of a client library, used with its default settings.
type store struct {
	set func(ctx context.Context, key, value string) error
	get func(ctx context.Context, key string) (string, error)
}

func TestGoRedis(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t)
	rdb := redis.NewClusterClient(&redis.ClusterOptions{Addrs: c.Addrs()})
	defer rdb.Close()
	underLoad(t, c, store{
		func(ctx context.Context, key, value string) error { return rdb.Set(ctx, key, value, 0).Err() },
		func(ctx context.Context, key string) (string, error) { return rdb.Get(ctx, key).Result() },
	})
}

func TestRueidis(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t)
	rdb, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: c.Addrs()})
	must(t, err)
	defer rdb.Close()
	underLoad(t, c, store{
		func(ctx context.Context, key, value string) error {
			return rdb.Do(ctx, rdb.B().Set().Key(key).Value(value).Build()).Error()
		},
		func(ctx context.Context, key string) (string, error) {
			return rdb.DoCache(ctx, rdb.B().Get().Key(key).Cache(), time.Minute).ToString()
		},
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load writes new keys, in a few slots, from several goroutines.
type load struct {
	// gate is locked to stop the writers between two writes.
	gate   sync.RWMutex
	acked  sync.Map
	count  atomic.Int64
	failed atomic.Int64
}

const tags = 8

func tag(i int) string { return "{t" + strconv.Itoa(i%tags) + "}" }

func (l *load) write(ctx context.Context, s store, writer int) {
	for i := 0; ctx.Err() == nil; i++ {
		key := fmt.Sprintf("%s%d:%d", tag(i), writer, i)
		l.gate.RLock()
		if err := s.set(ctx, key, key); err == nil {
			l.acked.Store(key, true)
			l.count.Add(1)
		} else if ctx.Err() == nil {
			l.failed.Add(1)
		}
		l.gate.RUnlock()
		time.Sleep(time.Millisecond)
	}
}

func (l *load) progress(t *testing.T) {
	t.Helper()
	goal := l.count.Load() + 200
	testenv.Eventually(t, "more writes succeed", func() bool { return l.count.Load() > goal })
}

// underLoad takes a client through a reshard, a manual failover and a crash, and reads every
// acknowledged write back.
func underLoad(t *testing.T, c *clustertest.Cluster, s store) {
	ctx, stop := context.WithCancel(t.Context())
	var l load
	var writers sync.WaitGroup
	defer writers.Wait()
	defer stop()
	for writer := range 4 {
		writers.Go(func() { l.write(ctx, s, writer) })
	}
	l.progress(t)
	for i := range tags {
		must(t, c.MoveSlot(clustertest.Slot(tag(i)), c.Addrs()[i%3]))
	}
	l.progress(t)
	if failed := l.failed.Load(); failed > 0 {
		t.Errorf("%d writes failed during the reshard", failed)
	}
	must(t, c.Failover(c.Master(tag(0))))
	l.progress(t)

	// Replication is asynchronous: only a master that has passed everything on can die without loss.
	victim := c.Master(tag(1))
	heir := c.Replicas(victim)[0]
	l.gate.Lock()
	err := errors.Join(c.Wait("synced"), c.Crash(victim))
	l.gate.Unlock()
	must(t, errors.Join(err, c.Wait("master", heir), c.Wait("ok")))
	testenv.Eventually(t, "the client finds the heir", func() bool { return s.set(ctx, tag(1), tag(1)) == nil })
	must(t, errors.Join(c.Start(victim), c.Wait("replica", victim)))
	stop()
	writers.Wait()

	for key := range l.acked.Range {
		if got, err := s.get(t.Context(), key.(string)); got != key {
			t.Fatalf("%s reads back as %q, %v", key, got, err)
		}
	}
}

func TestAPartitionedMasterIsReplacedAndReturnsAsAReplica(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t)
	old := c.Master("foo")
	heir := c.Replicas(old)[0]
	must(t, c.Partition(old))
	must(t, errors.Join(c.Wait("master", heir), c.Wait("down", old)))
	must(t, errors.Join(c.Heal(), c.Wait("replica", old)))
	if got := c.Master("foo"); got != heir {
		t.Errorf("foo is on %s, want %s", got, heir)
	}
}

func TestOptionsReachEveryNode(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, clustertest.Masters(2), clustertest.Replicas(2), clustertest.NodeTimeout(90*time.Second),
		clustertest.Config("requirepass", "two words"), clustertest.Config("masterauth", "two words"))
	if addrs := c.Addrs(); len(addrs) != 6 || len(c.Replicas(addrs[1])) != 2 {
		t.Fatalf("the nodes are %v", addrs)
	}
	for _, addr := range c.Addrs() {
		node := redis.NewClient(&redis.Options{Addr: addr, Password: "two words"})
		got, err := node.ConfigGet(t.Context(), "*").Result()
		if must(t, errors.Join(err, node.Close())); got["cluster-node-timeout"] != "90000" || got["requirepass"] != "two words" {
			t.Errorf("%s has a node timeout of %s and the password %q", addr, got["cluster-node-timeout"], got["requirepass"])
		}
	}
	must(t, c.MoveSlot(0, c.Addrs()[1]))
	if _, err := clustertest.New(clustertest.Config("maxmemory", "plenty")); err == nil {
		t.Error("a bad setting was accepted")
	}
}

func TestMistakesAreErrors(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, clustertest.Masters(1), clustertest.Replicas(0))
	for name, err := range map[string]error{
		"Crash": c.Crash("nowhere"), "Start": c.Start("nowhere"), "Start twice": c.Start(c.Addrs()[0]),
		"Partition": c.Partition("nowhere"), "Failover": c.Failover(c.Addrs()[0]), "MoveSlot": c.MoveSlot(16384, c.Addrs()[0]),
	} {
		if err == nil {
			t.Errorf("%s succeeded", name)
		}
	}
}
