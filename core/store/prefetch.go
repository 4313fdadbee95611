package store

// PrefetchBatch is the most keys that one Prefetch takes.
const PrefetchBatch = 32

// Prefetch draws these keys into the processor's cache, and changes nothing. A lookup is three loads
// that each wait for the one before; done a stage at a time for many keys, the waits overlap.
func (s *Store) Prefetch(keys [][]byte) {
	if s.len == 0 {
		return
	}
	var hashes, found [PrefetchBatch]uint32
	var data [PrefetchBatch][]byte
	for i, key := range keys {
		hashes[i] = hashBytes(key)
	}
	for i := range keys {
		s.prefetched += s.index.cells[hashes[i]>>s.index.shift].at
	}
	for i := range keys {
		if probe := s.index.probe(hashes[i]); probe.next() {
			found[i] = uint32(probe.at)
		}
	}
	for i := range keys {
		e := s.at(int(found[i]))
		data[i], s.prefetched = e.data, s.prefetched+e.use
	}
	for i := range keys {
		if len(data[i]) > 0 {
			s.prefetched += uint32(data[i][0])
		}
	}
}
