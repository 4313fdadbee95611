package store

import "iter"

// All yields every entry, expired or not. The store must not change meanwhile.
func (s *Store) All() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for i := 0; i < s.len && yield(s.at(i)); i++ {
		}
	}
}

// Random returns any entry, expired or not, or nil if there is none.
func (s *Store) Random() *Entry {
	if s.len == 0 {
		return nil
	}
	return s.at(s.Env.Rand.IntN(s.len))
}

// Scan visits up to count entries, expired or not, and returns the cursor to go on with. A scan
// starts and ends at zero.
func (s *Store) Scan(cursor uint64, count int, visit func(*Entry)) uint64 {
	from, to := Window(cursor, count, s.len)
	for i := from; i < to; i++ {
		visit(s.at(i))
	}
	return uint64(from)
}

// Window returns the positions, out of n, that one step of a scan covers. The first is the next
// cursor. A scan goes from the end to the start: a member only ever moves down, into a gap, so one
// that stays for the whole scan cannot be missed, and new ones cannot keep the scan from ending.
func Window(cursor uint64, count, n int) (from, to int) {
	to = n
	if cursor != 0 && cursor < uint64(n) {
		to = int(cursor)
	}
	return max(0, to-count), to
}
