package repl

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// maxLineBytes bounds a reply in the handshake, in case the master's address is not a Redis.
const maxLineBytes = 4096

// link is one connection to the master. It reads lines, then perhaps a snapshot, then the stream.
type link struct {
	r     *Replication
	conn  host.Conn[[]byte]
	heard clock.Time
	// in is what has come and has not been used.
	in []byte

	// expected has a reader for each line that is still to come.
	expected []func(line string)
	load     *load
	stream
}

func dial(r *Replication) *link {
	l := &link{r: r, heard: r.node.Now()}
	l.conn = r.host.Dial(r.master.Dialable(), l)
	return l
}

func (l *link) Opened() {
	l.r.log.Notice("Non blocking connect for SYNC fired the event.")
	l.ask(l.onPong, "PING")
}

func (l *link) Drained() {}

func (l *link) Closed(err error) {
	switch {
	case l.session != nil:
		l.r.lose(trace.MasterClosed, err.Error())
	case l.load != nil:
		l.r.giveUp("I/O error trying to sync with MASTER: connection lost")
	default:
		l.r.giveUp("Error condition on socket for SYNC: %v", err)
	}
}

func (l *link) Received(data []byte) {
	if len(data) > 0 {
		l.noteArrival(len(data))
	}
	held := len(l.in) > 0
	if held {
		l.in = append(l.in, data...)
		data = l.in
	}
	rest := l.consume(data)
	switch {
	case len(rest) == 0:
		l.in = nil
	case held:
		l.in = rest
	default:
		l.in = bytes.Clone(rest)
	}
}

func (l *link) noteArrival(size int) {
	l.heard = l.r.node.Now()
	l.r.Stats.BytesIn += int64(size)
	if l.session != nil {
		l.r.lastContact = l.heard
		l.session.Heard()
	}
}

// consume uses as much of data as it can, and returns the rest.
func (l *link) consume(data []byte) (rest []byte) {
	for used := 1; used > 0 && len(data) > 0 && l.r.link == l; data = data[used:] {
		switch {
		case len(l.expected) > 0:
			used = l.readLine(data)
		case l.load != nil:
			used = l.readSnapshot(data)
		case l.session != nil:
			used = l.readStream(data)
		}
	}
	return data
}

// due returns when input that was held back can be used.
func (l *link) due() clock.Time {
	switch {
	case l.r.Loading():
		return l.load.due
	case l.held && !l.r.node.Paused():
		return l.r.node.Now()
	}
	return clock.Never
}

func (l *link) ask(onReply func(line string), args ...string) {
	l.conn.Send(resp.AppendCommand(nil, args...))
	l.expected = append(l.expected, onReply)
}

// readLine skips empty lines, which are the master's keep-alives.
func (l *link) readLine(data []byte) (used int) {
	line, _, whole := bytes.Cut(data, []byte("\n"))
	if len(line) > maxLineBytes {
		l.r.giveUp("Bad protocol from MASTER: a line is too long, are you sure the host and port are right?")
	}
	if !whole || len(line) > maxLineBytes {
		return 0
	}
	if text := strings.TrimSuffix(string(line), "\r"); text != "" {
		read := l.expected[0]
		l.expected = l.expected[1:]
		read(text)
	}
	return len(line) + 1
}

func (l *link) onPong(line string) {
	cfg := l.r.cfg
	if line[0] == '-' && !strings.HasPrefix(line, "-NOAUTH") && !strings.HasPrefix(line, "-NOPERM") {
		l.r.giveUp("Error reply to PING from master: '%s'", line)
		return
	}
	l.r.log.Notice("Master replied to PING, replication can continue...")
	if cfg.MasterAuth != "" && cfg.MasterUser != "" {
		l.ask(l.onAuth, "AUTH", cfg.MasterUser, cfg.MasterAuth)
	} else if cfg.MasterAuth != "" {
		l.ask(l.onAuth, "AUTH", cfg.MasterAuth)
	}
	l.configure("listening-port", strconv.Itoa(cmp.Or(cfg.ReplicaAnnouncePort, cfg.Port)))
	if cfg.ReplicaAnnounceIP != "" {
		l.configure("ip-address", cfg.ReplicaAnnounceIP)
	}
	l.configure("capa", "eof", "capa", "psync2")
}

func (l *link) onAuth(line string) {
	if line[0] == '-' {
		l.r.giveUp("Unable to AUTH to MASTER: %s", line)
	}
}

// configure sends a REPLCONF. The reply to the last one leads to PSYNC.
func (l *link) configure(option ...string) {
	l.ask(func(line string) {
		if line[0] == '-' {
			l.r.log.Notice("(Non critical) Master does not understand REPLCONF %s: %s", option[0], line)
		}
		if len(l.expected) == 0 {
			l.psync()
		}
	}, append([]string{"REPLCONF"}, option...)...)
}

func (l *link) psync() {
	at := l.r.at
	l.r.log.Notice("Trying a partial resynchronization (request %s:%d).", at.History, at.Offset+1)
	l.ask(l.onPSync, "PSYNC", at.History, strconv.FormatInt(at.Offset+1, 10))
}

func (l *link) onPSync(line string) {
	words := append(strings.Fields(line), "", "", "")
	switch offset, ok := resp.ParseInt(words[2]); {
	case words[0] == "+CONTINUE":
		l.resume(cmp.Or(words[1], l.r.at.History))
	case words[0] == "+FULLRESYNC" && len(words[1]) == 40 && ok && offset >= 0:
		l.expectSnapshot(trace.Position{History: words[1], Offset: offset})
	case words[0] == "-NOMASTERLINK" || words[0] == "-LOADING":
		l.r.log.Notice("Master is currently unable to PSYNC but should be in the future: %s", line)
		l.r.hangUp()
	default:
		l.r.giveUp("Unexpected reply to PSYNC from master: %s", line)
	}
}

func (l *link) resume(history string) {
	r := l.r
	r.log.Notice("Successful partial resynchronization with master.")
	if history != r.at.History {
		r.log.Notice("Master replication ID changed to %s", history)
		r.rename(history)
	}
	if r.backlog == nil {
		r.backlog = &backlog{}
	}
	r.log.Notice("MASTER <-> REPLICA sync: Master accepted a Partial Resynchronization.")
	r.trace.Lead(trace.Event{Kind: trace.Resumed, Peer: l.conn.PeerName(), Position: r.at})
	l.startStream()
}
