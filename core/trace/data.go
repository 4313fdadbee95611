package trace

// Events that move or destroy data.
const (
	// Replicated: the replica Actor applied Command from its master Peer, and stands at Position.
	Replicated Kind = "replicated"
	// SyncStarted: the replica Actor asked its master Peer to continue, and must take a snapshot
	// instead, for Reason. The master first waits Duration for other replicas.
	SyncStarted Kind = "sync-started"
	// Synced: it replaced its data with Count keys from Peer, and stands at Position.
	Synced Kind = "synced"
	// Resumed: it continues from Peer's backlog, at Position.
	Resumed Kind = "resumed"
	// MasterLost: its link to Peer broke.
	MasterLost Kind = "master-lost"
	// HistoryForked: the node's writes now go under the replication ID in Position, which shares the
	// history Text up to that offset.
	HistoryForked Kind = "history-forked"
	// Loaded: at its start the node read Count keys from its disk, for Reason.
	Loaded Kind = "loaded"
	// Persisted: the node's disk now holds its keys as they were Duration ago, in the file that Reason names.
	Persisted Kind = "persisted"
	// KeysMigrated: the node moved the keys Names (Count of them, in Slots) to Peer, and was frozen
	// for Duration. Their deletion follows Position.
	KeysMigrated Kind = "keys-migrated"
	// KeysDropped: the node deleted Count keys in Slots, which it no longer owns. That follows Position.
	KeysDropped Kind = "keys-dropped"
)

// Why a replica must take a snapshot (SyncStarted).
const (
	// FirstSync: it has never shared a history with any master.
	FirstSync Reason = "first-sync"
	// OtherHistory: the master does not continue the history that it holds. Either may have restarted
	// empty, or it holds writes that the master never had.
	OtherHistory Reason = "other-history"
	// BacklogOverrun: same history, but the writes that it missed are no longer in the master's backlog.
	BacklogOverrun Reason = "backlog-overrun"
)

// Why a replica's link ended (MasterLost). Text has the error.
const (
	// MasterClosed: the connection was closed or reset.
	MasterClosed Reason = "master-closed"
	// MasterSilent: nothing came for repl-timeout.
	MasterSilent Reason = "master-silent"
	// MasterUnintelligible: the master sent a command or a value that slotlab lacks.
	MasterUnintelligible Reason = "master-unintelligible"
)

// Where a starting node's keys came from (Loaded), or where they went (Persisted).
const (
	FromSnapshot Reason = "from-snapshot"
	FromAOF      Reason = "from-aof"
	// NothingSaved: there was no data file, so it starts empty.
	NothingSaved Reason = "nothing-saved"
)
