package index

import "math/bits"

// idSet is a set of hashes. Every line that is loaded goes through it, and a
// flat table costs one cache miss where a map costs several.
type idSet struct {
	// slots has a power of two for its length, and 0 where it is empty.
	slots []uint64
	count int
}

func newIDSet(size int) idSet {
	return idSet{slots: make([]uint64, 1<<bits.Len(uint(max(size, 64)*4/3)))}
}

// slot returns where the hash is, or where it would go.
func (s *idSet) slot(hash uint64) *uint64 {
	for i := hash >> 1; ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == hash|1 || *slot == 0 {
			return slot
		}
	}
}

func (s *idSet) has(hash uint64) bool { return *s.slot(hash) != 0 }

// add reports whether the hash is new.
func (s *idSet) add(hash uint64) bool {
	slot := s.slot(hash)
	if *slot != 0 {
		return false
	}
	*slot = hash | 1
	s.count++
	if s.count > len(s.slots)*3/4 {
		old := s.slots
		s.slots = make([]uint64, 2*len(old))
		for _, hash := range old {
			if hash != 0 {
				*s.slot(hash) = hash
			}
		}
	}
	return true
}
