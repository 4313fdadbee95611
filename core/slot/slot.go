// Package slot maps keys to the 16,384 hash slots, and holds sets and ranges of them.
package slot

// Count is the number of hash slots in every cluster.
const Count = 16384

// Slot is a hash slot, below Count.
type Slot uint16

// Key is a key as it arrives from the wire or as it is stored.
type Key interface{ ~string | ~[]byte }

// Of returns the slot that key belongs to.
func Of[K Key](key K) Slot {
	start, end := Hashed(key)
	return Slot(CRC16(key[start:end]) % Count)
}

// Hashed returns the bounds of the part of key that decides its slot: what stands between the first
// { and the first } after it, or the whole key if that is missing or empty.
func Hashed[K Key](key K) (start, end int) {
	for start < len(key) && key[start] != '{' {
		start++
	}
	start++
	for end = start; end < len(key); end++ {
		if key[end] == '}' {
			if end > start {
				return start, end
			}
			break
		}
	}
	return 0, len(key)
}

// CRC16 is the XMODEM checksum, which Redis Cluster hashes keys with.
func CRC16[K Key](data K) uint16 {
	var crc uint16
	for i := range len(data) {
		crc = crc<<8 ^ crcTable[byte(crc>>8)^data[i]]
	}
	return crc
}

var crcTable = func() (table [256]uint16) {
	const polynomial = 0x1021
	for i := range table {
		crc := uint16(i) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*polynomial
		}
		table[i] = crc
	}
	return table
}()
