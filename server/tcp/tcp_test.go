package tcp_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/tcp"
	"github.com/slotlab/slotlab/server/testenv"
)

func dial(t *testing.T, s *testenv.Server) *net.TCPConn {
	t.Helper()
	c, err := net.Dial("tcp", s.Addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	_ = c.SetDeadline(time.Now().Add(2 * time.Minute))
	return c.(*net.TCPConn)
}

func info(t *testing.T, s *testenv.Server) string {
	t.Helper()
	c, err := client.Dial(tcp.Env(), s.Addr, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	v, err := c.Do("INFO")
	if err != nil {
		t.Fatal(err)
	}
	return v.Text
}

func TestAClientMayWriteEverythingBeforeItReads(t *testing.T) {
	t.Parallel()
	c := dial(t, testenv.StartSlotlab(t))
	value := strings.Repeat("v", 100_000)
	if _, err := c.Write(bytes.Repeat(resp.AppendCommand(nil, "ECHO", value), 300)); err != nil {
		t.Fatal(err)
	}
	_ = c.CloseWrite()
	got, err := io.ReadAll(c)
	if want := strings.Repeat(fmt.Sprintf("$%d\r\n%s\r\n", len(value), value), 300); string(got) != want {
		t.Errorf("read %d bytes of %d, error %v", len(got), len(want), err)
	}
}

func TestACloseRightBehindARequestIsNoticed(t *testing.T) {
	t.Parallel()
	s := testenv.StartSlotlab(t)
	for range 20 {
		c := dial(t, s)
		replies := bufio.NewReader(c)
		for range 50 { // enough to count as busy
			_, _ = io.WriteString(c, "PING\r\n")
			if v, err := resp.Read(replies); v.Text != "PONG" {
				t.Fatal(v, err)
			}
		}
		_, _ = io.WriteString(c, "BLPOP queue 0\r\n")
		c.Close()
	}
	testenv.Eventually(t, "the clients are gone", func() bool { return strings.Contains(info(t, s), "connected_clients:1\r") })
}

func TestThousandsOfHalfSentRequests(t *testing.T) {
	t.Parallel()
	s := testenv.StartSlotlab(t)
	conns := make([]*net.TCPConn, 5000)
	for i := range conns {
		conns[i] = dial(t, s)
		// A claimed length must not be allocated before its bytes come.
		_, _ = io.WriteString(conns[i], "*2\r\n$4\r\nECHO\r\n$500000000\r\nx")
	}
	testenv.Eventually(t, "all are connected", func() bool { return strings.Contains(info(t, s), "connected_clients:5001\r") })
	if resident := s.Resident(); resident > 200<<20 {
		t.Errorf("the server takes %d MB", resident>>20)
	}
}
