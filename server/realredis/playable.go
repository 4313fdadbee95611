//go:build unix

package realredis

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
)

// virtualOnly are the verbs that need the virtual network, or events that real servers do not give.
var virtualOnly = []string{"partition", "cut", "slow", "heal", "lose", "import", "app", "writes"}

var (
	virtualVerb = regexp.MustCompile(`\blab\s+(` + strings.Join(virtualOnly, "|") + `)\b`)
	// outsidePath finds a setting that would have a server touch files outside the temporary folder.
	outsidePath = regexp.MustCompile(`(?i)\b(?:(?:dir|logfile|pidfile|unixsocket|aclfile|include|cluster-config-file)["']?[\s=]+["']?(?:/|~|\S*\.\.)|loadmodule\s)\S*`)
)

// ErrVirtualOnly marks a scenario that only the virtual world can play.
var ErrVirtualOnly = errors.New("cannot be played on real servers")

// Playable rehearses scripts, one after the other, in the virtual world. So it learns before anything
// starts whether they stay on loopback, in their folder, and off the ports of other programs.
func Playable(seed uint64, scripts ...*scenario.Script) error {
	for _, script := range scripts {
		if err := checkLines(script); err != nil {
			return err
		}
	}
	return checkAddresses(addressesUsed(seed, scripts))
}

func checkLines(script *scenario.Script) error {
	for i, in := range script.Inputs {
		if found := virtualVerb.FindString(in.Line); found != "" {
			return fmt.Errorf("line %d %w: `%s` needs the virtual world", script.Steps[i].Line, ErrVirtualOnly, found)
		}
		if found := outsidePath.FindString(in.Line); found != "" {
			return fmt.Errorf("line %d %w: `%s` leads outside the temporary folder", script.Steps[i].Line, ErrVirtualOnly, found)
		}
	}
	return nil
}

func checkAddresses(uses []addressUse) error {
	for _, use := range uses {
		addr, err := verb.ParseAddr(use.addr)
		if err != nil || addr.Addr().String() != "127.0.0.1" {
			return fmt.Errorf("line %d %w: it uses %s, and only 127.0.0.1 is allowed", use.line, ErrVirtualOnly, use.addr)
		}
		l, err := net.Listen("tcp", addr.String())
		if err != nil {
			return fmt.Errorf("line %d uses %s, which is not free on this machine", use.line, addr)
		}
		_ = l.Close()
	}
	return nil
}

type addressUse struct {
	addr string
	line int
}

func addressesUsed(seed uint64, scripts []*scenario.Script) (uses []addressUse) {
	w := lab.New(seed)
	defer w.Close()
	var steps []scenario.Step
	line := 0
	note := func(addr string) {
		if !slices.ContainsFunc(uses, func(u addressUse) bool { return u.addr == addr }) {
			uses = append(uses, addressUse{addr, line})
		}
	}
	w.WatchDials(note)
	w.Tracer().Sink = func(e *trace.Event) {
		switch e.Kind {
		case trace.Input, trace.Interrupt:
			line = steps[len(w.Inputs())-1].Line
		case trace.Started:
			note(e.Subject)
		case trace.Formed:
			for _, name := range e.Names {
				note(name)
			}
		}
	}
	for _, script := range scripts {
		steps = append(steps, script.Steps...)
		if _, err := w.Play(script); err != nil {
			break // it will get stuck there for real too
		}
	}
	return uses
}
