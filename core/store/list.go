package store

// List is a sequence of strings in a ring, cheap to change at both ends. The zero value is empty.
type List struct {
	meter
	ring      []string // its length is a power of two
	head, len int
}

// End is one end of a list.
type End bool

// The two ends.
const (
	Left  End = false
	Right End = true
)

const itemOverhead = 24

// Type returns TypeList.
func (*List) Type() Type { return TypeList }

// Len returns the number of items.
func (l *List) Len() int { return l.len }

// Encoding returns "listpack" or "quicklist".
func (l *List) Encoding() string {
	if l.bytes-l.len*(itemOverhead-2) <= maxPackedList {
		return "listpack"
	}
	return "quicklist"
}

// Clone returns a copy.
func (l *List) Clone() Collection {
	c := &List{meter{bytes: l.bytes}, l.ring, l.head, l.len}
	c.resize(len(l.ring))
	return c
}

// At returns item i, counted from the left.
func (l *List) At(i int) string { return *l.item(i) }

// Set replaces item i.
func (l *List) Set(i int, item string) {
	l.charge(len(item) - len(l.At(i)))
	*l.item(i) = item
}

// Push adds an item at one end.
func (l *List) Push(end End, item string) {
	if l.len == len(l.ring) {
		l.resize(max(2, 2*l.len))
	}
	if l.len++; end == Left {
		l.head--
	}
	*l.outermost(end) = item
	l.charge(itemOverhead + len(item))
}

// Pop takes the item at one end of a list that is not empty.
func (l *List) Pop(end End) (item string) {
	place := l.outermost(end)
	item, *place = *place, ""
	if l.len--; end == Left {
		l.head++
	}
	l.charge(-itemOverhead - len(item))
	if len(l.ring) > 4*l.len+16 {
		l.resize(len(l.ring) / 2)
	}
	return item
}

// Insert puts an item before item i, moving the shorter side.
func (l *List) Insert(i int, item string) {
	at, step := l.len, -1
	if i < l.len/2 {
		at, step = 0, 1
	}
	for l.Push(step < 0, item); at != i; at += step {
		l.swap(at, at+step)
	}
}

// Remove deletes up to limit items equal to item, starting from one end, and returns their number.
// Its cost is the distance from that end to the last one deleted.
func (l *List) Remove(from End, item []byte, limit int) int {
	position := func(i int) int {
		if from == Right {
			return l.len - 1 - i
		}
		return i
	}
	found, reach := 0, 0
	for i := 0; i < l.len && found < limit; i++ {
		if l.At(position(i)) == string(item) {
			found, reach = found+1, i+1
		}
	}
	for i, kept := reach-1, reach-1; i >= 0; i-- {
		if l.At(position(i)) != string(item) {
			l.swap(position(i), position(kept))
			kept--
		}
	}
	for range found {
		l.Pop(from)
	}
	return found
}

func (l *List) item(i int) *string { return &l.ring[(l.head+i)&(len(l.ring)-1)] }

func (l *List) swap(i, j int) { *l.item(i), *l.item(j) = *l.item(j), *l.item(i) }

func (l *List) outermost(end End) *string {
	if end == Left {
		return l.item(0)
	}
	return l.item(l.len - 1)
}

func (l *List) resize(size int) {
	ring := make([]string, size)
	for i := range l.len {
		ring[i] = l.At(i)
	}
	l.ring, l.head = ring, 0
}
