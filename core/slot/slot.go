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
	t := &crcTables
	// Four bytes at a time, since their look-ups do not wait for each other.
	for ; len(data) >= 4; data = data[4:] {
		crc = t[3][byte(crc>>8)^data[0]] ^ t[2][byte(crc)^data[1]] ^ t[1][data[2]] ^ t[0][data[3]]
	}
	for i := range len(data) {
		crc = crc<<8 ^ t[0][byte(crc>>8)^data[i]]
	}
	return crc
}

// crcTables[n][b] is the checksum of the byte b followed by n zeros.
var crcTables = func() (tables [4][256]uint16) {
	const polynomial = 0x1021
	for b := range 256 {
		crc := uint16(b) << 8
		for n := range tables {
			for range 8 {
				crc = crc<<1 ^ crc>>15*polynomial
			}
			tables[n][b] = crc
		}
	}
	return tables
}()
