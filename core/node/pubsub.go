package node

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/pubsub"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

const (
	pubsubFlags      = command.PubSub | anyTime
	unsubscribeFlags = pubsubFlags | command.NoScript
	subscribeFlags   = unsubscribeFlags | command.DenyOOM
	publishFlags     = pubsubFlags | command.Fast | command.MayReplicate
)

var pubsubCommands = []*command.Command{
	{Name: "publish", Arity: 3, Flags: publishFlags, Run: publish(false),
		Syntax: "channel message", Summary: "Sends a message to a channel's subscribers on every node, and counts those on this one."},
	{Name: "spublish", Arity: 3, Flags: publishFlags, Keys: command.OneKey, Run: publish(true),
		Syntax: "shardchannel message", Summary: "Sends a message within the shard that owns the channel's slot."},
	{Name: "subscribe", Arity: -2, Flags: subscribeFlags, Run: subscribe(pubsub.Channel),
		Syntax: "channel [channel ...]", Summary: "Listens to channels."},
	{Name: "psubscribe", Arity: -2, Flags: subscribeFlags, Run: subscribe(pubsub.Pattern),
		Syntax: "pattern [pattern ...]", Summary: "Listens to every channel that matches a pattern."},
	{Name: "ssubscribe", Arity: -2, Flags: subscribeFlags, Keys: command.AllKeys, Run: subscribe(pubsub.Shard),
		Syntax: "shardchannel [shardchannel ...]", Summary: "Listens to shard channels of one slot."},
	{Name: "unsubscribe", Arity: -1, Flags: unsubscribeFlags, Run: unsubscribe(pubsub.Channel),
		Syntax: "[channel [channel ...]]", Summary: "Stops listening to these channels, or to all."},
	{Name: "punsubscribe", Arity: -1, Flags: unsubscribeFlags, Run: unsubscribe(pubsub.Pattern),
		Syntax: "[pattern [pattern ...]]", Summary: "Stops listening to these patterns, or to all."},
	{Name: "sunsubscribe", Arity: -1, Flags: unsubscribeFlags, Keys: command.AllKeys, Run: unsubscribe(pubsub.Shard),
		Syntax: "[shardchannel [shardchannel ...]]", Summary: "Stops listening to these shard channels, or to all."},
	{Name: "pubsub", Arity: -2, Summary: "Tells what this node's clients listen to.", Subcommands: []*command.Command{
		{Name: "pubsub|channels", Arity: -2, Flags: pubsubFlags, Run: listChannels(pubsub.Channel),
			Syntax: "[pattern]", Summary: "Lists the channels that have subscribers here."},
		{Name: "pubsub|shardchannels", Arity: -2, Flags: pubsubFlags, Run: listChannels(pubsub.Shard),
			Syntax: "[pattern]", Summary: "Lists the shard channels that have subscribers here."},
		{Name: "pubsub|numsub", Arity: -2, Flags: pubsubFlags, Run: countListeners(pubsub.Channel),
			Syntax: "[channel [channel ...]]", Summary: "Counts each channel's subscribers here."},
		{Name: "pubsub|shardnumsub", Arity: -2, Flags: pubsubFlags, Run: countListeners(pubsub.Shard),
			Syntax: "[shardchannel [shardchannel ...]]", Summary: "Counts each shard channel's subscribers here."},
		{Name: "pubsub|numpat", Arity: 2, Flags: pubsubFlags, Run: serve((*client).countPatterns),
			Summary: "Counts the patterns that have subscribers here."},
	}},
}

func publish(sharded bool) func(*command.Call) {
	return serve(func(c *client, call *command.Call) {
		channel, message := call.Args[1], call.Args[2]
		call.Reply.Count(c.n.deliver(channel, message, sharded))
		if c.Clustered() {
			c.n.broadcastPublish(channel, message, sharded)
		} else {
			c.n.propagate(call.Args...)
		}
	})
}

// deliver gives a message to this node's subscribers, and returns their number.
func (n *Node) deliver(channel, message []byte, sharded bool) int {
	if sharded {
		return n.broker.Publish(pubsub.Shard, channel, message)
	}
	return n.broker.Publish(pubsub.Channel, channel, message)
}

// unsubscribeSlot ends the subscriptions to the shard channels of a slot.
func (n *Node) unsubscribeSlot(s slot.Slot) { n.broker.DropSlot(s) }

func subscribe(kind pubsub.Kind) func(*command.Call) {
	return serve(func(c *client, call *command.Call) {
		if call.Require(kind != pubsub.Shard || c.mayPark(), "ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client") {
			c.n.broker.Subscribe(c, kind, call.Args[1:], c.confirmations(call))
		}
	})
}

func unsubscribe(kind pubsub.Kind) func(*command.Call) {
	return serve(func(c *client, call *command.Call) {
		c.n.broker.Unsubscribe(c, kind, call.Args[1:], c.confirmations(call))
	})
}

// confirmations is call.Reply for what gets through CLIENT REPLY OFF.
func (c *client) confirmations(call *command.Call) *resp.Writer {
	if c.replica || c.obeyed() {
		return call.Reply
	}
	return c.output()
}

func listChannels(kind pubsub.Kind) func(*command.Call) {
	return serve(func(c *client, call *command.Call) {
		if !call.AtMost(3) {
			return
		}
		var names []string
		for name := range c.n.broker.Topics(kind).All() {
			if len(call.Args) == 2 || command.Matches(call, call.Args[2], name) {
				names = append(names, name)
			}
		}
		if !call.Failed() {
			call.Reply.Strings(names)
		}
	})
}

func countListeners(kind pubsub.Kind) func(*command.Call) {
	return serve(func(c *client, call *command.Call) {
		call.Reply.Array(2 * len(call.Args[2:]))
		for _, name := range call.Args[2:] {
			call.Reply.Bulk(name)
			call.Reply.Count(c.n.broker.Listeners(kind, string(name)))
		}
	})
}

func (c *client) countPatterns(call *command.Call) {
	call.Reply.Count(c.n.broker.Topics(pubsub.Pattern).Len())
}
