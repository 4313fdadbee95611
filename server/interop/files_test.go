package interop

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/server/tcp"
)

// inherit restarts the server on a copy of another's files.
func (s *server) inherit(from *server) {
	s.Kill()
	from.Kill()
	if err := os.RemoveAll(s.Dir); err != nil {
		s.t.Fatal(err)
	}
	if err := os.CopyFS(s.Dir, os.DirFS(from.Dir)); err != nil {
		s.t.Fatal(err)
	}
	s.Restart()
	s.await("loading", "0")
}

func TestEachOthersFiles(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) {
		for _, appendOnly := range []string{"no", "yes"} {
			flags := []string{"--appendonly", appendOnly, "--aof-timestamp-enabled", "yes"}
			theirs, ours := p.start(t, flags...), startOurs(t, flags...)
			theirs.fill("")
			for _, move := range [][2]*server{{theirs, ours}, {ours, theirs}} {
				from, to := move[0], move[1]
				from.do("BGREWRITEAOF")
				from.await("aof_rewrite_in_progress", "0")
				from.churn("")
				from.do("SAVE")
				want := from.contents()
				to.inherit(from)
				to.expectContents(want)
			}
		}
	})
}

func TestKillLosesNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	const rounds, writers = 50, 4
	redis88.program(t, "check-rdb")
	s := startOurs(t, "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-min-size", "1kb")
	s.do("DEBUG", "POPULATE", "5000")
	s.do("SAVE")
	for round := range rounds {
		var acknowledged [writers]int64
		var running sync.WaitGroup
		progress := make(chan struct{}, 1000)
		for i := range writers {
			running.Go(func() { acknowledged[i] = pushUntilKilled(s.Addr, "list"+strconv.Itoa(i), progress) })
		}
		// Kills land before, within and after a rewrite or a save.
		for n := 5 + rand.IntN(40); n > 0; n-- {
			if <-progress; n == 1+round%8 {
				s.pipeline([]string{[]string{"BGREWRITEAOF", "BGSAVE"}[round%2]})
			}
		}
		s.Kill()
		running.Wait()
		s.Restart()
		for i, want := range acknowledged {
			if got := s.do("LLEN", "list"+strconv.Itoa(i)).Int; want > 0 && got != want && got != want+1 {
				t.Fatalf("round %d: list %d has %d items, and %d were acknowledged", round, i, got, want)
			}
		}
		redis88.run(t, "check-rdb", filepath.Join(s.Dir, "dump.rdb"))
	}
	redis88.run(t, "check-aof", filepath.Join(s.Dir, "appendonlydir", "appendonly.aof.manifest"))
}

// pushUntilKilled returns the length of the list in the last reply.
func pushUntilKilled(addr, key string, progress chan<- struct{}) (length int64) {
	conn, err := client.Dial(tcp.Env(), addr, 0)
	if err != nil {
		return 0
	}
	defer conn.Close()
	for {
		reply, err := conn.Do("RPUSH", key, "item")
		if err != nil {
			return length
		}
		length = reply.Int
		select {
		case progress <- struct{}{}:
		default:
		}
	}
}
