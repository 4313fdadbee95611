package rdb

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/slotlab/slotlab/core/store"
)

// Restore decodes a DUMP payload. A string's bytes may lie in the payload.
func Restore(payload []byte) (store.Value, error) {
	body, err := Unseal(payload)
	if err != nil {
		return store.Value{}, err
	}
	in := &input{rest: body}
	v := in.beginValue(in.byte())
	for v.parts > 0 && in.err == nil {
		in.part(&v)
	}
	in.require(v.Collection == nil || v.Len() > 0, errEmpty)
	return v.Value, in.err
}

// Unseal checks a payload's version and checksum, and returns what comes before them. A checksum of
// zero is not checked: Redis 8.8 sends such payloads to replicas while it imports slots.
func Unseal(payload []byte) ([]byte, error) {
	end := len(payload) - 10
	if end < 0 || !knownVersion(int(binary.LittleEndian.Uint16(payload[end:]))) {
		return nil, ErrPayload
	}
	if crc := binary.LittleEndian.Uint64(payload[end+2:]); crc != 0 && crc != checksum(0, payload[:end+2]) {
		return nil, ErrPayload
	}
	return payload[:end], nil
}

// partial is a value of which some parts (members, or packs of them) are still to be read.
type partial struct {
	store.Value
	kind  byte
	parts uint64
}

func (in *input) beginValue(kind byte) partial {
	v := partial{kind: kind, parts: 1}
	switch kind {
	case typeString:
		return partial{Value: store.Value{Text: in.string()}}
	case typeList, typeQuicklist:
		v.Collection = new(store.List)
	case typeSet, typeIntset, typeSetListpack:
		v.Collection = new(store.Set)
	case typeHash, typeHashListpack:
		v.Collection = new(store.Hash)
	case typeZSet, typeZSetListpack:
		v.Collection = new(store.ZSet)
	default:
		in.fail(unknownType(kind))
	}
	if kind <= typeZSet || kind == typeQuicklist {
		v.parts = in.length()
	}
	return v
}

// part reads one part. If the input runs short the value is left as it was, so the read can be repeated.
func (in *input) part(v *partial) {
	switch v.kind {
	case typeList, typeSet:
		in.add(v.Collection, in.string())
	case typeHash:
		in.add(v.Collection, in.string(), in.string())
	case typeZSet:
		in.addScored(v.Collection.(*store.ZSet), in.string(), math.Float64frombits(in.uint(8)))
	case typeIntset:
		in.add(v.Collection, in.intset()...)
	case typeQuicklist:
		in.add(v.Collection, in.quicklistNode()...)
	default:
		in.add(v.Collection, in.listpack()...)
	}
	if in.err == nil {
		v.parts--
	}
}

func (in *input) quicklistNode() [][]byte {
	const plain, packed = 1, 2
	container := in.length()
	if container == plain {
		return [][]byte{in.string()}
	}
	in.require(container == packed, errPacked)
	return in.listpack()
}

// add puts items into a collection. Those of a hash or a sorted set come in pairs.
func (in *input) add(c store.Collection, items ...[]byte) {
	step := 1
	if c.Type() == store.TypeHash || c.Type() == store.TypeZSet {
		step = 2
	}
	in.require(len(items)%step == 0, errPacked)
	for ; len(items) > 0 && in.err == nil; items = items[step:] {
		switch c := c.(type) {
		case *store.List:
			c.Push(store.Right, string(items[0]))
		case *store.Set:
			in.require(c.Add(items[0]), errDuplicate)
		case *store.Hash:
			in.require(c.Set(items[0], items[1]), errDuplicate)
		case *store.ZSet:
			score, err := strconv.ParseFloat(string(items[1]), 64)
			in.require(err == nil, errScore)
			in.addScored(c, items[0], score)
		}
	}
}

func (in *input) addScored(z *store.ZSet, name []byte, score float64) {
	if in.require(!math.IsNaN(score), errScore); in.err == nil {
		in.require(z.Set(name, score), errDuplicate)
	}
}
