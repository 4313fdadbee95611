// Package bus holds the messages that cluster nodes exchange, and their layout on the wire.
package bus

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/slotlab/slotlab/core/slot"
)

// PortOffset is how far above its client port a node listens for the bus, unless told otherwise.
const PortOffset = 10000

// Type is a message's type, numbered as on the wire.
type Type uint16

// The message types. Types counts them.
const (
	Ping Type = iota
	Pong
	Meet
	Fail
	Publish
	VoteRequest
	Vote
	Update
	ManualFailoverStart
	Module
	ShardPublish
	Types
)

var typeNames = [Types]string{"ping", "pong", "meet", "fail", "publish", "auth-req", "auth-ack", "update", "mfstart", "module", "publishshard"}

// String returns the type's name in CLUSTER INFO.
func (t Type) String() string {
	if t >= Types {
		return "unknown"
	}
	return typeNames[t]
}

// Heartbeat reports whether messages of this type carry gossip: PING, PONG and MEET do.
func (t Type) Heartbeat() bool { return t <= Meet }

// Message is one packet of the cluster bus. It is immutable once sent: the simulator hands the same
// value, and all that it points to, to every receiver and to the trace.
type Message struct {
	Type Type
	// Sender has an IP only if it announces one. Otherwise the receiver takes the socket's.
	Sender *Node
	Flags  Flags
	// Master is the ID of the node that the sender replicates. It is empty for a master.
	Master       string `json:",omitempty"`
	CurrentEpoch uint64
	// ConfigEpoch and Slots are those of the sender's master, if it has one.
	ConfigEpoch uint64
	Slots       *slot.Set
	// Offset is the sender's place in its replication stream.
	Offset int64
	// Down says that the sender's cluster_state is fail.
	Down bool `json:",omitempty"`
	// Paused says that a master has stopped writes for a manual failover, so that Offset is final.
	Paused bool `json:",omitempty"`
	// Force asks for a vote although the master has not failed.
	Force bool `json:",omitempty"`

	// Gossip, Labels and Bans are the body of a heartbeat. Labels may be nil.
	Gossip []Gossip `json:",omitempty"`
	Labels *Labels  `json:",omitempty"`
	Bans   []Ban    `json:",omitempty"`
	// Failed is the ID that a FAIL is about.
	Failed string `json:",omitempty"`
	// Claim is the body of an UPDATE.
	Claim *Claim `json:",omitempty"`
	// Channel and Payload are the body of both kinds of publish.
	Channel string `json:",omitempty"`
	Payload string `json:",omitempty"`

	// Cause is the trace event that gave the sender its role and slots. It is not on the wire.
	Cause uint64 `json:"-"`
	// Disposable is the exception to immutability: only the one receiver has this value, and may reuse
	// it. A host must not look at a message after handing it over.
	Disposable bool `json:"-"`
}

// Node is a node's ID and address. It is immutable, so tables and messages share one copy.
type Node struct {
	ID                     string
	IP                     string
	Port, BusPort, TLSPort int
}

// Addr returns ip:port as Redis prints it, which is without brackets around an IPv6 address.
func (n *Node) Addr() string { return n.IP + ":" + strconv.Itoa(n.Port) }

// Labels are what a node says about itself in the extensions of a heartbeat. They are immutable.
type Labels struct {
	Hostname  string `json:",omitempty"`
	HumanName string `json:",omitempty"`
	ShardID   string `json:",omitempty"`
	// Actor is its name in the trace, which an announced address hides. It is not on the wire.
	Actor string `json:",omitempty"`
}

// Gossip is what the sender believes about a third node.
type Gossip struct {
	Node *Node
	// PingSent and PongReceived are in Unix seconds.
	PingSent, PongReceived uint32
	Flags                  Flags
	// Row is where the node stands in the sender's table, and so most likely in the receiver's. It is
	// not on the wire: it saves a simulated cluster of 1,000 nodes three million searches a second.
	Row uint16 `json:"-"`
	// Cause is the trace event behind a PFAIL or FAIL flag. It is not on the wire either.
	Cause uint32 `json:"-"`
}

// Ban spreads a CLUSTER FORGET: the node is not to be added again for so many seconds.
type Ban struct {
	ID      string
	Seconds uint64
}

// Claim says that a master owns these slots as of this configEpoch.
type Claim struct {
	ID          string
	ConfigEpoch uint64
	Slots       *slot.Set
}

// ValidID reports whether s has the form of a node or shard ID. Like Redis, it takes any lower-case
// letter for a digit.
func ValidID(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c < '0' || c > '9') && (c < 'a' || c > 'z') {
			return false
		}
	}
	return len(s) == idSize
}

// Word returns s if it can stand inside the address field of CLUSTER NODES, and otherwise nothing. A
// name with a space or comma in it would leave a nodes.conf that cannot be read back.
func Word(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r == ',' || r == '@' || unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return ""
	}
	return s
}
