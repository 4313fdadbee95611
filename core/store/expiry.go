package store

import "github.com/slotlab/slotlab/core/clock"

// ExpiryMode says what becomes of a key whose time has passed.
type ExpiryMode uint8

const (
	// DeleteExpired is a master's way.
	DeleteExpired ExpiryMode = iota
	// HideExpired is for a replica's clients, and for a master whose writes are paused: the key seems
	// gone, but only the master's DEL removes it.
	HideExpired
	// KeepExpired is for the master's stream and for loading, which must see what the master saw.
	KeepExpired
)

// deadline is an element of a binary heap, soonest first.
type deadline struct {
	expires int64
	at      int32
}

// Gone reports whether an entry has expired, as far as the current mode lets that be seen.
func (s *Store) Gone(e *Entry) bool {
	return e.expires != 0 && e.expires < s.Env.Now.Milli() && s.Env.Expiry != KeepExpired
}

// SetExpiry makes a stored key expire after this Unix millisecond, or never if that is zero.
func (s *Store) SetExpiry(key []byte, expires int64) {
	at, _ := s.find(key, hashBytes(key))
	if expires < 0 {
		expires = 1
	}
	s.schedule(at, expires)
}

// Expiring returns the number of keys that have an expiry.
func (s *Store) Expiring() int { return len(s.deadlines) }

// Soonest returns the entry that expires first, or nil.
func (s *Store) Soonest() *Entry {
	if len(s.deadlines) == 0 {
		return nil
	}
	return s.at(int(s.deadlines[0].at))
}

// NextExpiry returns when ExpireDue will next have work, or clock.Never.
func (s *Store) NextExpiry() clock.Time {
	if len(s.deadlines) == 0 || s.deadlines[0].expires >= clock.Never.Milli() {
		return clock.Never
	}
	return clock.FromMilli(s.deadlines[0].expires + 1)
}

// ExpireDue deletes up to limit expired keys, oldest first, if the mode allows. It returns their number.
func (s *Store) ExpireDue(limit int) int {
	n := 0
	for ; n < limit && s.Env.Expiry == DeleteExpired && s.NextExpiry() <= s.Env.Now; n++ {
		s.reap(int(s.deadlines[0].at))
	}
	return n
}

// AverageTTL estimates the milliseconds that keys with an expiry have left.
func (s *Store) AverageTTL() int64 {
	samples := min(len(s.deadlines), 64)
	var mean int64
	for i := range samples {
		mean += max(0, s.deadlines[i*len(s.deadlines)/samples].expires-s.Env.Now.Milli()) / int64(samples)
	}
	return mean
}

// reap reports whether the entry is gone, and deletes it if the mode allows.
func (s *Store) reap(at int) bool {
	e := s.at(at)
	if !s.Gone(e) {
		return false
	}
	if s.Env.Expiry == DeleteExpired {
		key := e.Key()
		s.remove(at)
		if s.Env.Expired != nil {
			s.Env.Expired(key)
		}
	}
	return true
}

func (s *Store) schedule(at int, expires int64) {
	e := s.writable(at)
	e.expires = expires
	switch i, last := int(e.deadline-1), len(s.deadlines)-1; {
	case expires != 0 && i < 0:
		s.deadlines = append(s.deadlines, deadline{})
		s.sift(last+1, deadline{expires, int32(at)})
	case expires != 0:
		s.sift(i, deadline{expires, int32(at)})
	case i >= 0:
		moved := s.deadlines[last]
		e.deadline, s.deadlines = 0, s.deadlines[:last]
		if i != last {
			s.sift(i, moved)
		}
	}
}

// rescheduled tells the heap an entry's new position.
func (s *Store) rescheduled(at int) {
	if i := s.at(at).deadline; i != 0 {
		s.deadlines[i-1].at = int32(at)
	}
}

// sift puts d into the heap, starting from the gap at i.
func (s *Store) sift(i int, d deadline) {
	heap := s.deadlines
	for ; i > 0 && heap[(i-1)/2].expires > d.expires; i = (i - 1) / 2 {
		s.place(i, heap[(i-1)/2])
	}
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].expires < heap[child].expires {
			child++
		}
		if heap[child].expires >= d.expires {
			break
		}
		s.place(i, heap[child])
	}
	s.place(i, d)
}

func (s *Store) place(i int, d deadline) {
	s.deadlines[i] = d
	s.at(int(d.at)).deadline = int32(i + 1)
}
