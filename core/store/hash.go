package store

// Hash maps fields to values. The zero value is empty.
type Hash struct {
	table[string]
	meter
}

const fieldOverhead = 48

// Type returns TypeHash.
func (*Hash) Type() Type { return TypeHash }

// Encoding returns "listpack" or "hashtable".
func (h *Hash) Encoding() string { return h.encoding("hashtable") }

// Clone returns a copy.
func (h *Hash) Clone() Collection { return &Hash{h.clone(), meter{bytes: h.bytes}} }

// At returns the field at position i.
func (h *Hash) At(i int) (field, value string) { return h.rows[i].name, h.rows[i].value }

// Get returns a field's value.
func (h *Hash) Get(field []byte) (string, bool) {
	if at := h.find(field); at >= 0 {
		return h.rows[at].value, true
	}
	return "", false
}

// Set writes a field, and reports whether it is new.
func (h *Hash) Set(field, value []byte) bool {
	if len(value) > maxPackedMember {
		h.unpack()
	}
	if at := h.find(field); at >= 0 {
		h.charge(len(value) - len(h.rows[at].value))
		h.rows[at].value = string(value)
		return false
	}
	h.add(string(field), string(value), maxPackedHash)
	h.charge(fieldOverhead + len(field) + len(value))
	return true
}

// Remove deletes a field, and reports whether it was there.
func (h *Hash) Remove(field []byte) bool {
	at := h.find(field)
	if at >= 0 {
		h.charge(-fieldOverhead - len(field) - len(h.rows[at].value))
		h.remove(at)
	}
	return at >= 0
}
