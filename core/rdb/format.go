// Package rdb reads and writes Redis's snapshot format: whole files, and the single values of DUMP.
//
// It writes version 9 with plain encodings, which every Redis and Valkey since 5.0 loads. It reads
// every encoding that Redis 7.0 to 8.8 and Valkey 9.1 write for the five types that slotlab has.
package rdb

import (
	"errors"
	"fmt"
	"hash/crc64"
	"sync"
)

const (
	writtenVersion = 9
	newestVersion  = 14
	// Valkey 9 left Redis's numbering.
	valkeyVersion = 80
)

// The bytes that start a key's record.
const (
	typeString       = 0
	typeList         = 1
	typeSet          = 2
	typeHash         = 4
	typeZSet         = 5
	typeIntset       = 11
	typeHashListpack = 16
	typeZSetListpack = 17
	typeQuicklist    = 18
	typeSetListpack  = 20
)

// The bytes that start any other record of a file.
const (
	opSlotInfo      = 0xF4
	opFunction      = 0xF5
	opModuleAux     = 0xF7
	opIdle          = 0xF8
	opFrequency     = 0xF9
	opAux           = 0xFA
	opResize        = 0xFB
	opExpireMillis  = 0xFC
	opExpireSeconds = 0xFD
	opSelect        = 0xFE
	opEOF           = 0xFF
)

// ErrPayload says that a DUMP payload has an unknown version or a wrong checksum.
var ErrPayload = errors.New("DUMP payload version or checksum are wrong")

// Unsupported is sound data that slotlab has no place for. It names what that is, such as "streams".
type Unsupported string

func (u Unsupported) Error() string { return "slotlab lacks " + string(u) }

func unknownType(kind byte) error {
	switch kind {
	case 3, 9, 10, 12, 13, 14:
		return Unsupported("the encodings of Redis 6 and older")
	case 6, 7, opModuleAux:
		return Unsupported("modules")
	case 15, 19, 21, 26, 27:
		return Unsupported("streams")
	case 22, 23, 24, 25:
		return Unsupported("hash-field expiry")
	case 28:
		return Unsupported("arrays")
	case opFunction:
		return Unsupported("functions")
	}
	return fmt.Errorf("unknown type %d", kind)
}

func knownVersion(v int) bool { return v <= newestVersion || v == valkeyVersion }

var crcTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(0x95AC9329AC4BC9B5) })

// checksum extends Redis's CRC-64, which lacks the standard library's two inversions.
func checksum(crc uint64, data []byte) uint64 { return ^crc64.Update(^crc, crcTable(), data) }
