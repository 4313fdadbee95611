package tcp_test

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/tcp"
	"github.com/slotlab/slotlab/server/testenv"
)

func connect(t *testing.T, s *testenv.Server) *client.Conn {
	t.Helper()
	c, err := client.Dial(tcp.Env(), s.Addr, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// expect sends a command, whose reply or error must contain want.
func expect(t *testing.T, c *client.Conn, want string, args ...string) {
	t.Helper()
	reply, err := c.Do(args...)
	if err != nil {
		reply.Text = err.Error()
	}
	if !strings.Contains(reply.Text, want) {
		t.Fatalf("%s: got %.200q, want %q", args[0], reply.Text, want)
	}
}

func TestSlowReadersCostLittleAndLoseNothing(t *testing.T) {
	t.Parallel()
	const gets = 2000 // 200 MB for each reader
	s, value := testenv.StartSlotlab(t), strings.Repeat("v", 100_000)
	c := connect(t, s)
	expect(t, c, "OK", "SET", "k", value)
	var last *bufio.Reader
	for range 10 {
		slow := dial(t, s)
		_, _ = slow.Write(bytes.Repeat([]byte("GET k\r\n"), gets))
		last = bufio.NewReaderSize(slow, 1<<16)
		_, _ = last.Peek(1) // the server has got to it
	}
	expect(t, c, "PONG", "PING")
	if resident := s.Resident(); resident > 1<<30 {
		t.Errorf("the server takes %d MB", resident>>20)
	}
	for i := range gets {
		if reply, err := resp.Read(last); reply.Text != value {
			t.Fatalf("reply %d has %d bytes: %v", i, len(reply.Text), err)
		}
	}
}

func TestASmallRequestCannotTakeTheMachine(t *testing.T) {
	t.Parallel()
	c := connect(t, testenv.StartSlotlab(t, "--proto-max-bulk-len", "2mb"))
	expect(t, c, "", "SETRANGE", "k", "2000000", "x")
	expect(t, c, "exceeds maximum allowed size", "SETRANGE", "k", "9000000", "x")
	expect(t, c, "Insufficient memory", "LCS", "k", "k")
	expect(t, c, "", append([]string{"RPUSH", "list"}, slices.Repeat([]string{""}, 100_000)...)...)
	expect(t, c, "Insufficient memory", "SORT", "list", "ALPHA", "GET", "k*")
	expect(t, c, "more work than", append([]string{"SORT", "list", "ALPHA"}, slices.Repeat([]string{"GET", "#"}, 50_000)...)...)
	expect(t, c, "", "SADD", "set", "a")
	expect(t, c, "too large", "SRANDMEMBER", "set", "-9000000000000")
	expect(t, c, "PONG", "PING")
}
