package lua

import (
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
)

// admit checks a script's flags against the state of the node, before it runs.
func admit(c *command.Call, flags scriptFlags) bool {
	host := c.Node.(Host)
	if !flags.has(shebang) {
		return c.Require(!host.Stale(), "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.")
	}
	c.Require(!flags.has(noCluster) || !host.Clustered(), "ERR Can not run script on cluster, 'no-cluster' flag is set.")
	c.Require(flags.has(allowStale) || !host.Stale(),
		"MASTERDOWN Link with MASTER is down, replica-serve-stale-data is set to 'no' and 'allow-stale' flag is not set on the script.")
	if !flags.has(noWrites) {
		refusal := host.RefuseWrite()
		c.Require(refusal != command.ErrReadOnly, "READONLY Can not run script with write flag on readonly replica")
		c.Require(!c.Command.Is(command.ReadOnly), "ERR Can not execute a script with write flag using *_ro command.")
		c.Require(refusal == "", refusal)
	}
	return c.Require(flags.has(noWrites|allowOOM) || !host.OutOfMemory(),
		"OOM allow-oom flag is not set on the script, can not run it when used memory > 'maxmemory'")
}

// session is what decides which commands a running script may call.
type session struct {
	host     Host
	flags    scriptFlags
	readOnly bool
	// A script that has written may go on, whatever the memory or the replicas: it must not stop halfway.
	wrote, outOfMemory bool
	// slot is that of the script's keys, once hasSlot is set.
	slot    slot.Slot
	hasSlot bool
}

func newSession(c *command.Call, flags scriptFlags, keys int) session {
	s := session{host: c.Node.(Host), flags: flags, readOnly: flags.has(noWrites) || c.Command.Is(command.ReadOnly)}
	s.outOfMemory = !flags.has(shebang) && s.host.OutOfMemory()
	if keys > 0 && flags.has(shebang) {
		s.slot, s.hasSlot = slot.Of(c.Args[3]), true
	}
	return s
}

// check returns the row that args call, or why the script may not.
func (s *session) check(args [][]byte) (*command.Command, command.Error) {
	row, err := s.host.Table().Find(args)
	switch {
	case row == nil:
		return nil, "ERR Unknown Redis command called from script"
	case err.IsLack():
		return nil, err
	case err != "":
		return nil, "ERR Wrong number of args calling Redis command from script"
	case row.Is(command.NoScript):
		return nil, "ERR This Redis command is not allowed from script"
	case !row.Is(command.Stale) && s.host.Stale():
		return nil, "ERR Can not execute the command on a stale replica"
	case s.readOnly && row.Is(command.Write|command.MayReplicate):
		return nil, "ERR Write commands are not allowed from read-only scripts."
	}
	if err = s.checkWrite(row); err == "" && s.host.Clustered() {
		err = s.checkKeys(row, args)
	}
	s.wrote = s.wrote || err == "" && row.Is(command.Write)
	return row, err
}

func (s *session) checkWrite(row *command.Command) command.Error {
	if s.wrote || !row.Is(command.Write) {
		return ""
	}
	err := s.host.RefuseWrite()
	if err == "" && s.outOfMemory && row.Is(command.DenyOOM) {
		return command.ErrOOM
	}
	return err
}

func (s *session) checkKeys(row *command.Command, args [][]byte) command.Error {
	if err := s.host.Route(row, args); err != "" {
		return routingError(row, string(err))
	}
	if !s.flags.has(shebang) || s.flags.has(allowCrossSlot) {
		return ""
	}
	for _, i := range row.Keys.Positions(nil, args) {
		if !s.hasSlot {
			s.slot, s.hasSlot = slot.Of(args[i]), true
		} else if slot.Of(args[i]) != s.slot {
			return "ERR Script attempted to access keys that do not hash to the same slot"
		}
	}
	return ""
}

// routingError words a client's error for a script, which cannot be redirected once it has begun.
func routingError(row *command.Command, err string) command.Error {
	switch code, _, _ := strings.Cut(err, " "); {
	case code == "CROSSSLOT":
		return command.Errorf("ERR Command '%s' in script attempted to access keys that don't hash to the same slot", row.Name)
	case code == "TRYAGAIN":
		return command.Errorf("ERR Unable to execute command '%s' in script because undeclared keys were accessed during rehashing of the slot", row.Name)
	case code != "CLUSTERDOWN":
		return "ERR Script attempted to access a non local key in a cluster node"
	case strings.HasSuffix(err, "not served"):
		return "ERR Script attempted to access a slot not served"
	case strings.HasSuffix(err, "read commands"):
		return "ERR Script attempted to execute a write command while the cluster is down and readonly"
	}
	return "ERR Script attempted to access a key while the cluster is down"
}
