package resp

import (
	"bytes"
	"math"
)

// ProtocolError is input that is not RESP. The connection cannot be used after one.
type ProtocolError string

func (e ProtocolError) Error() string { return "Protocol error: " + string(e) }

const (
	// MaxBulk is the default for the longest string, as proto-max-bulk-len is in Redis.
	MaxBulk = 512 << 20
	maxLine = 64 << 10
)

// RequestParser cuts a byte stream into commands. It remembers how far it got in an unfinished one,
// so a large command that arrives in pieces is still read once.
type RequestParser struct {
	// MaxBulk and MaxArgs bound one argument and their number. Zero means the protocol's own limit.
	MaxBulk, MaxArgs int

	wanted, scanned int
	spans           []span
	args            [][]byte
}

type span struct{ start, end int }

// Parse reads the command at the front of buf and returns its length in bytes. A length of zero means
// that it is unfinished: call again with the same bytes and more. An empty line has a length but no
// arguments. The arguments point into buf, and the slice that holds them is reused by the next call.
func (p *RequestParser) Parse(buf []byte) (args [][]byte, n int, err error) {
	if len(buf) == 0 {
		return nil, 0, nil
	}
	if buf[0] != byte(Array) {
		return p.inline(buf)
	}
	if p.scanned == 0 {
		count, next, err := header(buf, 0, "mbulk", "multibulk")
		if next == 0 {
			return nil, 0, err
		}
		if count > limit(p.MaxArgs, math.MaxInt32) {
			return nil, 0, ProtocolError("invalid multibulk length")
		}
		p.wanted, p.scanned, p.spans = int(max(count, 0)), next, p.spans[:0]
	}
	for len(p.spans) < p.wanted {
		if done, err := p.argument(buf); !done {
			return nil, 0, err
		}
	}
	p.args = p.args[:0]
	for _, s := range p.spans {
		p.args = append(p.args, buf[s.start:s.end:s.end])
	}
	n, p.scanned = p.scanned, 0
	return p.args, n, nil
}

func (p *RequestParser) argument(buf []byte) (done bool, err error) {
	if p.scanned == len(buf) {
		return false, nil
	}
	if c := buf[p.scanned]; c != byte(Bulk) {
		return false, ProtocolError("expected '$', got '" + string([]byte{c}) + "'")
	}
	size, start, err := header(buf, p.scanned, "bulk", "bulk")
	if start == 0 {
		return false, err
	}
	if size < 0 || size > limit(p.MaxBulk, MaxBulk) {
		return false, ProtocolError("invalid bulk length")
	}
	end := start + int(size)
	if end+2 > len(buf) {
		return false, nil
	}
	p.spans, p.scanned = append(p.spans, span{start, end}), end+2
	return true, nil
}

func (p *RequestParser) inline(buf []byte) (args [][]byte, n int, err error) {
	end := bytes.IndexByte(buf, '\n')
	if end < 0 {
		if len(buf) > maxLine {
			err = ProtocolError("too big inline request")
		}
		return nil, 0, err
	}
	words, ok := SplitArgs(string(buf[:end]))
	if !ok {
		return nil, 0, ProtocolError("unbalanced quotes in request")
	}
	p.args = p.args[:0]
	for _, word := range words {
		p.args = append(p.args, []byte(word))
	}
	return p.args, end + 1, nil
}

// header reads the number after the type byte at buf[at]. next is zero if it could not.
func header(buf []byte, at int, short, long string) (n int64, next int, err error) {
	end := at + 1
	for ; end < len(buf) && buf[end]-'0' <= 9; end++ {
		n = 10*n + int64(buf[end]-'0')
	}
	if end+1 < len(buf) && buf[end] == '\r' && end-at < 10 && buf[at+1] > '0' {
		return n, end + 2, nil // as nearly all are: short, and above zero
	}
	for end < len(buf) && buf[end] != '\r' {
		end++
	}
	if end+1 >= len(buf) {
		if len(buf)-at > maxLine {
			err = ProtocolError("too big " + short + " count string")
		}
		return 0, 0, err
	}
	n, ok := ParseInt(buf[at+1 : end])
	if !ok {
		return 0, 0, ProtocolError("invalid " + long + " length")
	}
	return n, end + 2, nil
}

func limit(configured, standard int) int64 {
	if configured > 0 {
		return int64(configured)
	}
	return int64(standard)
}
