package trace

// Events that move or destroy data.
const (
	// Replicated: the replica Actor applied Command from its master Peer, and stands at Position.
	Replicated Kind = "replicated"
	// SyncStarted: the replica Actor asked its master Peer to continue, and must take a snapshot
	// instead, for Reason.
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
	// KeysMigrated: the node moved the keys Names (Count of them, in Slots) to Peer, and was frozen
	// for Duration.
	KeysMigrated Kind = "keys-migrated"
	// KeysDropped: the node deleted Count keys in Slots, which it no longer owns.
	KeysDropped Kind = "keys-dropped"
)
