package cli

import (
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/resp"
)

// Listener is a proc.Terminal that can wait for the user and the server at once, as subscribed mode must.
type Listener interface {
	// Listen is ReadCommand that meanwhile calls poll over and over, in the background, until it returns
	// false. It gives io.EOF then, and also for Ctrl-C, which does not end the program here. With an
	// empty prompt it reads no line. poll is no longer running when Listen returns.
	Listen(prompt string, poll func() bool) (string, error)
}

// pollPeriod is the longest that a poll waits for a message.
const pollPeriod = 100 * time.Millisecond

// confirmationsDue is how many pushes answer the command: one for each channel of a subscription.
func confirmationsDue(name string, args []string) int {
	switch name {
	case "subscribe", "psubscribe", "ssubscribe", "unsubscribe", "punsubscribe", "sunsubscribe":
		return max(1, len(args)-1)
	}
	return 0
}

// pushKind returns "message", "subscribe" and so on for what the server pushed, and "" for a reply.
func (s *session) pushKind(v resp.Value, awaited bool) string {
	if len(v.Elems) == 0 {
		return ""
	}
	kind := v.Elems[0].Text
	pubsub := len(v.Elems) >= 3 && (strings.HasSuffix(kind, "message") || strings.HasSuffix(kind, "subscribe"))
	if v.Kind == resp.Push || pubsub && (s.subscribed || awaited) {
		return kind
	}
	return ""
}

// relay prints whatever the server sends, until the connection ends.
func (s *session) relay() error {
	for {
		if err := s.relayOne(); err != nil {
			return err
		}
	}
}

func (s *session) relayOne() error {
	reply, err := s.conn.Receive()
	if err != nil {
		s.hangUp()
		return s.broken(err)
	}
	return s.print(reply, false, true)
}

// listen prints what the server sends until the user types a line. At Ctrl-C it starts over on a new
// connection, and the line is empty.
func (s *session) listen(prompt string) (line string, err error) {
	terminal, ok := s.Terminal.(Listener)
	if !ok || !s.interactive {
		return "", s.relay()
	}
	line, interrupted := terminal.Listen(prompt, func() bool {
		if s.conn.Ready(pollPeriod) {
			err = s.relayOne()
		}
		return err == nil
	})
	if err == nil && interrupted != nil {
		return "", s.connect()
	}
	return line, err
}

func (s *session) monitor() error {
	_, err := s.listen("")
	return err
}
