package rdb

import "math/bits"

// listpack reads a string that holds a listpack, and returns its items.
func (in *input) listpack() (items [][]byte) {
	packed := in.string()
	pack := input{rest: packed}
	size, count := pack.uint(4), pack.uint(2)
	for len(pack.rest) > 1 {
		before := len(pack.rest)
		items = append(items, pack.listpackItem())
		pack.take(backLength(before - len(pack.rest)))
	}
	const uncounted = 0xffff
	in.require(pack.byte() == 0xff && size == uint64(len(packed)) && (count == uncounted || count == uint64(len(items))), errPacked)
	return items
}

func (in *input) listpackItem() []byte {
	switch first := uint64(in.byte()); {
	case first < 0x80:
		return signed(first, 8)
	case first < 0xC0:
		return in.take(first & 0x3f)
	case first < 0xE0:
		return signed(first<<8|uint64(in.byte()), 13)
	case first < 0xF0:
		return in.take(first&0x0f<<8 | uint64(in.byte()))
	case first == 0xF0:
		return in.take(in.uint(4))
	case first < 0xF4:
		return in.digits(first - 0xF1 + 2)
	case first == 0xF4:
		return in.digits(8)
	}
	in.fail(errPacked)
	return nil
}

// backLength returns the size of the field that repeats an item's size, seven bits to a byte. From two
// bytes on, Redis moves to the next size one value early.
func backLength(size int) uint64 {
	if size < 128 {
		return 1
	}
	return uint64(bits.Len(uint(size+1))+6) / 7
}

// intset reads a string that holds an intset, and returns its members.
func (in *input) intset() (members [][]byte) {
	set := input{rest: in.string()}
	width, count := set.uint(4), set.uint(4)
	in.require((width == 2 || width == 4 || width == 8) && width*count == uint64(len(set.rest)), errPacked)
	for in.err == nil && len(set.rest) > 0 {
		members = append(members, set.digits(width))
	}
	return members
}
