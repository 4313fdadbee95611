// Package pubsub is one node's channels, patterns and shard channels, and the messages on them.
package pubsub

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/roster"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Kind is a kind of subscription.
type Kind int

// The three kinds.
const (
	Channel Kind = iota
	Pattern
	Shard
)

// prefixes turn "subscribe" into "psubscribe" and "message" into "smessage".
var prefixes = [...]string{Channel: "", Pattern: "p", Shard: "s"}

// Subscriber is a client.
type Subscriber interface {
	// Inbox returns the writer for what the client did not just ask for. It may drop a client that is
	// too far behind, and call Forget.
	Inbox() *resp.Writer
}

// Broker holds the subscriptions. The zero Broker has none.
type Broker struct {
	// Trace is told of slow matching.
	Trace trace.Source

	rosters [3]roster.Roster[string, Subscriber]
	bySlot  roster.Roster[slot.Slot, string]
	clients roster.Set[Subscriber]
}

// Subscribe confirms each subscription to w.
func (b *Broker) Subscribe(s Subscriber, kind Kind, names [][]byte, w *resp.Writer) {
	b.clients.Add(s)
	for _, name := range names {
		topic := string(name)
		b.rosters[kind].Join(topic, s)
		if kind == Shard {
			b.bySlot.Join(slot.Of(topic), topic)
		}
		b.confirm(w, s, kind, "subscribe", &topic)
	}
}

// Unsubscribe ends these subscriptions, or all of the kind if none is named, and confirms each to w.
func (b *Broker) Unsubscribe(s Subscriber, kind Kind, names [][]byte, w *resp.Writer) {
	for _, name := range names {
		b.end(w, s, kind, string(name))
	}
	if len(names) > 0 {
		return
	}
	if b.Count(s, kind) == 0 {
		b.confirm(w, s, kind, "unsubscribe", nil)
	}
	for topic := range b.rosters[kind].TopicsOf(s).All() {
		b.end(w, s, kind, topic)
	}
}

// Forget ends all of a client's subscriptions without a word.
func (b *Broker) Forget(s Subscriber) {
	for kind := range b.rosters {
		for topic := range b.rosters[kind].TopicsOf(s).All() {
			b.leave(s, Kind(kind), topic)
		}
	}
}

// DropSlot ends the subscriptions to a slot's shard channels, and tells the subscribers.
func (b *Broker) DropSlot(sl slot.Slot) {
	for topic := range b.bySlot.Members(sl).All() {
		for s := range b.rosters[Shard].Members(topic).All() {
			b.end(s.Inbox(), s, Shard, topic)
		}
	}
}

func (b *Broker) end(w *resp.Writer, s Subscriber, kind Kind, topic string) {
	b.leave(s, kind, topic)
	b.confirm(w, s, kind, "unsubscribe", &topic)
}

func (b *Broker) leave(s Subscriber, kind Kind, topic string) {
	b.rosters[kind].Leave(topic, s)
	if kind == Shard && b.Listeners(Shard, topic) == 0 {
		b.bySlot.Leave(slot.Of(topic), topic)
	}
	if b.Count(s, Channel)+b.Count(s, Pattern)+b.Count(s, Shard) == 0 {
		b.clients.Remove(s)
	}
}

// confirm counts shard channels apart from the other two kinds, as Redis does.
func (b *Broker) confirm(w *resp.Writer, s Subscriber, kind Kind, verb string, topic *string) {
	w.Push(3)
	w.String(prefixes[kind] + verb)
	if topic == nil {
		w.Null()
	} else {
		w.String(*topic)
	}
	if kind == Shard {
		w.Count(b.Count(s, Shard))
	} else {
		w.Count(b.Count(s, Channel) + b.Count(s, Pattern))
	}
}

// Publish delivers a message to a Channel or a Shard channel, and returns the number of deliveries.
func (b *Broker) Publish(kind Kind, channel, message []byte) int {
	count := b.deliver(kind, string(channel), channel, message)
	if kind == Shard {
		return count
	}
	tries := b.Trace.Budget(command.MaxTries)
	for pattern := range b.rosters[Pattern].Topics().All() {
		if command.MatchWithin(pattern, channel, &tries) {
			count += b.deliver(Pattern, pattern, channel, message)
		}
	}
	return count
}

func (b *Broker) deliver(kind Kind, topic string, channel, message []byte) int {
	listeners := b.rosters[kind].Members(topic)
	count := listeners.Len()
	for s := range listeners.All() {
		w := s.Inbox()
		if kind == Pattern {
			w.Push(4)
			w.String("pmessage")
			w.String(topic)
		} else {
			w.Push(3)
			w.String(prefixes[kind] + "message")
		}
		w.Bulk(channel)
		w.Bulk(message)
	}
	return count
}

// Subscribed reports whether a client has any subscription.
func (b *Broker) Subscribed(s Subscriber) bool { return b.clients.Len() > 0 && b.clients.Has(s) }

// Clients returns the number of clients that have one.
func (b *Broker) Clients() int { return b.clients.Len() }

// Count returns the number of a client's subscriptions of one kind.
func (b *Broker) Count(s Subscriber, kind Kind) int { return b.rosters[kind].TopicsOf(s).Len() }

// Topics returns the channels or patterns that have subscribers.
func (b *Broker) Topics(kind Kind) *roster.Set[string] { return b.rosters[kind].Topics() }

// Listeners returns the number of subscribers to one of them.
func (b *Broker) Listeners(kind Kind, topic string) int { return b.rosters[kind].Members(topic).Len() }
