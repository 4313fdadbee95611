package shell

import (
	"fmt"
	"maps"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/vfs"
)

// state is what a shell remembers from one command to the next. A subshell gets a copy.
type state struct {
	dir       string
	vars      map[string]variable
	varBytes  int
	lease     *lease
	functions map[string]*syntax.Stmt
	// script is $0, and params are $1 and up.
	script string
	params []string
	status int
	jobs   []job
	// exitOnError, noUnset and pipeFail are set -e, -u and -o pipefail.
	exitOnError, noUnset, pipeFail bool
}

func newState() *state {
	s := &state{dir: vfs.Home, vars: map[string]variable{}, functions: map[string]*syntax.Stmt{}, script: shellName, lease: new(lease)}
	for _, v := range [][2]string{{"HOME", vfs.Home}, {"USER", "lab"}, {"PATH", "/usr/bin"}} {
		_ = s.set(v[0], measured(expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: v[1]})) // an empty shell has room
	}
	return s
}

func (s *state) clone() *state {
	c := *s
	c.vars, c.functions, c.jobs = maps.Clone(s.vars), maps.Clone(s.functions), nil
	s.lease, c.lease = new(lease), new(lease)
	return &c
}

// inherited returns the state that a script starts with: the directory and the exported variables.
func (s *state) inherited() *state {
	c := newState()
	c.dir = s.dir
	for _, name := range s.names() {
		if v := s.vars[name]; v.Exported {
			_ = c.set(name, v) // they fitted in the parent
		}
	}
	return c
}

func (s *state) names() []string { return slices.Sorted(maps.Keys(s.vars)) }

var (
	errTooManyVariables = fmt.Errorf("more than %d variables and functions", MaxVariables)
	errVariablesTooBig  = fmt.Errorf("variables would take more than %d MB", MaxVariableBytes>>20)
)

func (s *state) set(name string, v variable) error {
	old, exists := s.vars[name]
	size := s.varBytes + variableBytes(name, v) - variableBytes(name, old)
	switch {
	case !v.Declared():
		delete(s.vars, name)
	case !exists && s.full():
		return errTooManyVariables
	case size > MaxVariableBytes:
		return errVariablesTooBig
	default:
		s.vars[name] = v
	}
	s.varBytes = size
	return nil
}

func (s *state) full() bool { return len(s.vars)+len(s.functions) >= MaxVariables }

// assign gives a variable a new value and keeps it exported if it was.
func (s *state) assign(name string, v variable) error {
	v.Exported = s.vars[name].Exported
	return s.set(name, v)
}

func (s *state) getenv(name string) string {
	if v := s.vars[name]; v.Exported {
		return v.String()
	}
	return ""
}

func variableBytes(name string, v variable) int {
	if !v.Declared() {
		return 0
	}
	return len(name) + v.bytes
}
