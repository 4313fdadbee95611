// Package config is a node's settings: redis.conf, redis-server's flags, and CONFIG GET, SET and
// REWRITE. One table of directives drives them all.
package config

import (
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
)

// Config holds the settings that slotlab acts on, named after their directives. CONFIG SET changes it
// in place, so read a field when it is needed instead of keeping a copy. Sizes are in bytes.
type Config struct {
	// File is the redis.conf that the node was started with, or "".
	File string

	// The process. Dir is relative to where it was started, and other paths are relative to Dir.
	Port           int
	Bind           []string // "*" is every IPv4 address, "::*" every IPv6 one; a leading "-" makes one optional
	Dir            string
	LogFile        string // "" is standard output
	LogLevel       LogLevel
	Daemonize      bool
	AlwaysShowLogo bool

	// Access.
	ProtectedMode          bool
	RequirePass            string
	EnableDebugCommand     Access
	EnableProtectedConfigs Access
	RenamedCommands        []Rename

	// Connections.
	MaxClients             int
	Timeout                time.Duration
	ClientQueryBufferLimit int64
	ProtoMaxBulkLen        int64
	OutputLimits           OutputLimits

	// Data.
	MaxMemory            int64
	MaxMemoryPolicy      string
	MaxMemorySamples     int
	LFULogFactor         int
	LFUDecayTime         time.Duration
	NotifyKeyspaceEvents Events
	SlowlogLogSlowerThan time.Duration // negative is off
	SlowlogMaxLen        int

	// The cluster.
	ClusterEnabled                  bool
	ClusterConfigFile               string
	ClusterPort                     int // zero is Port + 10000: see BusPort
	ClusterNodeTimeout              time.Duration
	ClusterPingInterval             time.Duration // zero is half the node timeout
	ClusterRequireFullCoverage      bool
	ClusterAllowReadsWhenDown       bool
	ClusterAllowPubSubShardWhenDown bool
	ClusterAllowReplicaMigration    bool
	ClusterMigrationBarrier         int
	ClusterReplicaValidityFactor    int
	ClusterReplicaNoFailover        bool
	ClusterAnnounceIP               string
	ClusterAnnouncePort             int
	ClusterAnnounceTLSPort          int
	ClusterAnnounceBusPort          int
	ClusterAnnounceHostname         string
	ClusterAnnounceHumanNodename    string
	ClusterPreferredEndpointType    string // ip, hostname or unknown-endpoint
	ClusterLinkSendbufLimit         int64
	ClusterSlotStats                SlotStats

	// Replication.
	ReplicaOf                   client.Address // its Host is empty on a master
	MasterUser, MasterAuth      string
	ReplicaReadOnly             bool
	ReplicaServeStaleData       bool
	ReplicaIgnoreMaxMemory      bool
	ReplicaPriority             int
	ReplicaAnnounceIP           string
	ReplicaAnnouncePort         int
	ReplBacklogSize             int64
	ReplDisklessSync            bool
	ReplDisklessSyncDelay       time.Duration
	ReplDisklessSyncMaxReplicas int
	ReplPingReplicaPeriod       time.Duration
	ReplTimeout                 time.Duration
	MinReplicasToWrite          int
	MinReplicasMaxLag           time.Duration
	KeyLoadDelay                time.Duration
	RDBKeySaveDelay             time.Duration

	// Persistence.
	Save                     []SavePoint
	DBFilename               string
	StopWritesOnBgsaveError  bool
	AppendOnly               bool
	AppendDirname            string
	AppendFilename           string
	AppendFsync              Fsync
	AOFLoadTruncated         bool
	AutoAOFRewritePercentage int
	AutoAOFRewriteMinSize    int64
	ShutdownOnSigterm        ShutdownFlags
	ShutdownTimeout          time.Duration

	// unapplied holds what was given to directives that have no effect here, for CONFIG GET and REWRITE.
	unapplied map[string]string
}

// Default returns Redis's defaults, except that a node listens on loopback only.
func Default() *Config {
	return &Config{
		Port: 6379, Bind: []string{"127.0.0.1"}, Dir: ".", LogLevel: Notice,
		ProtectedMode: true, EnableDebugCommand: Nobody, EnableProtectedConfigs: Nobody,

		MaxClients: 10000, ClientQueryBufferLimit: 1 << 30, ProtoMaxBulkLen: resp.MaxBulk,
		OutputLimits: OutputLimits{
			Replica: OutputLimit{256 << 20, 64 << 20, time.Minute},
			PubSub:  OutputLimit{32 << 20, 8 << 20, time.Minute},
		},

		MaxMemoryPolicy: "noeviction", MaxMemorySamples: 5, LFULogFactor: 10, LFUDecayTime: time.Minute,
		SlowlogLogSlowerThan: 10 * time.Millisecond, SlowlogMaxLen: 128,

		ClusterConfigFile: "nodes.conf", ClusterNodeTimeout: 15 * time.Second,
		ClusterRequireFullCoverage: true, ClusterAllowPubSubShardWhenDown: true, ClusterAllowReplicaMigration: true,
		ClusterMigrationBarrier: 1, ClusterReplicaValidityFactor: 10, ClusterPreferredEndpointType: "ip",

		ReplicaReadOnly: true, ReplicaServeStaleData: true, ReplicaIgnoreMaxMemory: true, ReplicaPriority: 100,
		ReplBacklogSize: 1 << 20, ReplDisklessSync: true, ReplDisklessSyncDelay: 5 * time.Second,
		ReplPingReplicaPeriod: 10 * time.Second, ReplTimeout: time.Minute, MinReplicasMaxLag: 10 * time.Second,

		Save:       []SavePoint{{time.Hour, 1}, {5 * time.Minute, 100}, {time.Minute, 10000}},
		DBFilename: "dump.rdb", StopWritesOnBgsaveError: true,
		AppendDirname: "appendonlydir", AppendFilename: "appendonly.aof", AppendFsync: EverySecond,
		AOFLoadTruncated: true, AutoAOFRewritePercentage: 100, AutoAOFRewriteMinSize: 64 << 20,
		ShutdownTimeout: 10 * time.Second,
	}
}

// BusPort returns the port that the cluster bus listens on.
func (c *Config) BusPort() int {
	if c.ClusterPort != 0 {
		return c.ClusterPort
	}
	return c.Port + 10000
}

// Path returns where a file that the settings name lies.
func (c *Config) Path(name string) string {
	if isAbs(name) {
		return name
	}
	return c.Dir + "/" + name
}

// isAbs knows Windows's absolute paths too, which package path does not.
func isAbs(name string) bool {
	return name != "" && (name[0] == '/' || name[0] == '\\') || len(name) > 2 && name[1] == ':'
}
