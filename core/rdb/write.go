package rdb

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
)

// Aux is a named fact about a snapshot, such as repl-id.
type Aux struct{ Name, Value string }

// Writer turns a snapshot into a file, a slice at a time.
type Writer struct {
	snapshot *store.Snapshot
	header   []byte
	crc      uint64
	// key is the next entry to write, and member the next of its members if it has been begun.
	key, member int
}

// NewWriter takes over a snapshot, and closes it at the end of the file.
func NewWriter(snapshot *store.Snapshot, aux ...Aux) *Writer {
	header := fmt.Appendf(nil, "REDIS%04d", writtenVersion)
	for _, a := range aux {
		header = appendString(appendString(append(header, opAux), a.Name), a.Value)
	}
	if snapshot.Len() > 0 {
		header = appendLength(appendLength(append(header, opSelect, 0, opResize), snapshot.Len()), snapshot.Expiring())
	}
	return &Writer{snapshot: snapshot, header: header}
}

// Append appends about budget more bytes of the file, and reports whether they were the last.
func (w *Writer) Append(dst []byte, budget int) (out []byte, done bool) {
	start := len(dst)
	dst, w.header = append(dst, w.header...), nil
	for w.key < w.snapshot.Len() && len(dst)-start < budget {
		dst = w.advance(dst, w.snapshot.At(w.key))
	}
	if w.key < w.snapshot.Len() {
		w.crc = checksum(w.crc, dst[start:])
		return dst, false
	}
	w.Close()
	dst = append(dst, opEOF)
	return binary.LittleEndian.AppendUint64(dst, checksum(w.crc, dst[start:])), true
}

// Close gives up an unfinished file.
func (w *Writer) Close() { w.snapshot.Close() }

// advance appends a string key, or one member of any other.
func (w *Writer) advance(dst []byte, e *store.Entry) []byte {
	v := e.Value()
	if w.member == 0 {
		if e.Expires() != 0 {
			dst = binary.LittleEndian.AppendUint64(append(dst, opExpireMillis), uint64(e.Expires()))
		}
		dst = appendHead(appendString(append(dst, plainTypes[v.Type()]), e.Key()), v)
	}
	if v.Collection != nil {
		dst = appendMember(dst, v.Collection, w.member)
		if w.member++; w.member < v.Len() {
			return dst
		}
	}
	w.key, w.member = w.key+1, 0
	return dst
}

// Dump returns a value as the payload of DUMP and RESTORE.
func Dump(v store.Value) []byte {
	payload := appendHead(append(make([]byte, 0, len(v.Text)+32), plainTypes[v.Type()]), v)
	if v.Collection != nil {
		payload = slices.Grow(payload, 8*v.Len())
		for i := range v.Len() {
			payload = appendMember(payload, v.Collection, i)
		}
	}
	return Seal(payload)
}

// Seal ends a payload with the version and the checksum.
func Seal(body []byte) []byte {
	body = binary.LittleEndian.AppendUint16(body, writtenVersion)
	return binary.LittleEndian.AppendUint64(body, checksum(0, body))
}

var plainTypes = [...]byte{
	store.TypeString: typeString, store.TypeList: typeList, store.TypeSet: typeSet, store.TypeZSet: typeZSet, store.TypeHash: typeHash,
}

// appendHead appends a whole string, or the number of a collection's members.
func appendHead(dst []byte, v store.Value) []byte {
	return append(appendLength(dst, v.Len()), v.Text...)
}

func appendMember(dst []byte, c store.Collection, i int) []byte {
	switch c := c.(type) {
	case *store.List:
		return appendString(dst, c.At(i))
	case *store.Set:
		return appendString(dst, c.At(i))
	case *store.Hash:
		field, value := c.At(i)
		return appendString(appendString(dst, field), value)
	}
	m := c.(*store.ZSet).At(i)
	return binary.LittleEndian.AppendUint64(appendString(dst, m.Name), math.Float64bits(m.Score))
}

func appendString[T resp.Text](dst []byte, s T) []byte {
	return append(appendLength(dst, len(s)), s...)
}

func appendLength(dst []byte, n int) []byte {
	switch {
	case n < 1<<6:
		return append(dst, byte(n))
	case n < 1<<14:
		return append(dst, 0x40|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(dst, 0x80), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(dst, 0x81), uint64(n))
}
