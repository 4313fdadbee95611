// Package paste reads text as people copy it from tutorials, chats and their own servers, and says
// what it had to repair or assume. Typed and replayed input never passes through it.
package paste

import (
	"fmt"
	"slices"
	"strings"
)

// Kind names a sort of repair, assumption or advice. The UI has a sentence for each.
type Kind string

// What Read reports. The sentences below say what Was and Now hold.
const (
	TooBig        Kind = "too-big"
	NotText       Kind = "not-text"
	Output        Kind = "output"
	Skipped       Kind = "skipped"
	Config        Kind = "config"
	NodesListing  Kind = "nodes-listing"
	RootPrompt    Kind = "root-prompt"
	Remark        Kind = "remark"
	Continuation  Kind = "continuation"
	Dash          Kind = "dash"
	CurlyQuotes   Kind = "curly-quotes"
	OddSpace      Kind = "odd-space"
	Invisible     Kind = "invisible"
	Entity        Kind = "entity"
	Rewritten     Kind = "rewritten"
	Placeholder   Kind = "placeholder"
	UnsetVariable Kind = "unset-variable"
	Unfinished    Kind = "unfinished"
	Opened        Kind = "opened"
	Closed        Kind = "closed"
	OtherNode     Kind = "other-node"
	Background    Kind = "background"
	Answered      Kind = "answered"
	Stopped       Kind = "stopped"
)

// Kinds lists what Read can report.
var Kinds = []Kind{
	TooBig, NotText, Output, Skipped, Config, NodesListing, RootPrompt, Remark, Continuation, Dash, CurlyQuotes, OddSpace,
	Invisible, Entity, Rewritten, Placeholder, UnsetVariable, Unfinished, Opened, Closed, OtherNode, Background, Answered, Stopped,
}

// What ReadListing reports.
const (
	Rejoined        Kind = "rejoined"
	SeveralViews    Kind = "several-views"
	InventedID      Kind = "invented-id"
	InventedAddress Kind = "invented-address"
	NoAddress       Kind = "no-address"
	TLSOnly         Kind = "tls-only"
	Handshake       Kind = "handshake"
	UnknownMaster   Kind = "unknown-master"
	OneSided        Kind = "one-sided"
	Unowned         Kind = "unowned"
	CutShort        Kind = "cut-short"
)

var sentences = map[Kind]string{
	TooBig:        "nothing was run: the paste is bigger than the limit of {now}",
	NotText:       "nothing was run: this is not UTF-8 text; save it as UTF-8",
	Output:        "left out the output shown, from: {was}",
	Skipped:       "left out what does not look like a command: {was}",
	Config:        "left out lines of a redis.conf; write them to a file with: {now}",
	NodesListing:  "left out a listing of nodes; build that cluster with: {now}",
	RootPrompt:    "read # as a root prompt, not as a comment",
	Remark:        "dropped the remark: {was}",
	Continuation:  "joined the parts of a command whose backslash was missing or not at the end of its line",
	Dash:          "read {was} as {now}",
	CurlyQuotes:   "read {was} as {now}",
	OddSpace:      "read the character {was} as a plain space",
	Invisible:     "dropped the invisible character {was}",
	Entity:        "read {was} as {now}",
	Rewritten:     "ran {was} as: {now}",
	Placeholder:   "not run; put a real value in place of {was} in: {now}",
	UnsetVariable: "{was} is not set by this paste; unless you have set it, it is empty",
	Unfinished:    "this command has no end: {was}",
	Opened:        "started redis-cli for a Redis command: {now}",
	Closed:        "left redis-cli to run: {was}",
	OtherNode:     "no node runs at {was}, so the commands go to {now}",
	Background:    "added & to keep the terminal free for the lines that follow",
	Answered:      "added {now} to answer the command's question",
	Stopped:       "stopped after a command that asks questions or runs until Ctrl-C; when it is over, paste again from: {was}",

	Rejoined:        "joined a line that had been wrapped",
	SeveralViews:    "the text holds {was} listings; loaded this one, the view of {now}, as none has a higher epoch",
	InventedID:      "the ID {was} is not whole; using {now}",
	InventedAddress: "{was} is not a whole address; using {now}",
	NoAddress:       "node {was} has no address of its own, so it cannot run",
	TLSOnly:         "nodes that serve only TLS run without it, on their TLS port {now}",
	Handshake:       "left out {was}: it is a handshake, not a member",
	UnknownMaster:   "the master of the replica {was} is not known",
	OneSided:        "only {was} shows its open slots; the listing does not say what their other ends think",
	Unowned:         "these slots have no owner: {was}",
	CutShort:        "the listing looks cut short",
}

// Note is one repair or assumption.
type Note struct {
	Kind Kind
	// Line counts from 1. It is 0 in a note about the whole text.
	Line     int
	Was, Now string
}

// String says it in English.
func (n Note) String() string {
	text := strings.NewReplacer("{was}", n.Was, "{now}", n.Now).Replace(sentences[n.Kind])
	if n.Line == 0 {
		return text
	}
	return fmt.Sprintf("line %d: %s", n.Line, text)
}

// MaxNotes bounds the notes on one text.
const MaxNotes = 200

type notes []Note

// add records a note, unless its line has the same one already.
func (all *notes) add(kind Kind, line int, was, now string) {
	if n := (Note{kind, line, excerpt(was), excerpt(now)}); len(*all) < MaxNotes && !slices.Contains(*all, n) {
		*all = append(*all, n)
	}
}

// once records a note, unless there is one of its kind.
func (all *notes) once(kind Kind, line int, was, now string) {
	if !slices.ContainsFunc(*all, func(n Note) bool { return n.Kind == kind }) {
		all.add(kind, line, was, now)
	}
}

func excerpt(s string) string {
	const longest = 200
	if len(s) <= longest {
		return s
	}
	return strings.ToValidUTF8(s[:longest], "") + "…"
}
