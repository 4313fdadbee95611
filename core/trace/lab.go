package trace

// Events of the world around the nodes.
const (
	// Input: the line Text was entered in the terminal Actor, at the prompt Names[0].
	Input Kind = "input"
	// Interrupt: Ctrl-C was pressed there.
	Interrupt Kind = "interrupt"
	// Output: the terminal Actor printed Text, which need not be whole lines.
	Output Kind = "output"

	// Formed: a cluster of the nodes Names was put in place.
	Formed Kind = "formed"
	// Started, Crashed, Exited, Paused and Continued: what became of the process of the node Subject.
	Started   Kind = "started"
	Crashed   Kind = "crashed"
	Exited    Kind = "exited"
	Paused    Kind = "paused"
	Continued Kind = "continued"
	// Wiped: the node Subject lost its disk. Removed: it was taken away for good.
	Wiped   Kind = "wiped"
	Removed Kind = "removed"
	// HostLost: the machine Text lost power, with the nodes Names on it.
	HostLost Kind = "host-lost"
	// Partitioned: Names are cut off from the rest.
	Partitioned Kind = "partitioned"
	// Cut: nothing gets from Subject to Peer.
	Cut Kind = "cut"
	// Slowed: traffic of Subject (with Peer alone, if set) takes Duration longer. Text is
	// "replication" if only that is slowed.
	Slowed Kind = "slowed"
	// Healed: the network is whole and fast again.
	Healed Kind = "healed"
	// Unreachable: the client Actor could not get through to the address Peer, for Reason.
	Unreachable Kind = "unreachable"
)

// Why a client did not get through.
const (
	NobodyListens Reason = "nobody-listens"
	NoSuchHost    Reason = "no-such-host"
	CutOff        Reason = "cut-off"
	NodePaused    Reason = "node-paused"
)
