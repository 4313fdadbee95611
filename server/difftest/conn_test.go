package difftest

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/resp"
)

// conn is a client that keeps the bytes of each reply.
type conn struct {
	t      testing.TB
	socket net.Conn
	reader *bufio.Reader
}

func dial(t testing.TB, addr string) *conn {
	t.Helper()
	socket, err := net.Dial("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	return &conn{t, socket, bufio.NewReader(socket)}
}

func (c *conn) send(commands ...[]string) {
	var out []byte
	for _, words := range commands {
		out = resp.AppendCommand(out, words...)
	}
	if _, err := c.socket.Write(out); err != nil {
		c.t.Error(err)
	}
}

// reply returns the bytes of the next reply. The deadline only ends a hang.
func (c *conn) reply() string {
	var raw bytes.Buffer
	if c.reader.Buffered() == 0 {
		_ = c.socket.SetReadDeadline(time.Now().Add(30 * time.Second))
	}
	if err := copyReply(&raw, c.reader); err != nil {
		c.t.Fatalf("reading from %v after %q: %v", c.socket.RemoteAddr(), raw.String(), err)
	}
	return raw.String()
}

func copyReply(raw *bytes.Buffer, r *bufio.Reader) error {
	line, err := r.ReadString('\n')
	if err != nil {
		return err
	}
	raw.WriteString(line)
	n, _ := strconv.Atoi(strings.TrimSpace(line[1:]))
	switch resp.Kind(line[0]) {
	case resp.Bulk, resp.Verbatim:
		if n >= 0 {
			_, err = io.CopyN(raw, r, int64(n+2))
		}
	case resp.Map:
		n *= 2
		fallthrough
	case resp.Array, resp.Set, resp.Push:
		for ; n > 0 && err == nil; n-- {
			err = copyReply(raw, r)
		}
	}
	return err
}

func decode(raw string) resp.Value {
	v, _ := resp.Read(bufio.NewReaderSize(strings.NewReader(raw), 256))
	return v
}

// do runs a command that must succeed.
func (c *conn) do(words ...string) resp.Value {
	c.t.Helper()
	c.send(words)
	v := decode(c.reply())
	if v.Kind == resp.Error {
		c.t.Fatalf("%q: %s", words, v.Text)
	}
	return v
}

// marker ends each step, since a command such as SUBSCRIBE has any number of replies.
var marker = []string{"PING", "end of step"}

// until returns the replies that come before the marker's.
func (c *conn) until() (replies []string) {
	for {
		reply := c.reply()
		if strings.HasSuffix(reply, marker[1]+"\r\n") {
			return replies
		}
		replies = append(replies, reply)
	}
}

// play sends steps in one pipeline, and returns the replies to each.
func (c *conn) play(steps []step) [][]string {
	var commands [][]string
	for _, s := range steps {
		commands = append(append(commands, s.commands...), marker)
	}
	sent := make(chan struct{})
	defer func() { <-sent }()
	go func() {
		defer close(sent)
		c.send(commands...)
	}()
	replies := make([][]string, len(steps))
	for i := range steps {
		replies[i] = c.until()
	}
	return replies
}
