package store

import "slices"

// Snapshot is a store's contents at one moment. It shares pages and values with the store, which
// copies each before its first change. Close it, or the store goes on copying.
type Snapshot struct {
	store         *Store
	pages         []*page
	len, expiring int
}

// Snapshot takes a snapshot, at the cost of one pointer for each page.
func (s *Store) Snapshot() *Snapshot {
	s.generation++
	s.snapshots++
	return &Snapshot{s, slices.Clone(s.pages), s.len, s.Expiring()}
}

// Len returns the number of keys.
func (s *Snapshot) Len() int { return s.len }

// Expiring returns the number of keys that have an expiry.
func (s *Snapshot) Expiring() int { return s.expiring }

// At returns entry i, which stays as it is until Close.
func (s *Snapshot) At(i int) *Entry { return &s.pages[i/pageSize].entries[i%pageSize] }

// Close ends the snapshot. A second call does nothing.
func (s *Snapshot) Close() {
	if s.store != nil {
		s.store.snapshots--
		s.store, s.pages = nil, nil
	}
}

func (s *Store) shared(generation uint32) bool { return s.snapshots > 0 && generation != s.generation }

// writable returns an entry in a page that no snapshot sees. Its value may still be shared.
func (s *Store) writable(at int) *Entry {
	if i := at / pageSize; s.snapshots > 0 && s.shared(s.pages[i].generation) {
		s.pages[i] = &page{s.pages[i].entries, s.generation}
	}
	return s.at(at)
}
