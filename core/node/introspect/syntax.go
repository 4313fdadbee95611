package introspect

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
)

// argument is a node of the tree that COMMAND DOCS gives for a command's syntax.
type argument struct {
	// kind is "string", "pure-token", "oneof" or "block".
	kind, name, token string
	// repeatsToken tells GET a GET b from WEIGHTS a b.
	optional, multiple, repeatsToken bool
	children                         []argument
}

// parseSyntax reads a row's Syntax: values in lower case, tokens in upper case, [optional] and <grouped>
// parts, alternatives with |, and "a b [a b ...]" for what may repeat.
func parseSyntax(syntax string) []argument {
	spaced := strings.NewReplacer("[", " [ ", "]", " ] ", "<", " < ", ">", " > ", "|", " | ").Replace(syntax)
	p := parser{strings.Fields(spaced)}
	return withTokens(p.sequence(true))
}

type parser struct{ words []string }

func (p *parser) at(words ...string) bool {
	return len(p.words) > 0 && slices.Contains(words, p.words[0])
}

func (p *parser) take(word string) bool {
	if !p.at(word) {
		return false
	}
	p.words = p.words[1:]
	return true
}

// sequence reads up to the end of an alternative. Where | is tight, it joins single words, as it does
// outside brackets and after two tokens: AGGREGATE SUM|MIN|MAX.
func (p *parser) sequence(tight bool) (terms []argument) {
	for len(p.words) > 0 && !p.at("]", ">", "|", "...") {
		if p.take("[") || p.take("<") {
			terms = p.group(terms)
			continue
		}
		choices := []argument{p.word()}
		for (tight || len(terms) == 1 && terms[0].kind == "pure-token" && choices[0].kind == "pure-token") && p.take("|") && len(p.words) > 0 {
			choices = append(choices, p.word())
		}
		terms = append(terms, joined("oneof", choices))
	}
	return terms
}

func (p *parser) word() argument {
	word := p.words[0]
	p.words = p.words[1:]
	if word == strings.ToUpper(word) {
		return argument{kind: "pure-token", name: strings.ToLower(word), token: word}
	}
	return argument{kind: "string", name: word}
}

// group reads what stands in brackets, and adds it to the terms before it.
func (p *parser) group(before []argument) []argument {
	terms := p.sequence(false)
	choices := []argument{block(terms)}
	for p.take("|") {
		choices = append(choices, block(p.sequence(false)))
	}
	group := joined("oneof", choices)
	repeats := p.take("...")
	group.optional = p.take("]") || !p.take(">")
	if repeats {
		group.multiple, group.repeatsToken = true, group.token != ""
		sameName := func(a, b argument) bool { return a.name == b.name }
		if start := len(before) - len(terms); start >= 0 && slices.EqualFunc(before[start:], terms, sameName) {
			before, group.optional = before[:start], false
		}
	}
	return append(before, group)
}

func block(terms []argument) argument { return joined("block", withTokens(terms)) }

func joined(kind string, children []argument) argument {
	if len(children) == 1 {
		return children[0]
	}
	var names []string
	for _, child := range children {
		names = append(names, child.name)
	}
	return argument{kind: kind, name: strings.Join(names, "-"), children: children}
}

// withTokens attaches each token to the value that it introduces.
func withTokens(terms []argument) (folded []argument) {
	for i := 0; i < len(terms); i++ {
		term := terms[i]
		if i+1 < len(terms) && term.kind == "pure-token" && !term.optional && terms[i+1].token == "" && !terms[i+1].optional {
			i++
			token := term.token
			term = terms[i]
			term.token = token
		}
		folded = append(folded, term)
	}
	return folded
}

func writeArguments(w *resp.Writer, arguments []argument) {
	w.Array(len(arguments))
	for _, a := range arguments {
		writeMap(w, text("name", a.name), text("type", a.kind), text("token", a.token), flagSet(a.flags()),
			field{"arguments", a.children != nil, func(w *resp.Writer) { writeArguments(w, a.children) }})
	}
}

func (a argument) flags() (flags []string) {
	if a.optional {
		flags = append(flags, "optional")
	}
	if a.multiple {
		flags = append(flags, "multiple")
	}
	if a.repeatsToken {
		flags = append(flags, "multiple_token")
	}
	return flags
}
