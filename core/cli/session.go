package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/resp"
)

// session is redis-cli's one connection, and what it remembers of that connection's state.
type session struct {
	*proc.Process
	options
	commands *command.Table

	conn *client.Conn // nil while not connected
	// interactive says that commands come from standard input, be it a terminal or not.
	interactive               bool
	inMulti, subscribed       bool
	selected, selectedOutside int // the database now, and before MULTI
}

// errReported ends a command or the program when the user has already been told why.
var errReported = errors.New("reported")

// dial replaces the connection. Like the real redis-cli it opens a new one for every redirect, which
// is how a transaction gets lost under -c.
func (s *session) dial() (err error) {
	s.hangUp()
	s.conn, err = client.Dial(s.Env, s.server.Dialable(), s.timeout)
	return err
}

func (s *session) hangUp() {
	s.conn.Close()
	s.conn, s.inMulti, s.subscribed, s.selected = nil, false, false, 0
}

// connect dials and greets the server, and tells the user what went wrong.
func (s *session) connect() error {
	if err := s.dial(); err != nil {
		s.Failf("Could not connect to Redis at %s: %v", s.server, err)
		return errReported
	}
	return s.greet()
}

// greet stops at the first refusal, but keeps the connection: the user may still type AUTH.
func (s *session) greet() error {
	if err := s.conn.Authenticate(s.login); err != nil {
		return s.refusal("AUTH", err)
	}
	if err := s.selectDatabase(); err != nil {
		return err
	}
	if s.protocol == 3 {
		if _, err := s.conn.Do("HELLO", "3"); err != nil {
			return s.refusal("HELLO 3", err)
		}
	}
	if s.name != "" {
		if _, err := s.conn.Do("CLIENT", "SETNAME", s.name); err != nil {
			return s.refusal("CLIENT SETNAME", err)
		}
	}
	return nil
}

func (s *session) selectDatabase() error {
	if s.database == s.selected {
		return nil
	}
	if _, err := s.conn.Do("SELECT", strconv.Itoa(s.database)); err != nil {
		return s.refusal("SELECT "+strconv.Itoa(s.database), err)
	}
	s.selected = s.database
	return nil
}

func (s *session) refusal(what string, err error) error {
	if client.Refused(err) {
		s.Failf("%s failed: %v", what, err)
	} else {
		s.Failf("\nI/O error")
		s.hangUp()
	}
	return errReported
}

// issue runs a command so many times (for ever if negative), following redirects under -c.
func (s *session) issue(args []string, times int) error {
	if isHelp(args) {
		s.help(args[1:])
		return nil
	}
	for done := 0; done != times; done++ {
		if err := s.follow(args); err != nil {
			return err
		}
		if s.interval > 0 {
			s.Sleep(s.interval)
		}
	}
	return nil
}

func (s *session) follow(args []string) error {
	for asking := false; ; {
		if s.conn == nil {
			if err := s.connect(); err != nil {
				return err
			}
		}
		redirect, err := s.exchange(args, asking)
		if err != nil || redirect == nil {
			return s.settle(args, err)
		}
		if s.interactive {
			s.Printf("-> Redirected to slot [%d] located at %s\n", redirect.Slot, redirect.To)
		}
		s.hangUp()
		s.server, asking = redirect.To, redirect.Ask
	}
}

// settle reports a connection that broke during a command. For SHUTDOWN that is success.
func (s *session) settle(args []string, err error) error {
	if err == nil || errors.Is(err, errReported) {
		return err
	}
	if s.hangUp(); strings.EqualFold(args[0], "shutdown") {
		return nil
	}
	return s.broken(err)
}

func (s *session) broken(err error) error {
	s.Failf("Error: %v", err)
	return errReported
}

// exchange sends a command and prints its reply, unless that is a redirect to follow.
func (s *session) exchange(args []string, asking bool) (*client.Redirect, error) {
	if asking {
		if _, err := s.conn.Do("ASKING"); err != nil {
			return nil, s.refusal("ASKING", err)
		}
	}
	s.conn.Send(args...)
	name := strings.ToLower(args[0])
	for due := confirmationsDue(name, args); ; {
		reply, err := s.conn.Receive()
		if err != nil {
			return nil, err
		}
		if redirect, ok := client.ParseRedirect(reply, s.server); ok && s.followRedirects {
			return &redirect, nil
		}
		if err := s.print(reply, isReport(args), due > 0); err != nil {
			return nil, err
		}
		switch s.pushKind(reply, due > 0) {
		case "":
			return nil, s.track(name, args, reply)
		case name:
			s.subscribed = s.subscribed || !strings.Contains(name, "unsub")
			if due--; due <= 0 {
				return nil, nil
			}
		}
	}
}

func (s *session) print(reply resp.Value, asItIs, awaited bool) error {
	switch {
	case reply.Kind == resp.Error && s.failOnError && !s.interactive:
		s.Failf("%s", reply.Text)
		return errReported
	case reply.Kind == resp.Push && !s.showPushes && !s.subscribed && !awaited:
		return nil
	case asItIs:
		return s.write(s.format.appendRaw(nil, reply))
	}
	return s.write(s.format.reply(reply))
}

func (s *session) write(out []byte) error {
	if _, err := s.Stdout.Write(out); err != nil {
		return errReported // whoever read our output has seen enough, as head has
	}
	return nil
}

// isReport says that the command answers with text laid out for people, which every style leaves as it is.
func isReport(args []string) bool {
	name := strings.ToLower(args[0])
	if len(args) > 1 && name != "info" && name != "lolwut" {
		name += " " + strings.ToLower(args[1])
	}
	switch name {
	case "info", "lolwut", "client list", "client info", "memory doctor", "memory malloc-stats":
		return true
	case "cluster nodes", "cluster info", "latency doctor":
		return len(args) == 2
	}
	return false
}

// track keeps up with what a command did to the connection.
func (s *session) track(name string, args []string, reply resp.Value) error {
	failed := reply.Kind == resp.Error
	switch {
	case name == "exec" && len(args) == 1 && s.inMulti, name == "discard" && !failed:
		if s.inMulti = false; reply.Kind != resp.Array {
			s.database, s.selected = s.selectedOutside, s.selectedOutside
		}
	case failed:
	case name == "multi":
		s.inMulti, s.selectedOutside = true, s.selected
	case name == "select" && len(args) == 2:
		s.selected = leadingInt(args[1])
		s.database = s.selected
	case name == "auth":
		return s.selectDatabase()
	case name == "reset":
		s.inMulti, s.subscribed, s.database, s.selected = false, false, 0, 0
	case name == "monitor":
		return s.monitor()
	}
	return nil
}
