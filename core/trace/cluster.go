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

// Why a node was added or removed (NodeAdded, NodeRemoved).
const (
	// MeetCommand: CLUSTER MEET named its address, and it answered.
	MeetCommand Reason = "meet-command"
	// MeetReceived: it sent us a MEET, and answered our handshake in return.
	MeetReceived Reason = "meet-received"
	// Gossiped: Peer, whom we know, mentioned it.
	Gossiped Reason = "gossiped"
	// HandshakeTimedOut: nothing answered at the address Subject within the node timeout.
	HandshakeTimedOut Reason = "handshake-timed-out"
	// ForgetCommand: CLUSTER FORGET removed it, and bans it for Duration.
	ForgetCommand Reason = "forget-command"
	// ForgetGossiped: Peer passed on such a ban.
	ForgetGossiped Reason = "forget-gossiped"
	// ResetCommand: CLUSTER RESET made it forget all Count peers, so there is no Subject (also for SlotsAssigned).
	ResetCommand Reason = "reset-command"
	// AddressTaken: a node with another ID answers at its address, so it stays listed with none.
	AddressTaken Reason = "address-taken"
)

// Why a node's health changed (Suspected, MarkedFailed, Recovered).
const (
	// PingTimedOut: neither a PONG nor anything else came from it for the node timeout.
	PingTimedOut Reason = "ping-timed-out"
	// QuorumReached: we suspect it, and so do Count of the Needed masters.
	QuorumReached Reason = "quorum-reached"
	// FailReceived: Peer announced that the quorum was reached, which is taken on trust.
	FailReceived Reason = "fail-received"
	// PongReceived: it was only suspected, and has answered.
	PongReceived Reason = "pong-received"
	// BackWithoutSlots: it had failed and answers again; as it owns no slots, it is cleared at once.
	BackWithoutSlots Reason = "back-without-slots"
	// BackUnreplaced: it answers again, and nobody took its slots in two node timeouts.
	BackUnreplaced Reason = "back-unreplaced"
)

// The forms of failover (FailoverRequested, ElectionScheduled, ElectionStarted, Promoted).
const (
	// FailoverAutomatic: the master is FAIL, and a majority of masters must vote.
	FailoverAutomatic Reason = "failover-automatic"
	// FailoverManual: CLUSTER FAILOVER; the master stops writes until the replica has caught up.
	FailoverManual Reason = "failover-manual"
	// FailoverForce: CLUSTER FAILOVER FORCE; the master is not asked, but votes are still needed.
	FailoverForce Reason = "failover-force"
	// FailoverTakeover: CLUSTER FAILOVER TAKEOVER; no votes, the replica raises its own epoch.
	FailoverTakeover Reason = "failover-takeover"
)

// Why a replica is not taking over (FailoverBlocked, view.Election.Blocked).
const (
	// MasterNotFailed: its master is not FAIL: only suspected, or healthy (also for VoteRefused).
	MasterNotFailed Reason = "master-not-failed"
	// MasterHasNoSlots: its master owns no slots, so there is nothing to take over.
	MasterHasNoSlots Reason = "master-has-no-slots"
	// FailoverDisabled: cluster-replica-no-failover is set.
	FailoverDisabled Reason = "failover-disabled"
	// NeverSynced: it has never completed a sync with its master, so it has no data worth serving.
	NeverSynced Reason = "never-synced"
	// DataTooOld: it lost its master longer ago than cluster-replica-validity-factor allows.
	DataTooOld Reason = "data-too-old"
	// WaitingDelay: it waits out its rank's delay, so that FAIL spreads and better replicas go first.
	WaitingDelay Reason = "waiting-delay"
	// WaitingVotes: it has asked, and has Count of the Needed votes.
	WaitingVotes Reason = "waiting-votes"
	// ElectionExpired: it got Count of the Needed votes in time, and must wait before it asks again.
	ElectionExpired Reason = "election-expired"
	// WaitingOffset: in a manual failover, it has yet to reach the offset where its master paused.
	WaitingOffset Reason = "waiting-offset"
	// ManualTimedOut: a manual failover did not finish in five seconds, and was given up.
	ManualTimedOut Reason = "manual-timed-out"
)

// Why a vote was refused (VoteRefused; see also MasterNotFailed).
const (
	// NotAVoter: only masters that own slots vote. It is never traced: most nodes would say it.
	NotAVoter Reason = "not-a-voter"
	// EpochTooOld: the request's epoch is below the voter's currentEpoch.
	EpochTooOld Reason = "epoch-too-old"
	// AlreadyVoted: the voter has given its one vote of this epoch.
	AlreadyVoted Reason = "already-voted"
	// NotAReplica: the voter does not know the asker as a replica of any master.
	NotAReplica Reason = "not-a-replica"
	// VotedRecently: it voted for a replica of this master less than two node timeouts ago.
	VotedRecently Reason = "voted-recently"
	// ClaimOutdated: a slot that the asker wants has an owner, Subject, with a higher configEpoch.
	ClaimOutdated Reason = "claim-outdated"
)

// Why a node follows a new master (BecameReplica).
const (
	// ReplicateCommand: CLUSTER REPLICATE told it to.
	ReplicateCommand Reason = "replicate-command"
	// LostLastSlot: it was a master, and Subject now owns the last of its slots.
	LostLastSlot Reason = "lost-last-slot"
	// MasterReplaced: it was a replica, and Subject now owns the last of its master's slots.
	MasterReplaced Reason = "master-replaced"
	// MasterBecameReplica: its master now follows Subject, and replicas do not form chains.
	MasterBecameReplica Reason = "master-became-replica"
	// ReplicaMigration: Subject had no working replica, and this node's master had one to spare.
	ReplicaMigration Reason = "replica-migration"
)

// Why slots changed hands or closed (SlotsAssigned, SlotClosed).
const (
	// AddSlotsCommand: CLUSTER ADDSLOTS or ADDSLOTSRANGE.
	AddSlotsCommand Reason = "addslots-command"
	// DelSlotsCommand: CLUSTER DELSLOTS, DELSLOTSRANGE or FLUSHSLOTS. Other nodes are not told.
	DelSlotsCommand Reason = "delslots-command"
	// SetSlotCommand: CLUSTER SETSLOT.
	SetSlotCommand Reason = "setslot-command"
	// ClaimedFree: Subject claims them, and they had no owner.
	ClaimedFree Reason = "claimed-free"
	// ClaimedReleased: Subject claims them, and Peer had stopped claiming them.
	ClaimedReleased Reason = "claimed-released"
	// ClaimedHigherEpoch: Subject claims them with a higher configEpoch than Peer's.
	ClaimedHigherEpoch Reason = "claimed-higher-epoch"
	// OwnerGone: Peer was forgotten or became a replica, which leaves them without an owner. A slot
	// also closes for this reason, when either end of its move is gone.
	OwnerGone Reason = "owner-gone"
	// KeysFound: at its start the node held keys in a slot that it does not own (also SlotImporting).
	KeysFound Reason = "keys-found"
)

// Why a node took a new configEpoch (EpochRaised; see also FailoverTakeover).
const (
	// EpochCollision: the master Peer had the same one, and the smaller ID moves on.
	EpochCollision Reason = "epoch-collision"
	// SlotImported: it was given a slot that it was importing, and its claim must beat the old one.
	SlotImported Reason = "slot-imported"
	// EpochCommand: CLUSTER BUMPEPOCH or SET-CONFIG-EPOCH.
	EpochCommand Reason = "epoch-command"
)

// Why cluster_state is fail (StateFail, view.Node.Down).
const (
	// SlotsUncovered: Count slots have no owner, and full coverage is required.
	SlotsUncovered Reason = "slots-uncovered"
	// OwnerFailed: Subject owns slots and is FAIL, and full coverage is required.
	OwnerFailed Reason = "owner-failed"
	// Minority: it reaches only Count of the Needed masters.
	Minority Reason = "minority"
	// RejoinDelay: it was in a minority a moment ago, and waits to hear whether it was replaced.
	RejoinDelay Reason = "rejoin-delay"
	// JustStarted: a master stays down for its first two seconds, for the same reason.
	JustStarted Reason = "just-started"
)
