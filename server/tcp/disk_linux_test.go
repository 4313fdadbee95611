package tcp_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/slotlab/slotlab/server/testenv"
)

// limitFiles makes the server's writes fail as on a full disk: short at first, and then with an error.
func limitFiles(t *testing.T, s *testenv.Server, size uint64) {
	if err := unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestAFullDiskKeepsTheOldSnapshot(t *testing.T) {
	t.Parallel()
	s := testenv.StartSlotlab(t, "--save", "3600 1")
	c, dump := connect(t, s), filepath.Join(s.Dir, "dump.rdb")
	expect(t, c, "OK", "SET", "small", "kept")
	expect(t, c, "OK", "SAVE")
	before, _ := os.ReadFile(dump)

	limitFiles(t, s, 50_000)
	expect(t, c, "OK", "SET", "large", strings.Repeat("v", 100_000))
	expect(t, c, "ERR", "SAVE")
	expect(t, c, "started", "BGSAVE")
	testenv.Eventually(t, "the save fails", func() bool { return strings.Contains(info(t, s), "rdb_bgsave_in_progress:0") })
	expect(t, c, "MISCONF", "SET", "more", "1")
	expect(t, c, "kept", "GET", "small")
	expect(t, c, "Errors trying to SHUTDOWN", "SHUTDOWN")
	after, _ := os.ReadFile(dump)
	if left, _ := filepath.Glob(filepath.Join(s.Dir, "*.rdb")); !bytes.Equal(before, after) || len(left) != 1 {
		t.Errorf("dump.rdb went from %d to %d bytes, beside %v", len(before), len(after), left)
	}

	limitFiles(t, s, unix.RLIM_INFINITY)
	expect(t, c, "OK", "SAVE")
	expect(t, c, "OK", "SET", "more", "1")
}

func TestAFullDiskKeepsTheAOFWhole(t *testing.T) {
	t.Parallel()
	s, value := testenv.StartSlotlab(t, "--appendonly", "yes"), strings.Repeat("v", 10_000)
	c, acknowledged := connect(t, s), 0
	limitFiles(t, s, 55_000)
	for ; acknowledged < 10; acknowledged++ {
		if _, err := c.Do("SET", strconv.Itoa(acknowledged), value); err != nil {
			break
		}
	}
	expect(t, c, "MISCONF Errors writing to the AOF file", "SET", "more", "1")

	limitFiles(t, s, unix.RLIM_INFINITY)
	testenv.Eventually(t, "writes go on", func() bool { _, err := c.Do("SET", "more", "1"); return err == nil })
	s.Restart()
	if keys, err := connect(t, s).Do("DBSIZE"); int(keys.Int) != acknowledged+1 || strings.Contains(s.Log(), "runcat") {
		t.Errorf("%d keys of %d, %v\n%s", keys.Int, acknowledged+1, err, s.Log())
	}
}

func TestAFullDiskKeepsNodesConf(t *testing.T) {
	t.Parallel()
	s := testenv.StartSlotlab(t, "--cluster-enabled", "yes")
	c := connect(t, s)
	id, _ := c.Do("CLUSTER", "MYID")
	limitFiles(t, s, 20)
	expect(t, c, "error saving the cluster node config", "CLUSTER", "SAVECONFIG")
	s.Restart()
	expect(t, connect(t, s), id.Text, "CLUSTER", "MYID")
}
