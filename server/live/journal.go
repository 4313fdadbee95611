package live

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// class is a kind of events that compete for room, so that a flood of one cannot push out another.
type class int

const (
	heartbeats class = iota
	samples
	traffic
	output
	changes
)

// room is how many of the latest events of each class are kept at least. A page that opens late gets them all.
var room = [...]int{heartbeats: 20, samples: 200, traffic: 2000, output: 2000, changes: 2000}

// sampleEvery spaces out the bulk traffic that takes one path, as the stage would.
const sampleEvery = 100 * time.Millisecond

// journal is the events that pages get.
type journal struct {
	kept [len(room)][]*trace.Event
	// sampled has the paths that were sampled in the period that began last.
	sampled map[path]bool
	began   clock.Time
	// written is where the latest write that is shown by itself stands in its stream.
	written trace.Position
}

// path has the outcome too, so that a rare redirect is not lost among successes.
type path struct {
	from, to string
	reason   trace.Reason
}

func newJournal() journal { return journal{sampled: map[path]bool{}} }

func (j *journal) add(e *trace.Event, bulk bool) {
	c := j.classOf(e, bulk)
	if c == samples && !j.sample(e) {
		return
	}
	if c == traffic && e.Position != (trace.Position{}) && e.Kind == trace.Reply {
		j.written = e.Position
	}
	if len(j.kept[c]) == 2*room[c] {
		j.kept[c] = slices.Delete(j.kept[c], 0, room[c])
	}
	j.kept[c] = append(j.kept[c], e)
}

func (j *journal) classOf(e *trace.Event, bulk bool) class {
	switch {
	case bulk, e.Kind == trace.Replicated && e.Position != j.written:
		return samples
	case e.Kind == trace.Request, e.Kind == trace.Reply, e.Kind == trace.Blocked, e.Kind == trace.Replicated:
		return traffic
	case e.Kind == trace.Input, e.Kind == trace.Interrupt, e.Kind == trace.Output:
		return output
	case e.Kind == trace.Sent && (e.Message.Type == bus.Ping || e.Message.Type == bus.Pong):
		return heartbeats
	}
	return changes
}

func (j *journal) sample(e *trace.Event) bool {
	if e.At > j.began.Add(sampleEvery) {
		j.began = e.At
		clear(j.sampled)
	}
	p := path{e.Actor, e.Peer, e.Reason}
	first := !j.sampled[p]
	j.sampled[p] = true
	return first
}

// since returns the events after an ID, in order.
func (j *journal) since(after trace.ID) (events []*trace.Event) {
	for _, kept := range j.kept {
		events = append(events, kept[sort.Search(len(kept), func(i int) bool { return kept[i].ID > after }):]...)
	}
	slices.SortFunc(events, func(a, b *trace.Event) int { return cmp.Compare(a.ID, b.ID) })
	return events
}
