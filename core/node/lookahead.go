package node

import (
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
)

// cachedKeys is about how many keys the processor's cache holds without help.
const cachedKeys = 4096

// lookahead is the scratch space of lookAhead.
type lookahead struct {
	parser resp.RequestParser
	keys   [store.PrefetchBatch][]byte
}

// lookAhead prefetches the keys of the next commands in a pipeline, and returns how many bytes those
// commands cover. It takes the second word for the key, since a wrong guess costs only a little time.
func (n *Node) lookAhead(buf []byte) (covered int) {
	if n.db.Len() < cachedKeys {
		return len(buf)
	}
	keys := n.lookahead.keys[:0]
	for i := 0; i < store.PrefetchBatch && covered < len(buf); i++ {
		args, size, _ := n.lookahead.parser.Parse(buf[covered:]) // an error is met again in its turn
		if size == 0 {
			n.lookahead.parser, covered = resp.RequestParser{}, len(buf)
		} else if covered += size; len(args) > 1 {
			keys = append(keys, args[1])
		}
	}
	n.db.Prefetch(keys)
	return covered
}
