package command

import (
	"bytes"
	"fmt"
	"strings"
)

// Error is the text of an error reply, starting with its code. The empty one means success.
type Error string

// The errors that many commands give.
const (
	ErrSyntax      Error = "ERR syntax error"
	ErrWrongType   Error = "WRONGTYPE Operation against a key holding the wrong kind of value"
	ErrNotInteger  Error = "ERR value is not an integer or out of range"
	ErrNotPositive Error = "ERR value is out of range, must be positive"
	ErrNotFloat    Error = "ERR value is not a valid float"
	ErrNoSuchKey   Error = "ERR no such key"
	ErrDBIndex     Error = "ERR DB index is out of range"
	ErrOOM         Error = "OOM command not allowed when used memory > 'maxmemory'."
	ErrOverwork    Error = "ERR this request is more work than slotlab does at once: split it into smaller ones"
	ErrReadOnly    Error = "READONLY You can't write against a read only replica."
)

const lacksPrefix = "ERR slotlab lacks "

// Errorf formats an error. Like Redis it drops line ends from the end.
func Errorf(format string, args ...any) Error {
	return Error(strings.TrimRight(fmt.Sprintf(format, args...), "\r\n"))
}

// WrongArity is the error for the wrong number of words.
func WrongArity(name string) Error {
	return Errorf("ERR wrong number of arguments for '%s' command", name)
}

// Lacks is the error for something that Redis has and slotlab does not.
func Lacks(what string) Error { return Error(lacksPrefix + what) }

// IsLack reports whether e comes from Lacks. A replica must stop at such a command, not skip it.
func (e Error) IsLack() bool { return strings.HasPrefix(string(e), lacksPrefix) }

// Excerpt returns as much of a word as Redis quotes in an error: up to a zero byte, or the limit.
func Excerpt(word []byte, limit int) string {
	word, _, _ = bytes.Cut(word[:min(len(word), limit)], []byte{0})
	return string(word)
}
