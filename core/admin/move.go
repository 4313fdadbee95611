package admin

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// moveSlots migrates slots, a window of them at a time, with the commands that redis-cli sends. The
// target always acts first: it imports before the source sends anyone there, and owns a slot before the
// source lets go. The commands that close one window travel with those that open the next.
func (m *manager) moveSlots(source, target *node, slots []slot.Slot) error {
	m.awaitUp(target)
	var emptied []slot.Slot
	for window := range slices.Chunk(slots, min(max(m.Window, 1), slotsPerPipeline)) {
		target.setSlots(window, "IMPORTING", source.id)
		if err := m.announce(target, emptied); err != nil {
			return err
		}
		source.setSlots(window, "MIGRATING", target.id)
		if err := m.moveKeys(window, source, target); err != nil {
			return err
		}
		if err := m.finishMasters(); err != nil {
			return err
		}
		target.setSlots(window, "NODE", target.id)
		emptied = window
		m.advance(len(window))
	}
	if err := m.announce(target, emptied); err != nil {
		return err
	}
	return m.finishMasters()
}

// awaitUp gives a node some seconds to report cluster_state:ok. One that has just joined refuses keys
// for up to five, and a move that began then would stop with the slot open.
func (m *manager) awaitUp(n *node) {
	for range 100 {
		if info, err := n.do("CLUSTER", "INFO"); err != nil || strings.Contains(info.Text, "cluster_state:ok") {
			return
		}
		m.Sleep(100 * time.Millisecond)
	}
}

// announce waits until owner has taken the slots, then queues that news for the other masters.
func (m *manager) announce(owner *node, slots []slot.Slot) error {
	if err := finish(owner); err != nil {
		return err
	}
	others := without(m.masters(), owner)
	for _, s := range slots {
		owner.slots.Add(s)
		for _, n := range others {
			n.setSlot(s, "NODE", owner.id)
			n.slots.Remove(s)
		}
	}
	return nil
}

// finishMasters is finish for news of slots. A master that lost its last slot may have turned into a
// replica, which refuses such news and does not need it.
func (m *manager) finishMasters() (err error) {
	masters := m.masters()
	for _, n := range masters {
		_ = n.conn.Flush() // finish meets the same broken connection
	}
	for _, n := range masters {
		if failure := finish(n); !refusedWith(failure, "SETSLOT only with masters") {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

func refusedWith(err error, text string) bool {
	refusal, _ := errors.AsType[client.ReplyError](err)
	return strings.Contains(string(refusal), text)
}

// moveKeys empties open slots on the source, after the commands that are queued there.
func (m *manager) moveKeys(slots []slot.Slot, source, target *node) error {
	for _, s := range slots {
		source.send(m.listing(s)...)
	}
	replies, err := source.collect()
	for i, batch := range replies[len(replies)-len(slots):] {
		if err == nil {
			err = m.emptySlot(slots[i], batch, source, target)
		}
	}
	return err
}

func (m *manager) listing(s slot.Slot) []string {
	return []string{"CLUSTER", "GETKEYSINSLOT", digits(s), digits(max(m.Pipeline, 1))}
}

// emptySlot shows its progress: a rebalance by the slot, all else by the key.
func (m *manager) emptySlot(s slot.Slot, batch resp.Value, source, target *node) error {
	if m.Command == "rebalance" {
		m.Printf("#")
		return m.migrateAll(s, batch, source, target, "")
	}
	m.Printf("Moving slot %d from %s to %s: ", s, source, target)
	defer m.Printf("\n")
	return m.migrateAll(s, batch, source, target, ".")
}

// migrateAll starts with a batch of keys that is already known, and asks for the next with each MIGRATE.
func (m *manager) migrateAll(s slot.Slot, batch resp.Value, source, target *node, markPerKey string) (err error) {
	list := m.listing(s)
	for err == nil && len(batch.Elems) > 0 {
		keys := texts(batch.Elems)
		source.send(m.migration(target, keys)...)
		if batch, err = source.do(list...); refusedWith(err, "BUSYKEY") {
			if err = m.overwrite(source, target, keys); err == nil {
				batch, err = source.do(list...)
			}
		}
		if err == nil && markPerKey != "" {
			m.Printf("%s", strings.Repeat(markPerKey, len(keys)))
		}
	}
	return err
}

func texts(values []resp.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = v.Text
	}
	return list
}

func (m *manager) migration(target *node, keys []string, options ...string) []string {
	switch {
	case m.Login.Password == "":
	case m.Login.User == "":
		options = append(options, "AUTH", m.Login.Password)
	default:
		options = append(options, "AUTH2", m.Login.User, m.Login.Password)
	}
	start := []string{"MIGRATE", target.Host, digits(target.Port), "", "0", digits(m.Timeout)}
	return slices.Concat(start, options, []string{"KEYS"}, keys)
}

// overwrite moves keys of which the target has a copy, if the copies are equal or the user allowed it.
func (m *manager) overwrite(source, target *node, keys []string) error {
	m.say("\n*** Target key exists")
	if !m.Replace {
		if err := m.compare(source, target, keys); err != nil {
			return err
		}
	}
	m.say("*** Replacing target keys...")
	return source.run(m.migration(target, keys, "REPLACE")...)
}

func (m *manager) compare(source, target *node, keys []string) error {
	m.say("*** Checking key values on both nodes...")
	digest := append([]string{"DEBUG", "DIGEST-VALUE"}, keys...)
	ours, err1 := source.do(digest...)
	theirs, err2 := target.do(digest...)
	if cmp.Or(m.report(err1), m.report(err2)) != nil || len(ours.Elems) != len(keys) || len(theirs.Elems) != len(keys) {
		return m.fail("*** Value check failed!")
	}
	var different []string
	for i, key := range keys {
		if a, b := ours.Elems[i].Text, theirs.Elems[i].Text; a != b && a != noDigest && b != noDigest {
			different = append(different, key)
		}
	}
	if len(different) == 0 {
		return nil
	}
	return m.fail("*** Found %d key(s) in both source node and target node having different values.\n"+
		"    Source node: %s\n    Target node: %s\n    Keys(s):\n    - %s\n"+
		"Please fix the above key(s) manually and try again or relaunch the command \n"+
		"with --cluster-replace option to force key overriding.", len(different), source, target, strings.Join(different, "\n    - "))
}

// noDigest is the digest of a key that does not exist.
const noDigest = "0000000000000000000000000000000000000000"
