package repl

// backlog is the end of the stream. It grows only as it fills, and is then a ring.
type backlog struct {
	bytes []byte
	// oldest is the index of the first byte.
	oldest int
}

func (b *backlog) len() int { return len(b.bytes) }

// add appends data, and forgets all but the last size bytes.
func (b *backlog) add(data []byte, size int) {
	if len(b.bytes) > size || len(b.bytes) < size && b.oldest > 0 { // repl-backlog-size has changed
		b.bytes, b.oldest = b.last(min(size, len(b.bytes))), 0
	}
	data = data[max(0, len(data)-size):]
	room := min(len(data), size-len(b.bytes))
	b.bytes, data = append(b.bytes, data[:room]...), data[room:]
	for len(data) > 0 {
		n := copy(b.bytes[b.oldest:], data)
		if data, b.oldest = data[n:], b.oldest+n; b.oldest == size {
			b.oldest = 0
		}
	}
}

// last returns a copy of the last n bytes.
func (b *backlog) last(n int) []byte {
	older, newer := b.bytes[b.oldest:], b.bytes[:b.oldest]
	out := append(make([]byte, 0, n), older[len(older)-max(0, n-len(newer)):]...)
	return append(out, newer[max(0, len(newer)-n):]...)
}
