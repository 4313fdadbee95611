package cli

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/textfile"
)

// slowCommand is how long a command must take for its time to be shown.
const slowCommand = 500 * time.Millisecond

// converse runs commands from standard input until it ends.
func (s *session) converse() error {
	s.interactive = true
	_ = s.connect() // the prompt shows a failure, and each command tries again
	piped := bufio.NewReader(s.Stdin)
	for first := true; ; first = false {
		line, err := s.readLine(piped)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if first {
			line = textfile.WithoutMark(line)
		}
		if quit := s.obey(line); quit {
			return nil
		}
	}
}

func (s *session) readLine(piped *bufio.Reader) (string, error) {
	switch {
	case s.Terminal == nil:
		line, err := piped.ReadString('\n')
		if line != "" {
			err = nil
		}
		return line, err
	case s.subscribed:
		return s.listen(s.prompt())
	}
	return s.Terminal.ReadCommand(s.prompt())
}

func (s *session) prompt() string {
	if s.conn == nil {
		return "not connected> "
	}
	prompt := s.server.Dialable()
	if s.selected != 0 {
		prompt += "[" + strconv.Itoa(s.selected) + "]"
	}
	if s.inMulti {
		prompt += "(TX)"
	}
	if s.subscribed {
		prompt += "(subscribed mode)"
	}
	return prompt + "> "
}

// obey runs one line, which may be for redis-cli itself.
func (s *session) obey(line string) (quit bool) {
	args, ok := resp.SplitArgs(line)
	if !ok {
		s.Printf("Invalid argument(s)\n")
	}
	if len(args) == 0 {
		return false
	}
	switch name := strings.ToLower(args[0]); {
	case name == "quit" || name == "exit":
		return true
	case strings.HasPrefix(name, ":"):
		s.setPreference(args)
	case name == "restart":
		s.Printf("Use 'restart' only in Lua debugging mode.\n")
	case name == "connect" && len(args) == 3:
		s.server = client.Address{Host: args[1], Port: leadingInt(args[2])}
		_ = s.connect() // it has told the user
	case name == "clear" && len(args) == 1:
		s.Printf("\x1b[H\x1b[2J")
	default:
		s.repeatTimed(args)
	}
	return false
}

// setPreference accepts the two preferences that redis-cli has. Hints are the terminal's business here.
func (s *session) setPreference(args []string) {
	switch {
	case !strings.EqualFold(args[0], ":set") || len(args) < 2:
		s.Printf("unknown redis-cli internal command '%s'\n", args[0])
	case !strings.EqualFold(args[1], "hints") && !strings.EqualFold(args[1], "nohints"):
		s.Printf("unknown redis-cli preference '%s'\n", args[1])
	}
}

// repeatTimed runs a command that may start with a count, as in "3 INCR n".
func (s *session) repeatTimed(args []string) {
	times, err := strconv.Atoi(args[0])
	switch {
	case len(args) == 1 || errors.Is(err, strconv.ErrSyntax):
		times = 1
	case err != nil || times <= 0:
		s.Printf("Invalid redis-cli repeat command option value.\n")
		return
	default:
		args = args[1:]
	}
	start := s.Now()
	_ = s.issue(args, times) // it has told the user, who may go on
	if took := s.Now().Sub(start); took >= slowCommand && s.format.style == readable {
		s.Printf("(%.2fs)\n", float64(took.Milliseconds())/1000)
	}
}
