// Package slowlog keeps the latest commands that held a node up.
package slowlog

import (
	"fmt"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/resp"
)

// How much of a command is kept, as in Redis.
const (
	maxArgs    = 32
	maxArgSize = 128
)

// Entry is one slow command. Addr and Name are its client's.
type Entry struct {
	At         clock.Time
	Took       time.Duration
	Addr, Name string

	id   int64
	args []string
}

// Log is the entries, oldest first. The zero Log is empty.
type Log struct {
	entries []Entry
	nextID  int64
}

// Add logs a command, and keeps the latest limit entries.
func (l *Log) Add(e Entry, args [][]byte, limit int) {
	e.id, e.args = l.nextID, Abridge(args)
	l.nextID++
	l.entries = append(l.entries, e)
	l.entries = l.entries[max(0, len(l.entries)-limit):]
}

// Abridge cuts a command to a size that can be shown, saying what it left out.
func Abridge(args [][]byte) []string {
	words := make([]string, min(len(args), maxArgs))
	joined := make([]byte, 0, 2*maxArgSize)
	for _, arg := range args[:len(words)] {
		joined = append(joined, arg[:min(len(arg), maxArgSize)]...)
	}
	rest := string(joined) // one allocation for all: every traced request comes here
	for i := range words {
		size := min(len(args[i]), maxArgSize)
		if words[i], rest = rest[:size], rest[size:]; len(args[i]) > maxArgSize {
			words[i] += fmt.Sprintf("... (%d more bytes)", len(args[i])-maxArgSize)
		}
	}
	if len(args) > maxArgs {
		words[maxArgs-1] = fmt.Sprintf("... (%d more arguments)", len(args)-maxArgs+1)
	}
	return words
}

// Len returns the number of entries.
func (l *Log) Len() int { return len(l.entries) }

// Reset drops every entry.
func (l *Log) Reset() { l.entries = nil }

// Write replies to SLOWLOG GET with up to count entries, newest first.
func (l *Log) Write(w *resp.Writer, count int) {
	count = min(count, len(l.entries))
	w.Array(count)
	for i := range count {
		e := l.entries[len(l.entries)-1-i]
		w.Array(6)
		w.Int(e.id)
		w.Int(e.At.Unix())
		w.Int(e.Took.Microseconds())
		w.Strings(e.args)
		w.String(e.Addr)
		w.String(e.Name)
	}
}
