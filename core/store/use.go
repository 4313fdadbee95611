package store

// An entry's use is the Unix second of its last use or, with LFU, the minute of its last use above
// eight bits of a logarithmic counter.

// newFrequency lets a new key live long enough to be used.
const newFrequency = 5

// Idle returns the seconds since an entry was used. It has no meaning with LFU.
func (s *Store) Idle(e *Entry) int64 { return max(0, int64(int32(uint32(s.Env.Now.Unix())-e.use))) }

// SetIdle backdates an entry's last use. The seconds wrap at 24 bits, as Redis's clock does.
func (s *Store) SetIdle(e *Entry, seconds int64) {
	e.use = uint32(s.Env.Now.Unix() - seconds%(1<<24))
}

// Frequency returns an entry's LFU counter, less what it has lost by lying unused.
func (s *Store) Frequency(e *Entry) int {
	counter := int(e.use & 0xff)
	if s.Env.LFUDecayTime > 0 {
		counter -= int(s.minute()-uint16(e.use>>8)) / s.Env.LFUDecayTime
	}
	return max(0, counter)
}

// SetFrequency sets an entry's LFU counter.
func (s *Store) SetFrequency(e *Entry, counter int) { e.use = s.counted(counter) }

func (s *Store) minute() uint16 { return uint16(s.Env.Now.Unix() / 60) }

func (s *Store) counted(counter int) uint32 { return uint32(s.minute())<<8 | uint32(counter) }

func (s *Store) firstUse() uint32 {
	if s.Env.LFU {
		return s.counted(newFrequency)
	}
	return uint32(s.Env.Now.Unix())
}

func (s *Store) touch(e *Entry) {
	switch {
	case s.Env.NoTouch:
	case s.Env.LFU:
		s.count(e)
	default:
		e.use = uint32(s.Env.Now.Unix())
	}
}

// count raises the counter with a chance that falls as it grows.
func (s *Store) count(e *Entry) {
	counter := s.Frequency(e)
	if counter < 255 && s.Env.Rand.IntN(max(0, counter-newFrequency)*s.Env.LFULogFactor+1) == 0 {
		counter++
	}
	s.SetFrequency(e, counter)
}

// Coldest returns the least used of some random entries, or nil if the store is empty. One sample
// makes it a random choice.
func (s *Store) Coldest(samples int) *Entry { return s.coldest(samples, s.Random) }

// ColdestExpiring is Coldest among the keys that have an expiry.
func (s *Store) ColdestExpiring(samples int) *Entry {
	if len(s.deadlines) == 0 {
		return nil
	}
	return s.coldest(samples, func() *Entry { return s.at(int(s.deadlines[s.Env.Rand.IntN(len(s.deadlines))].at)) })
}

func (s *Store) coldest(samples int, draw func() *Entry) *Entry {
	coldest := draw()
	for i := 1; i < samples && coldest != nil; i++ {
		if e := draw(); s.coldness(e) > s.coldness(coldest) {
			coldest = e
		}
	}
	return coldest
}

func (s *Store) coldness(e *Entry) int64 {
	if s.Env.LFU {
		return int64(-s.Frequency(e))
	}
	return s.Idle(e)
}
