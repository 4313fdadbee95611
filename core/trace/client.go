package trace

import "github.com/slotlab/slotlab/core/slot"

// Events between clients and nodes. The node emits them, so they also exist for clients on TCP.
const (
	// Request: the client Actor sent Command to the node Peer.
	Request Kind = "request"
	// Reply: the node Actor answered the client Peer's Command. Its cause is the Request. Text is the
	// reply in brief ("OK", `"bar"`, "(nil)", or an error's text) and Reason the routing rule that
	// fired. Subject is the node that a redirect names. After a command that changed data, and only
	// then, Position is where it stands in the replication stream and Names are the keys that changed,
	// in a transaction or a script too. A flush names none.
	Reply Kind = "reply"
	// Blocked: the node Actor parked the client Peer's Command for Reason, at most for Duration if that
	// is set.
	Blocked Kind = "blocked"
)

// Command is a client's command and what the node made of its keys.
type Command struct {
	// Args and Keys are cut to a length that can be shown, and Args hold no password. The Keys of an
	// EXEC are those of its commands.
	Args []string
	Keys []Key `json:",omitempty"`
	// Write says that it changes data, and Failed that the reply was an error.
	Write  bool `json:",omitempty"`
	Failed bool `json:",omitempty"`
	// Owner is who the node believed to own the first key's slot, and OwnerEpoch its configEpoch.
	Owner      string `json:",omitempty"`
	OwnerEpoch uint64 `json:",omitempty"`
}

// Key is one key of a command.
type Key struct {
	Name string
	Slot slot.Slot
	// Here says that the node holds the key. It is looked up only while the slot is being moved.
	Here bool `json:",omitempty"`
}

// The routing rules, in the order that a node checks them.
const (
	NoKeys           Reason = "no-keys"
	NotClustered     Reason = "not-clustered"
	SlotNotServed    Reason = "slot-not-served"
	CrossSlot        Reason = "cross-slot"
	ClusterDown      Reason = "cluster-down"
	ClusterDownWrite Reason = "cluster-down-write"
	TryAgain         Reason = "try-again"
	Ask              Reason = "ask"
	ServedAsking     Reason = "served-asking"
	ServedByReplica  Reason = "served-by-replica"
	Moved            Reason = "moved"
	Served           Reason = "served"
)

// Why a client is parked.
const (
	WaitsForKey      Reason = "waits-for-key"
	WaitsForReplicas Reason = "waits-for-replicas"
	ClientsPaused    Reason = "clients-paused"
)
