package shell

import (
	"errors"

	"mvdan.cc/sh/v3/syntax"
)

var errPatternTooSlow = errors.New("the text is too long for a pattern of this length; use sed")

// matching bounds the work of ${name%pattern} and its kin, which the library does at one go.
type matching struct {
	// text and pattern are the longest that there may be of each.
	text, pattern int
	// drawn says that a pattern comes from a variable or a command.
	drawn bool
}

func matchingIn(node syntax.Node) (m matching) {
	syntax.Walk(node, func(n syntax.Node) bool {
		if p, ok := n.(*syntax.ParamExp); ok && p.Repl != nil {
			m.add(p.Repl.Orig)
		} else if ok && p.Exp != nil && p.Exp.Op >= syntax.RemSmallSuffix {
			m.add(p.Exp.Word)
		}
		_, separate := n.(*syntax.CmdSubst)
		return !separate
	})
	return m
}

func (m *matching) add(pattern *syntax.Word) {
	if pattern != nil {
		m.pattern = max(m.pattern, int(pattern.End().Offset()-pattern.Pos().Offset()))
		m.drawn = m.drawn || pattern.Lit() == ""
	}
}

// draw takes note of a value that the expansion has read.
func (m *matching) draw(bytes int) {
	if m.drawn {
		m.pattern = max(m.pattern, min(m.text, bytes))
	}
	if m.text = max(m.text, bytes); m.text*m.pattern > MaxPatternWork {
		panic(errPatternTooSlow)
	}
}
