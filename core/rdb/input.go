package rdb

import (
	"encoding/binary"
	"errors"
	"strconv"

	"github.com/slotlab/slotlab/core/resp"
)

// maxString bounds one string, at twice the default of proto-max-bulk-len.
const maxString = 2 * resp.MaxBulk

var (
	errShort     = errors.New("the data ends too early")
	errLength    = errors.New("impossible length")
	errPacked    = errors.New("damaged listpack or intset")
	errLZF       = errors.New("damaged compressed string")
	errDuplicate = errors.New("duplicate member")
	errScore     = errors.New("a score is not a number")
	errEmpty     = errors.New("empty collection")
)

// input is bytes being read. After the first error every read gives nothing.
type input struct {
	rest []byte
	err  error
	// missing is how many more bytes the read that ran short wanted.
	missing int
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.rest, in.err = nil, err
	}
}

func (in *input) require(ok bool, err error) {
	if !ok {
		in.fail(err)
	}
}

func (in *input) take(n uint64) []byte {
	in.require(n <= maxString, errLength)
	if in.err == nil && n > uint64(len(in.rest)) {
		in.missing = int(n) - len(in.rest)
		in.fail(errShort)
	}
	if in.err != nil {
		return nil
	}
	taken := in.rest[:n:n]
	in.rest = in.rest[n:]
	return taken
}

func (in *input) byte() byte {
	if b := in.take(1); b != nil {
		return b[0]
	}
	return 0
}

// uint reads a little-endian integer of this many bytes.
func (in *input) uint(size uint64) uint64 {
	var b [8]byte
	copy(b[:], in.take(size))
	return binary.LittleEndian.Uint64(b[:])
}

// digits reads a signed little-endian integer, as text.
func (in *input) digits(size uint64) []byte { return signed(in.uint(size), 8*size) }

func signed(n, bits uint64) []byte {
	return strconv.AppendInt(nil, int64(n<<(64-bits))>>(64-bits), 10)
}

func (in *input) length() uint64 { return in.lengthFrom(in.byte()) }

func (in *input) lengthFrom(first byte) (n uint64) {
	var more uint64
	switch {
	case first < 0x80:
		n, more = uint64(first&0x3f), uint64(first>>6)
	case first <= 0x81:
		more = 4 << (first & 1)
	default:
		in.fail(errLength)
	}
	for _, b := range in.take(more) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (in *input) string() []byte {
	switch first := in.byte(); first {
	case 0xC0, 0xC1, 0xC2:
		return in.digits(1 << (first & 3))
	case 0xC3:
		packed, size := in.length(), in.length()
		in.require(size <= maxString, errLength)
		text, ok := expand(in.take(packed), size)
		in.require(ok, errLZF)
		return text
	default:
		return in.take(in.lengthFrom(first))
	}
}

// expand undoes LZF. The output grows with what the input really holds, not with its claimed size.
func expand(packed []byte, size uint64) ([]byte, bool) {
	in, out := input{rest: packed}, make([]byte, 0, min(size, 4*uint64(len(packed))))
	for len(in.rest) > 0 && uint64(len(out)) < size {
		control := in.byte()
		n := int(control >> 5)
		if n == 0 {
			out = append(out, in.take(uint64(control)+1)...)
			continue
		}
		if n == 7 {
			n += int(in.byte())
		}
		from := len(out) - int(control&0x1f)<<8 - int(in.byte()) - 1
		if from < 0 {
			return nil, false
		}
		for i := range n + 2 {
			out = append(out, out[from+i])
		}
	}
	return out, in.err == nil && len(in.rest) == 0 && uint64(len(out)) == size
}
