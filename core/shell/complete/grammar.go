package complete

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

// grammar is a syntax such as "key value [NX|XX] [EX seconds|KEEPTTL]": a choice of sequences.
type grammar []sequence

type sequence []*term

// term is a word, or a group in brackets.
type term struct {
	text              string
	word              string
	literal           bool
	group             grammar
	optional, repeats bool
}

var syntaxToken = lazy.Regexp(`\.\.\.|[\[\]<>()|]|[^\s\[\]<>()|.]+(?:\.[^\s\[\]<>()|.]+)*`)

type syntaxParser struct {
	text      string
	tokens    [][]int
	isLiteral func(string) bool
}

func parseSyntax(text string, isLiteral func(string) bool) grammar {
	p := &syntaxParser{text, syntaxToken().FindAllStringIndex(text, -1), isLiteral}
	var whole sequence
	for len(p.tokens) > 0 {
		whole = append(whole, p.term())
	}
	return grammar{whole}
}

func (p *syntaxParser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.text[p.tokens[0][0]:p.tokens[0][1]]
}

// take moves past a token and returns where it ends.
func (p *syntaxParser) take() int {
	if len(p.tokens) == 0 {
		return len(p.text)
	}
	end := p.tokens[0][1]
	p.tokens = p.tokens[1:]
	return end
}

// term reads one at the top level, where a bar joins just its neighbours: LEFT|RIGHT.
func (p *syntaxParser) term() *term {
	t := p.atom()
	for p.peek() == "|" && len(p.tokens) > 1 {
		p.take()
		other := p.atom()
		t = &term{text: t.text + "|" + other.text, group: grammar{{t}, {other}}}
	}
	return t
}

func (p *syntaxParser) atom() *term {
	first, start := p.peek(), p.tokens[0][0]
	t, end := &term{optional: first == "["}, p.take()
	if strings.Contains("[<(", first) {
		p.fillGroup(t)
		end = p.take()
	} else {
		t.word, t.literal = first, p.isLiteral(first)
	}
	if p.peek() == "..." && p.tokens[0][0] == end {
		t.repeats, end = true, p.take()
	}
	t.text = p.text[start:end]
	return t
}

func (p *syntaxParser) fillGroup(t *term) {
	t.group = grammar{nil}
	for next := p.peek(); !strings.Contains("]>)", next); next = p.peek() {
		switch last := &t.group[len(t.group)-1]; next {
		case "|":
			t.group = append(t.group, nil)
			p.take()
		case "...":
			t.repeats = true
			p.take()
		default:
			*last = append(*last, p.atom())
		}
	}
}

// outlook is what may follow some arguments.
type outlook struct {
	// next holds the words, literal or not, that may come next, and rest the syntax that remains.
	next []string
	rest string
}

func (g grammar) after(args []string) (o outlook) {
	for _, s := range g {
		if rest, ok := s.consume(args); ok {
			o.next = append(o.next, rest.starts()...)
			if o.rest == "" {
				o.rest = rest.String()
			}
		}
	}
	return o
}

// consume returns what remains of s after args. Optional parts may come in any order, as in Redis.
func (s sequence) consume(args []string) (sequence, bool) {
	const patience = 64 // a group that matches nothing must not be opened for ever
	for steps := 0; len(args) > 0; steps++ {
		i, inside := s.pick(args[0])
		if i < 0 || steps > patience {
			return nil, false
		}
		t, others := s[i], slices.Delete(slices.Clone(s), i, i+1)
		if !t.optional {
			others = others[i:]
		}
		if t.repeats {
			others = append(sequence{t.again()}, others...)
		}
		if s = slices.Concat(inside, others); t.group == nil {
			args, steps = args[1:], 0
		}
	}
	return s, true
}

// again is a repeating term once it has been given.
func (t *term) again() *term {
	if t.optional {
		return t
	}
	return &term{text: "[" + t.text + "]", group: grammar{{{text: t.word, word: t.word, literal: t.literal, group: t.group}}}, optional: true, repeats: true}
}

// pick finds the term that takes arg, and for a group the sequence inside. A literal word comes first.
func (s sequence) pick(arg string) (int, sequence) {
	for _, literally := range []bool{true, false} {
		for i, t := range s {
			if inside, ok := t.takes(arg, literally); ok {
				return i, inside
			}
			if !t.optional {
				break
			}
		}
	}
	return -1, nil
}

func (t *term) takes(arg string, literally bool) (sequence, bool) {
	for _, s := range t.group {
		if len(s) > 0 {
			if _, ok := s[0].takes(arg, literally); ok {
				return s, true
			}
		}
	}
	return nil, t.group == nil && t.literal == literally && (!literally || strings.EqualFold(t.word, arg))
}

func (s sequence) starts() (words []string) {
	for _, t := range s {
		if t.group == nil {
			words = append(words, t.word)
		}
		for _, inside := range t.group {
			words = append(words, inside.starts()...)
		}
		if !t.optional {
			break
		}
	}
	return words
}

func (s sequence) String() string {
	texts := make([]string, len(s))
	for i, t := range s {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}
