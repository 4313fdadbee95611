package cluster

import "github.com/slotlab/slotlab/core/bus"

// Publish hands a message to the other nodes, or to those of our shard.
func (c *Cluster) Publish(channel, payload []byte, sharded bool) {
	m := c.header(bus.Publish)
	m.Channel, m.Payload = string(channel), string(payload)
	if !sharded {
		c.broadcast(m)
		return
	}
	m.Type = bus.ShardPublish
	for _, p := range c.peers {
		if p.head() == c.me.head() {
			c.send(&p.out, m)
		}
	}
}
