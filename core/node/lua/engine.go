package lua

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
)

// maxEvalScripts is how many scripts that came by EVAL are remembered, as in Redis.
const maxEvalScripts = 500

// Engine holds a node's scripts. The zero value is ready, and starts Lua only when a script comes.
type Engine struct {
	bySHA, byBody map[string]*script
	// evictable are the scripts that SCRIPT LOAD did not ask for.
	evictable []*script
	uses      uint64
	machine   *machine
}

// Len returns the number of scripts that are remembered.
func (e *Engine) Len() int { return len(e.bySHA) }

// Flags returns the flags by which a call is admitted and routed. A script with a shebang line
// declares its own; any other call has its row's.
func (e *Engine) Flags(row *command.Command, args [][]byte) command.Flag {
	if row.Group != command.Scripting || !strings.HasPrefix(row.Name, "eval") {
		return row.Flags
	}
	var declared scriptFlags
	if !bySHA(row) {
		declared, _ = parseShebang(args[1])
	} else if s := e.find(args[1]); s != nil {
		declared = s.flags
	}
	return declared.applyTo(row.Flags)
}

func bySHA(row *command.Command) bool { return strings.HasPrefix(row.Name, "evalsha") }

func (e *Engine) find(sha []byte) *script {
	if s := e.bySHA[string(sha)]; s != nil || len(sha) != 40 {
		return s
	}
	return e.bySHA[string(bytes.ToLower(sha))]
}

// load compiles a script unless it is known. One that is not kept may be forgotten.
func (e *Engine) load(body []byte, keep bool) (*script, command.Error) {
	s := e.byBody[string(body)]
	if s == nil {
		var err command.Error
		if s, err = newScript(body); err != "" {
			return nil, err
		}
		e.remember(s, keep)
	} else if keep {
		e.pin(s)
	}
	return s, ""
}

func (e *Engine) remember(s *script, keep bool) {
	if e.bySHA == nil {
		e.bySHA, e.byBody = map[string]*script{}, map[string]*script{}
	}
	e.bySHA[s.sha], e.byBody[s.body] = s, s
	if keep {
		return
	}
	if len(e.evictable) == maxEvalScripts {
		oldest := slices.MinFunc(e.evictable, func(a, b *script) int { return cmp.Compare(a.used, b.used) })
		e.pin(oldest)
		delete(e.bySHA, oldest.sha)
		delete(e.byBody, oldest.body)
	}
	e.evictable = append(e.evictable, s)
}

func (e *Engine) pin(s *script) {
	e.evictable = slices.DeleteFunc(e.evictable, func(other *script) bool { return other == s })
}

func (e *Engine) run(c *command.Call, s *script, keys int) {
	if e.machine == nil {
		e.machine = newMachine()
	}
	e.uses++
	s.used = e.uses
	e.machine.eval(c, s, keys)
}
