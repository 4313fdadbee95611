package cli

import (
	"errors"
	"io"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/textfile"
)

// pipeChunk is how much --pipe sends before it collects replies, so that they never pile up.
const pipeChunk = 256 << 10

// transfer is one run of --pipe.
type transfer struct {
	*session
	// marker is echoed last. Its return shows that every command has been answered.
	marker          string
	done            bool
	errors, replies int
}

func (s *session) pipe() error {
	if err := s.connect(); err != nil {
		return err
	}
	t := &transfer{session: s, marker: rng.ID(s.Rand())}
	if err := t.sendAll(); err != nil {
		return err
	}
	if err := t.awaitMarker(); err != nil {
		return err
	}
	if s.Printf("errors: %d, replies: %d\n", t.errors, t.replies); t.errors > 0 {
		return errReported
	}
	return nil
}

func (t *transfer) sendAll() error {
	chunk := make([]byte, pipeChunk)
	for first := true; ; first = false {
		n, err := io.ReadFull(t.Stdin, chunk)
		if first {
			t.conn.SendRaw([]byte(textfile.WithoutMark(string(chunk[:n]))))
		} else {
			t.conn.SendRaw(chunk[:n])
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return complain("Error reading from stdin: %v", err)
		}
		if err := t.exchangeChunk(); err != nil {
			return err
		}
	}
}

func (t *transfer) exchangeChunk() error {
	if err := t.conn.Flush(); err != nil {
		return complain("Error writing to the server: %v", err)
	}
	for t.conn.Ready(time.Millisecond) {
		if err := t.count(); err != nil {
			return err
		}
	}
	return nil
}

func (t *transfer) awaitMarker() error {
	t.conn.SendRaw([]byte("\r\n")) // ends an unfinished inline command
	t.conn.Send("ECHO", t.marker)
	t.conn.SetTimeout(t.pipeTimeout)
	t.Printf("All data transferred. Waiting for the last reply...\n")
	for !t.done {
		if err := t.count(); err != nil {
			return err
		}
	}
	return nil
}

func (t *transfer) count() error {
	switch reply, err := t.conn.Receive(); {
	case errors.Is(err, client.ErrTimeout):
		t.Failf("No replies for %d seconds: exiting.", t.pipeTimeout/time.Second)
		t.errors, t.done = t.errors+1, true
	case err != nil:
		return complain("Error reading replies from server")
	case reply.Kind == resp.Error:
		t.Failf("%s", reply.Text)
		t.errors, t.replies = t.errors+1, t.replies+1
	case reply.Text == t.marker:
		t.Printf("Last reply received from server.\n")
		t.done = true
	default:
		t.replies++
	}
	return nil
}
