package bus

import "strings"

// Flags are a node's role and health in the eyes of some node, numbered as on the wire.
type Flags uint16

// The flags. Higher bits are vendors' capabilities, which we neither read nor claim.
const (
	Master Flags = 1 << iota
	Replica
	// PFail is one node's suspicion, and Failed the verdict of a majority of masters.
	PFail
	Failed
	Myself
	// Handshake marks an address that has not yet answered, under a made-up ID.
	Handshake
	NoAddr
	// Meeting marks a handshake that is to open with MEET instead of PING.
	Meeting
	// MigrateTo marks a master that spare replicas move to if it has none.
	MigrateTo
	NoFailover

	knownFlags = NoFailover<<1 - 1
)

var flagNames = []struct {
	flag Flags
	name string
}{
	{Myself, "myself"}, {Master, "master"}, {Replica, "slave"}, {PFail, "fail?"}, {Failed, "fail"},
	{Handshake, "handshake"}, {NoAddr, "noaddr"}, {NoFailover, "nofailover"},
}

const noFlags = "noflags"

// Has reports whether any of these flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// String writes the flags as CLUSTER NODES does.
func (f Flags) String() string {
	var names []string
	for _, named := range flagNames {
		if f.Has(named.flag) {
			names = append(names, named.name)
		}
	}
	if names == nil {
		return noFlags
	}
	return strings.Join(names, ",")
}

// ParseFlag reads one of the names that String writes.
func ParseFlag(name string) (Flags, bool) {
	for _, named := range flagNames {
		if named.name == name {
			return named.flag, true
		}
	}
	return 0, name == noFlags
}
