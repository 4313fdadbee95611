package trace

// Events of the cluster protocol. The Actor is the node whose belief changed or that decided.
const (
	// Sent: Message left for Peer. Subject is the node that a FAIL or UPDATE is about.
	Sent Kind = "sent"
	// NodeAdded and NodeRemoved: Subject entered or left the node's table, for Reason.
	NodeAdded   Kind = "node-added"
	NodeRemoved Kind = "node-removed"
	// Suspected: Subject is PFAIL, after a ping went unanswered for Duration.
	Suspected Kind = "suspected"
	// Reported: the master Peer also suspects Subject, which makes Count of the Needed masters.
	Reported Kind = "reported"
	// MarkedFailed: Subject is FAIL, for Reason: Count of Needed masters agree, or Peer said so.
	MarkedFailed Kind = "marked-failed"
	// Recovered: Subject is no longer PFAIL or FAIL, for Reason.
	Recovered Kind = "recovered"
	// FailoverRequested: a manual failover of the master Subject began, in the form given by Reason.
	FailoverRequested Kind = "failover-requested"
	// FailoverBlocked: the replica cannot replace Subject now, for Reason.
	FailoverBlocked Kind = "failover-blocked"
	// ElectionScheduled: the replica of Subject, of rank Count, will ask for votes after Duration.
	ElectionScheduled Kind = "election-scheduled"
	// ElectionStarted: it asks for Needed votes in Epoch to replace Subject; there are Count voters.
	ElectionStarted Kind = "election-started"
	// VoteGranted and VoteRefused: the answer to Peer's request in Epoch; a refusal has a Reason.
	VoteGranted Kind = "vote-granted"
	VoteRefused Kind = "vote-refused"
	// VoteCounted: Peer's vote in Epoch makes Count of the Needed.
	VoteCounted Kind = "vote-counted"
	// Promoted: the node replaced Subject and took its Slots with configEpoch Epoch, for Reason.
	Promoted Kind = "promoted"
	// BecameReplica: the node now follows Subject, for Reason.
	BecameReplica Kind = "became-replica"
	// SlotsAssigned: the node now believes that Subject (nobody, if empty) owns Slots with configEpoch
	// Epoch, for Reason. Peer owned them before.
	SlotsAssigned Kind = "slots-assigned"
	// SlotMigrating and SlotImporting: the slot in Slots is open, towards or from Peer.
	SlotMigrating Kind = "slot-migrating"
	SlotImporting Kind = "slot-importing"
	// SlotClosed: it is no longer open.
	SlotClosed Kind = "slot-closed"
	// EpochRaised: the node's configEpoch is now Epoch, for Reason.
	EpochRaised Kind = "epoch-raised"
	// StateOK and StateFail: cluster_state changed. A failure has a Reason, and may name a Subject.
	StateOK   Kind = "state-ok"
	StateFail Kind = "state-fail"
)
