package resp

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
)

// Kind is a reply's type, named by its first byte.
type Kind byte

// The types of RESP2, then those that RESP3 adds.
const (
	Status Kind = '+'
	Error  Kind = '-'
	Int    Kind = ':'
	Bulk   Kind = '$'
	Array  Kind = '*'

	Null      Kind = '_'
	Bool      Kind = '#'
	Double    Kind = ','
	BigNumber Kind = '('
	Verbatim  Kind = '='
	Map       Kind = '%'
	Set       Kind = '~'
	Push      Kind = '>'

	blobError Kind = '!'
	attribute Kind = '|'
)

// Value is a decoded reply. Both of RESP2's nulls have the kind Null.
type Value struct {
	Kind Kind
	// Text holds a string, an error, or the digits of a Double or BigNumber.
	Text string
	// Int holds an integer, or 1 or 0 for a Bool.
	Int int64
	// Elems holds an aggregate's elements. A map's keys and values alternate.
	Elems []Value
}

// maxDepth is far above any real reply, and far below what the browser's stack can take.
const maxDepth = 1000

// Read decodes the next reply. Memory grows with the bytes that arrive, never with a claimed length.
func Read(r *bufio.Reader) (Value, error) { return read(r, 0) }

func read(r *bufio.Reader, depth int) (Value, error) {
	line, err := r.ReadSlice('\n') // which copies nothing
	if err == bufio.ErrBufferFull {
		var rest []byte
		line = bytes.Clone(line)
		rest, err = r.ReadBytes('\n')
		line = append(line, rest...)
	}
	if err != nil {
		return Value{}, err
	}
	kind, text := Kind(line[0]), bytes.TrimSuffix(line[1:], []byte("\r\n"))
	switch kind {
	case Status, Error, Double, BigNumber:
		return Value{Kind: kind, Text: string(text)}, nil
	case Null:
		return Value{Kind: Null}, nil
	case Bool:
		return Value{Kind: Bool, Int: int64(bytes.Count(text, []byte("t")))}, nil
	case Int, Bulk, Verbatim, blobError, Array, Map, Set, Push, attribute:
	default:
		return Value{}, ProtocolError("got " + Quote(line[:1]) + " as reply type byte")
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	switch {
	case err != nil || kind != Int && (n < -1 || n > 1<<40):
		return Value{}, ProtocolError("bad number " + Quote(text))
	case kind == Int:
		return Value{Kind: Int, Int: n}, nil
	case n == -1:
		return Value{Kind: Null}, nil
	case kind == Bulk || kind == Verbatim || kind == blobError:
		return readString(r, kind, n)
	}
	return readAggregate(r, kind, n, depth)
}

func readString(r *bufio.Reader, kind Kind, n int64) (Value, error) {
	var text strings.Builder
	for left := n; left > 0; {
		chunk, err := r.Peek(int(min(left, int64(r.Size()))))
		if err != nil {
			return Value{}, err
		}
		text.Write(chunk)
		_, _ = r.Discard(len(chunk)) // it has just been peeked
		left -= int64(len(chunk))
	}
	if _, err := r.Discard(2); err != nil {
		return Value{}, io.ErrUnexpectedEOF
	}
	v := Value{Kind: kind, Text: text.String()}
	if kind == blobError {
		v.Kind = Error
	} else if kind == Verbatim && n >= 4 {
		v.Text = v.Text[4:]
	}
	return v, nil
}

func readAggregate(r *bufio.Reader, kind Kind, n int64, depth int) (Value, error) {
	if depth >= maxDepth {
		return Value{}, ProtocolError("reply is nested too deeply")
	}
	if kind == Map || kind == attribute {
		n *= 2
	}
	v := Value{Kind: kind, Elems: make([]Value, 0, min(n, 64))}
	for range n {
		elem, err := read(r, depth+1)
		if err != nil {
			return Value{}, err
		}
		v.Elems = append(v.Elems, elem)
	}
	if kind == attribute {
		return read(r, depth+1)
	}
	return v, nil
}
