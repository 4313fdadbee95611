package console_test

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/testenv"
)

// run returns all that a program printed, and its exit status.
func run(t *testing.T, program []string, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program[0], append(program[1:], args...)...)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = strings.NewReader(stdin), &stdout, &stderr, []string{"TERM=dumb"}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return stdout.String() + "\nstderr: " + stderr.String() + "\nstatus: " + strconv.Itoa(cmd.ProcessState.ExitCode())
}

// sameAsRedis runs a command line through both programs.
func sameAsRedis(t *testing.T, line, stdin string) {
	t.Helper()
	args, _ := resp.SplitArgs(line)
	want := run(t, []string{testenv.Redis(t, "redis-cli")}, stdin, args...)
	if got := run(t, []string{testenv.Slotlab(t), "cli"}, stdin, args...); got != want {
		t.Errorf("redis-cli %s <<< %q printed\n%s\nand ours\n%s", line, stdin, want, got)
	}
}

const everyKindOfReply = `FLUSHALL
SET text "a\"b\\c\n\x00\x0c\xd0\x90"
GET text
GET nothing
INCR text
HSET hash a 1 b 2
HGETALL hash
HGETALL nothing
SMEMBERS nothing
LRANGE nothing 0 1
RPUSH list 1 2 3 4 5 6 7 8 9 10 11
LRANGE list 0 -1
ZADD ranks 1.5 a inf b
ZRANGE ranks 0 -1 WITHSCORES
EVAL "return {1,{2,{},{3,false}},{err='no'},{ok='yes'}}" 0
EVAL "return {map={a={1,2}}}" 0
EVAL "return {map={a={map={b={1}}}}}" 0
DEBUG PROTOCOL true
DEBUG PROTOCOL set
DEBUG PROTOCOL map
DEBUG PROTOCOL verbatim
INFO keyspace
CLUSTER INFO
MULTI
2 INCR n
EXEC
-1 PING
5
GET "open
:set nonsense
:nonsense
restart
SELECT 1
DBSIZE
SUBSCRIBE a b
PING
UNSUBSCRIBE a b
RESET
quit
PING
`

func TestPrintsAsRedisCLI(t *testing.T) {
	t.Parallel()
	port := "-p " + strconv.Itoa(testenv.StartRedis(t, "--enable-debug-command", "yes").Port) + " "
	for _, style := range []string{"--raw", "--no-raw", "--csv", "--json", "--raw -d , -D ;"} {
		for _, protocol := range []string{" -2", " -3"} {
			sameAsRedis(t, port+style+protocol, everyKindOfReply)
		}
	}
	for _, line := range []string{
		"-r 3 PING", "-r 0 PING", "-e NOPE", "-e GET text", "-x ECHO", "-X it ECHO it", "-X it ECHO other", "-x -X it PING",
		"-n 99 PING", "-n 1 DBSIZE", "-a wrong PING", "--no-auth-warning --user u -a wrong PING", "--name me CLIENT GETNAME",
		`--quoted-input ECHO '"a\x41"'`, `--quoted-input ECHO '"a'`, "--json HGETALL hash", "--quoted-json ECHO é", "-2 -3 PING",
		"--scan", "--no-raw --scan --pattern l* --count 1", "--hotkeys", "--pipe", "--eval missing.lua",
		"-t soon PING", "-p 99999", "-u nonsense", "--nonsense", "-n", "--cluster help",
	} {
		sameAsRedis(t, port+line, "ECHO one\r\nNOPE\r\n")
	}
}

func TestManagesAsRedisCLI(t *testing.T) {
	t.Parallel()
	var nodes []*testenv.Server
	create := []string{"--cluster", "create", "--cluster-yes"}
	for range 3 {
		nodes = append(nodes, testenv.StartRedis(t, "--cluster-enabled", "yes"))
		create = append(create, nodes[len(nodes)-1].Addr)
	}
	ours := []string{testenv.Slotlab(t), "cli"}
	if out := run(t, ours, "", create...); !strings.Contains(out, "[OK] All 16384 slots covered.") {
		t.Fatal(out)
	}
	ask := func(node int, args ...string) string {
		reply, _, _ := strings.Cut(run(t, ours, "", append([]string{"-p", strconv.Itoa(nodes[node].Port)}, args...)...), "\n")
		return reply
	}
	first, id := nodes[0].Addr, func(node int) string { return ask(node, "CLUSTER", "MYID") }
	for _, line := range []string{
		"check " + first, "info " + first, "call " + first + " ECHO hi", "set-timeout " + first + " 4000",
		"rebalance " + first + " --cluster-simulate --verbose --cluster-weight " + id(0) + "=2.5 " + id(1)[:8] + "=0.7",
		"reshard " + first, "del-node " + first + " " + id(1), "add-node " + nodes[1].Addr + " " + first,
	} {

		sameAsRedis(t, "--cluster "+line+" --cluster-slots 7 --cluster-from all --cluster-to "+id(2), "no\n")
	}

	// A key that is hidden on a real node, in a slot that nobody owns, is found again.
	testenv.Eventually(t, "the cluster is up", func() bool { return ask(2, "SET", "foo", "kept") == "OK" })
	run(t, ours, "", "--cluster", "call", first, "CLUSTER", "DELSLOTS", "12182")
	out := run(t, ours, "yes\n", "--cluster", "fix", first)
	if ask(2, "CLUSTER", "COUNTKEYSINSLOT", "12182") != "1" {
		t.Fatal(out)
	}
}
