package config

import (
	"slices"
	"strings"
	"time"
)

// directive is one row of the table.
type directive struct {
	// names is the name, then the alias if there is one, with a space between.
	names string
	value
	traits traits
}

type traits uint8

const (
	mutable traits = 0
	// immutable directives are read only at the start.
	immutable traits = 1 << iota
	// protected ones can be set only as enable-protected-configs allows.
	protected
	// hidden ones match no pattern of CONFIG GET, only their name.
	hidden
	// secret values are kept off the screen.
	secret
	// inert ones are checked and remembered, and have no effect.
	inert
)

func (d directive) name() string {
	name, _, _ := strings.Cut(d.names, " ")
	return name
}

func (d directive) is(t traits) bool { return d.traits&t != 0 }

// table is all directives, bound to one Config. Every table has the same order.
type table []directive

func (c *Config) table() table {
	return slices.Concat(c.serverRows(), c.dataRows(), c.clusterRows(), c.replicationRows(), c.persistenceRows(), c.inertRows())
}

var rowByName = func() map[string]int {
	rows := map[string]int{}
	for i, d := range Default().table() {
		for name := range strings.FieldsSeq(d.names) {
			rows[name] = i
		}
	}
	return rows
}()

func (t table) find(name string) (directive, bool) {
	i, ok := rowByName[strings.ToLower(name)]
	return t[i], ok
}

func (c *Config) serverRows() table {
	return table{
		{"port", port(&c.Port), immutable},
		{"bind", words(&c.Bind), immutable},
		{"dir", text(&c.Dir), immutable | protected},
		{"logfile", text(&c.LogFile), immutable},
		{"loglevel", logLevel(&c.LogLevel), mutable},
		{"daemonize", boolean(&c.Daemonize), immutable | inert},
		{"always-show-logo", boolean(&c.AlwaysShowLogo), immutable},
		{"protected-mode", boolean(&c.ProtectedMode), mutable},
		{"requirepass", text(&c.RequirePass), secret},
		{"enable-debug-command", enum(&c.EnableDebugCommand, "no", "yes", "local"), immutable},
		{"enable-protected-configs", enum(&c.EnableProtectedConfigs, "no", "yes", "local"), immutable},
		{"maxclients", integer(&c.MaxClients, 1, 1<<32-1), mutable},
		{"timeout", seconds(&c.Timeout, 0), mutable},
		{"client-query-buffer-limit", memory(&c.ClientQueryBufferLimit, 1<<20), mutable},
		{"proto-max-bulk-len", memory(&c.ProtoMaxBulkLen, 1<<20), mutable},
		{"client-output-buffer-limit", outputLimits(&c.OutputLimits), mutable},
		{"shutdown-on-sigterm", shutdownFlags(&c.ShutdownOnSigterm), mutable},
		{"shutdown-timeout", seconds(&c.ShutdownTimeout, 0), mutable},
	}
}

func (c *Config) dataRows() table {
	policy := enum(&c.MaxMemoryPolicy, "volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl", "volatile-lrm",
		"allkeys-lru", "allkeys-lfu", "allkeys-random", "allkeys-lrm", "noeviction")
	return table{
		{"maxmemory", memory(&c.MaxMemory, 0), mutable},
		{"maxmemory-policy", policy.lacking("the lrm eviction policies", func(s string) bool { return strings.HasSuffix(s, "-lrm") }), mutable},
		{"maxmemory-samples", integer(&c.MaxMemorySamples, 1, 64), mutable},
		{"lfu-log-factor", integer(&c.LFULogFactor, 0, maxInt), mutable},
		{"lfu-decay-time", duration(&c.LFUDecayTime, time.Minute, 0, maxInt), mutable},
		{"notify-keyspace-events", events(&c.NotifyKeyspaceEvents), mutable},
		{"slowlog-log-slower-than", duration(&c.SlowlogLogSlowerThan, time.Microsecond, -1, maxLong), mutable},
		{"slowlog-max-len", integer(&c.SlowlogMaxLen, 0, maxLong), mutable},
	}
}

func (c *Config) clusterRows() table {
	return table{
		{"cluster-enabled", boolean(&c.ClusterEnabled), immutable},
		{"cluster-config-file", text(&c.ClusterConfigFile), immutable},
		{"cluster-port", port(&c.ClusterPort), immutable},
		{"cluster-node-timeout", millis(&c.ClusterNodeTimeout), mutable},
		{"cluster-ping-interval", millis(&c.ClusterPingInterval), hidden},
		{"cluster-require-full-coverage", boolean(&c.ClusterRequireFullCoverage), mutable},
		{"cluster-allow-reads-when-down", boolean(&c.ClusterAllowReadsWhenDown), mutable},
		{"cluster-allow-pubsubshard-when-down", boolean(&c.ClusterAllowPubSubShardWhenDown), mutable},
		{"cluster-allow-replica-migration", boolean(&c.ClusterAllowReplicaMigration), mutable},
		{"cluster-migration-barrier", integer(&c.ClusterMigrationBarrier, 0, maxInt), mutable},
		{"cluster-replica-validity-factor cluster-slave-validity-factor", integer(&c.ClusterReplicaValidityFactor, 0, maxInt), mutable},
		{"cluster-replica-no-failover cluster-slave-no-failover", boolean(&c.ClusterReplicaNoFailover), mutable},
		{"cluster-announce-ip", text(&c.ClusterAnnounceIP).checked(checkAnnouncedIP), mutable},
		{"cluster-announce-port", port(&c.ClusterAnnouncePort), mutable},
		{"cluster-announce-tls-port", port(&c.ClusterAnnounceTLSPort), mutable},
		{"cluster-announce-bus-port", port(&c.ClusterAnnounceBusPort), mutable},
		{"cluster-announce-hostname", text(&c.ClusterAnnounceHostname).checked(checkHostname), mutable},
		{"cluster-announce-human-nodename", text(&c.ClusterAnnounceHumanNodename).checked(checkNodename), mutable},
		{"cluster-preferred-endpoint-type", enum(&c.ClusterPreferredEndpointType, "ip", "hostname", "unknown-endpoint"), mutable},
		{"cluster-link-sendbuf-limit", memory(&c.ClusterLinkSendbufLimit, 0), mutable},
		{"cluster-slot-stats-enabled", slotStats(&c.ClusterSlotStats), mutable},
	}
}

func (c *Config) replicationRows() table {
	return table{
		{"replicaof slaveof", master(&c.ReplicaOf), immutable},
		{"masteruser", text(&c.MasterUser), mutable},
		{"masterauth", text(&c.MasterAuth), secret},
		{"replica-read-only slave-read-only", boolean(&c.ReplicaReadOnly), mutable},
		{"replica-serve-stale-data slave-serve-stale-data", boolean(&c.ReplicaServeStaleData), mutable},
		{"replica-ignore-maxmemory slave-ignore-maxmemory", boolean(&c.ReplicaIgnoreMaxMemory), mutable},
		{"replica-priority slave-priority", integer(&c.ReplicaPriority, 0, maxInt), mutable},
		{"replica-announce-ip slave-announce-ip", text(&c.ReplicaAnnounceIP), mutable},
		{"replica-announce-port slave-announce-port", port(&c.ReplicaAnnouncePort), mutable},
		{"repl-backlog-size", memory(&c.ReplBacklogSize, 1), mutable},
		{"repl-diskless-sync", boolean(&c.ReplDisklessSync), mutable},
		{"repl-diskless-sync-delay", seconds(&c.ReplDisklessSyncDelay, 0), mutable},
		{"repl-diskless-sync-max-replicas", integer(&c.ReplDisklessSyncMaxReplicas, 0, maxInt), mutable},
		{"repl-ping-replica-period repl-ping-slave-period", seconds(&c.ReplPingReplicaPeriod, 1), mutable},
		{"repl-timeout", seconds(&c.ReplTimeout, 1), mutable},
		{"min-replicas-to-write min-slaves-to-write", integer(&c.MinReplicasToWrite, 0, maxInt), mutable},
		{"min-replicas-max-lag min-slaves-max-lag", seconds(&c.MinReplicasMaxLag, 0), mutable},
		{"key-load-delay", duration(&c.KeyLoadDelay, time.Microsecond, 0, maxInt), hidden},
		{"rdb-key-save-delay", duration(&c.RDBKeySaveDelay, time.Microsecond, 0, maxInt), hidden},
	}
}

func (c *Config) persistenceRows() table {
	return table{
		{"save", savePoints(&c.Save), mutable},
		{"dbfilename", baseName(&c.DBFilename, "dbfilename", "filename"), protected},
		{"stop-writes-on-bgsave-error", boolean(&c.StopWritesOnBgsaveError), mutable},
		{"appendonly", boolean(&c.AppendOnly), mutable},
		{"appenddirname", baseName(&c.AppendDirname, "appenddirname", "dirname"), immutable},
		{"appendfilename", baseName(&c.AppendFilename, "appendfilename", "filename"), immutable},
		{"appendfsync", enum(&c.AppendFsync, "everysec", "always", "no"), mutable},
		{"aof-load-truncated", boolean(&c.AOFLoadTruncated), mutable},
		{"auto-aof-rewrite-percentage", integer(&c.AutoAOFRewritePercentage, 0, maxInt), mutable},
		{"auto-aof-rewrite-min-size", memory(&c.AutoAOFRewriteMinSize, 0), mutable},
	}
}
