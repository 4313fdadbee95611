// Package cli is redis-cli: its options, its prompt and its ways of printing a reply. The browser,
// scenarios and `slotlab cli` all run this one program.
package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"github.com/slotlab/slotlab/core/admin"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/textfile"
)

// Program returns redis-cli. HELP describes the commands of this table.
func Program(commands *command.Table) proc.Program {
	return func(p *proc.Process) int {
		s := &session{Process: p, options: defaultOptions(p.OnScreen), commands: commands}
		defer s.hangUp()
		switch err := s.run(); {
		case err == nil:
			return 0
		case errors.Is(err, errReported):
			return 1
		default:
			return p.Failf("%v", err)
		}
	}
}

func (s *session) run() error {
	if err := s.parse(s.Args[1:]); err != nil {
		return err
	}
	if s.login.Password != "" && !s.quietLogin {
		s.Failf("Warning: Using a password with '-a' or '-u' option on the command line interface may not be safe.")
	}
	s.login.Password = cmp.Or(s.login.Password, s.Getenv("REDISCLI_AUTH"))
	switch {
	case s.mode != nil:
		return s.mode(s)
	case s.cluster.Command != "":
		return s.manage()
	case s.script != "":
		return s.eval()
	case len(s.command) == 0:
		return s.converse()
	}
	return s.once()
}

func (s *session) manage() error {
	o := s.cluster
	o.Login, o.ConnectTimeout = s.login, s.timeout
	o.Yes = o.Yes || s.Getenv("REDISCLI_CLUSTER_YES") == "1"
	o.Raw = func(reply resp.Value) []byte { return s.format.appendRaw(nil, reply) }
	if admin.Run(s.Process, o) != 0 {
		return errReported
	}
	return nil
}

// once runs the command of the command line.
func (s *session) once() error {
	args, err := s.arguments()
	if err != nil {
		return err
	}
	if !isHelp(args) {
		// A refused greeting does not stop the command.
		if err := s.connect(); s.conn == nil {
			return err
		}
	}
	if err := s.issue(args, s.times); err != nil || !s.subscribed {
		return err
	}
	return s.relay()
}

// arguments is the command after --quoted-input, -x and -X.
func (s *session) arguments() ([]string, error) {
	args := slices.Clone(s.command)
	for i := 0; s.quotedInput && i < len(args); i++ {
		words, _ := resp.SplitArgs(args[i])
		if len(words) != 1 {
			s.Printf("Invalid quoted string\n")
			return nil, errReported
		}
		args[i] = words[0]
	}
	if !s.lastFromStdin && s.stdinTag == "" {
		return args, nil
	}
	input, err := io.ReadAll(s.Stdin)
	if s.lastFromStdin {
		return append(args, string(input)), err
	}
	i := slices.Index(args, s.stdinTag)
	if i < 0 {
		return nil, complain("Using -X option but stdin tag not match.")
	}
	args[i] = string(input)
	return args, err
}

// eval runs a script file. A lone comma divides its keys from its other arguments.
func (s *session) eval() error {
	if err := s.connect(); err != nil {
		return err
	}
	script, err := s.ReadFile(s.script)
	if errors.Is(err, fs.ErrNotExist) {
		return complain("Can't open file '%s': No such file or directory", s.script)
	} else if err != nil {
		return complain("Can't open file '%s': %v", s.script, err)
	}
	keys, rest := s.command, []string(nil)
	if comma := slices.Index(keys, ","); comma >= 0 {
		keys, rest = keys[:comma], keys[comma+1:]
	}
	return s.issue(slices.Concat([]string{"EVAL", textfile.WithoutMark(string(script)), strconv.Itoa(len(keys))}, keys, rest), s.times)
}
