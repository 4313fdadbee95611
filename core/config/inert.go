package config

import "strings"

// inertRows are the other directives of Redis 8.8. Most tune what slotlab does not have: jemalloc,
// threads, forks. Those whose silent loss would leave a node open are refused instead.
func (c *Config) inertRows() table {
	rows := append(tunables(), refused()...)
	for i, row := range rows {
		rows[i].value, rows[i].traits = c.remembered(row.name(), row.value), row.traits|inert
	}
	return rows
}

// remembered keeps in the Config what a value without a field there was set to.
func (c *Config) remembered(name string, v value) value {
	return value{words: v.words,
		get: func() string {
			if given, ok := c.unapplied[name]; ok {
				return given
			}
			return v.get()
		},
		set: func(text string) error {
			if err := v.set(text); err != nil {
				return err
			}
			if c.unapplied == nil {
				c.unapplied = map[string]string{}
			}
			c.unapplied[name] = v.get()
			return nil
		},
	}
}

func yes() value                             { return boolean(new(true)) }
func no() value                              { return boolean(new(false)) }
func anyText(initial string) value           { return text(&initial) }
func anyWords(initial string) value          { return words(new(strings.Fields(initial))) }
func number(n, lowest, highest int64) value  { return integer(&n, lowest, highest) }
func size(n, lowest int64) value             { return memory(&n, lowest) }
func oneOf(initial, names string) value      { return enum(&initial, strings.Fields(names)...) }
func otherThan(off string) func(string) bool { return func(s string) bool { return s != off } }

func refused() table {
	return table{
		{"aclfile", anyText("").lacking("ACL users", otherThan("")), immutable},
		{"tls-port", number(0, 0, maxPort).lacking("TLS", otherThan("0")), mutable},
		{"tls-cluster", no().lacking("TLS", otherThan("no")), mutable},
		{"tls-replication", no().lacking("TLS", otherThan("no")), mutable},
		// Valkey's own directive. Its cli reads it before it moves a slot, and aborts if there is none.
		{"cluster-databases", anyText("1").checked(func(string) error { return errDirective }), hidden},
	}
}

// databases always reads 1, whatever it is given.
func databases() value {
	v := number(1, 1, maxInt)
	v.get = func() string { return "1" }
	return v
}

func tunables() table {
	return table{
		{"acl-pubsub-default", oneOf("resetchannels", "allchannels resetchannels"), mutable},
		{"acllog-max-len", number(128, 0, maxLong), mutable},
		{"active-defrag-cycle-max", number(25, 1, 99), mutable},
		{"active-defrag-cycle-min", number(1, 1, 99), mutable},
		{"active-defrag-ignore-bytes", size(104857600, 1), mutable},
		{"active-defrag-max-scan-fields", number(1000, 1, maxLong), mutable},
		{"active-defrag-threshold-lower", number(10, 0, 1000), mutable},
		{"active-defrag-threshold-upper", number(100, 0, 1000), mutable},
		{"active-expire-effort", number(1, 1, 10), mutable},
		{"activedefrag", no(), mutable},
		{"activerehashing", yes(), mutable},
		{"aof-disable-auto-gc", no(), hidden},
		{"aof-load-corrupt-tail-max-size", number(0, 0, maxLong), mutable},
		{"aof-rewrite-cpulist aof_rewrite_cpulist", anyText(""), immutable},
		{"aof-rewrite-incremental-fsync", yes(), mutable},
		{"aof-timestamp-enabled", no(), mutable},
		{"aof-use-rdb-preamble", yes(), mutable},
		{"array-slice-size", number(4096, 256, 65536), mutable},
		{"array-sparse-kmax", number(10, 0, 256), mutable},
		{"array-sparse-kmin", number(5, 0, 256), mutable},
		{"bgsave-cpulist bgsave_cpulist", anyText(""), immutable},
		{"bind-source-addr", anyText(""), mutable},
		{"bio-cpulist bio_cpulist", anyText(""), immutable},
		{"busy-reply-threshold lua-time-limit", number(5000, 0, maxLong), mutable},
		{"cluster-compatibility-sample-ratio", number(0, 0, 100), mutable},
		{"cluster-slot-migration-handoff-max-lag-bytes", size(1048576, 0), mutable},
		{"cluster-slot-migration-max-archived-tasks", number(32, 1, maxInt), hidden},
		{"cluster-slot-migration-sync-buffer-drain-timeout", number(60000, 0, maxLong), hidden},
		{"cluster-slot-migration-write-pause-timeout", number(10000, 0, maxLong), mutable},
		{"crash-log-enabled", yes(), mutable},
		{"crash-memcheck-enabled", yes(), mutable},
		{"databases", databases(), immutable},
		{"disable-thp", yes(), immutable},
		{"dynamic-hz", yes(), mutable},
		{"enable-module-command", oneOf("no", "no yes local"), immutable},
		{"hash-max-listpack-entries hash-max-ziplist-entries", number(512, 0, maxLong), mutable},
		{"hash-max-listpack-value hash-max-ziplist-value", size(64, 0), mutable},
		{"hide-user-data-from-log", no(), mutable},
		{"hll-sparse-max-bytes", size(3000, 0), mutable},
		{"hz", number(10, 0, maxInt), mutable},
		{"ignore-warnings", anyText(""), mutable},
		{"io-threads", number(1, 1, 128), immutable},
		{"io-threads-do-reads", no(), immutable | hidden},
		{"jemalloc-bg-thread", yes(), mutable},
		{"key-memory-histograms", no(), mutable},
		{"latency-monitor-threshold", number(0, 0, maxLong), mutable},
		{"latency-tracking", yes(), mutable},
		{"latency-tracking-info-percentiles", anyWords("50 99 99.9"), mutable},
		{"lazyfree-lazy-eviction", no(), mutable},
		{"lazyfree-lazy-expire", no(), mutable},
		{"lazyfree-lazy-server-del", no(), mutable},
		{"lazyfree-lazy-user-del", no(), mutable},
		{"lazyfree-lazy-user-flush", no(), mutable},
		{"list-compress-depth", number(0, 0, maxInt), mutable},
		{"list-max-listpack-size list-max-ziplist-size", number(-2, -maxInt-1, maxInt), mutable},
		{"loading-process-events-interval-bytes", size(524288, 1024), hidden},
		{"locale-collate", anyText(""), mutable},
		{"lookahead", number(16, 1, maxInt), mutable},
		{"max-new-connections-per-cycle", number(10, 1, 1000), mutable},
		{"max-new-tls-connections-per-cycle", number(1, 1, 1000), mutable},
		{"maxmemory-clients", anyText("0"), mutable},
		{"maxmemory-eviction-tenacity", number(10, 0, 100), mutable},
		{"no-appendfsync-on-rewrite", no(), mutable},
		{"oom-score-adj", oneOf("no", "no yes relative absolute"), mutable},
		{"oom-score-adj-values", anyWords("0 200 800"), mutable},
		{"pidfile", anyText(""), immutable},
		{"prefetch-batch-max-size", number(16, 0, 128), hidden},
		{"proc-title-template", anyText("{title} {listen-addr} {server-mode}"), mutable},
		{"propagation-error-behavior", oneOf("ignore", "ignore panic panic-on-replicas"), mutable},
		{"rdb-del-sync-files", no(), mutable},
		{"rdb-save-incremental-fsync", yes(), mutable},
		{"rdbchecksum", yes(), immutable},
		{"rdbcompression", yes(), mutable},
		{"repl-backlog-ttl", number(3600, 0, maxLong), mutable},
		{"repl-disable-tcp-nodelay", no(), mutable},
		{"repl-diskless-load", oneOf("disabled", "disabled on-empty-db swapdb flushdb"), mutable},
		{"repl-rdb-channel", yes(), hidden},
		{"replica-announced", yes(), mutable},
		{"replica-full-sync-buffer-limit", size(0, 0), mutable},
		{"replica-ignore-disk-write-errors", no(), mutable},
		{"replica-lazy-flush slave-lazy-flush", no(), mutable},
		{"sanitize-dump-payload", oneOf("no", "no yes clients"), mutable},
		{"server-cpulist server_cpulist", anyText(""), immutable},
		{"set-max-intset-entries", number(512, 0, maxLong), mutable},
		{"set-max-listpack-entries", number(128, 0, maxLong), mutable},
		{"set-max-listpack-value", number(64, 0, maxLong), mutable},
		{"set-proc-title", yes(), immutable},
		{"shutdown-on-sigint", shutdownFlags(new(ShutdownFlags)), mutable},
		{"slowlog-entry-max-argc", number(32, 2, maxInt), mutable},
		{"slowlog-entry-max-string-len", number(128, 1, maxLong), mutable},
		{"socket-mark-id", number(0, 0, 1<<32-1), immutable},
		{"stream-idmp-duration", number(100, 1, 86400), mutable},
		{"stream-idmp-maxsize", number(100, 1, 10000), mutable},
		{"stream-node-max-bytes", size(4096, 0), mutable},
		{"stream-node-max-entries", number(100, 0, maxLong), mutable},
		{"supervised", oneOf("no", "upstart systemd auto no"), immutable},
		{"syslog-enabled", no(), immutable},
		{"syslog-facility", anyText("local0"), immutable},
		{"syslog-ident", anyText("redis"), immutable},
		{"tcp-backlog", number(511, 0, maxInt), immutable},
		{"tcp-keepalive", number(300, 0, maxInt), mutable},
		{"tls-auth-clients", oneOf("yes", "no yes optional"), mutable},
		{"tls-auth-clients-user", oneOf("off", "CN off"), mutable},
		{"tls-ca-cert-dir", anyText(""), mutable},
		{"tls-ca-cert-file", anyText(""), mutable},
		{"tls-cert-file", anyText(""), mutable},
		{"tls-ciphers", anyText(""), mutable},
		{"tls-ciphersuites", anyText(""), mutable},
		{"tls-client-cert-file", anyText(""), mutable},
		{"tls-client-key-file", anyText(""), mutable},
		{"tls-client-key-file-pass", anyText(""), secret},
		{"tls-dh-params-file", anyText(""), mutable},
		{"tls-key-file", anyText(""), mutable},
		{"tls-key-file-pass", anyText(""), secret},
		{"tls-prefer-server-ciphers", no(), mutable},
		{"tls-protocols", anyText(""), mutable},
		{"tls-session-cache-size", number(20480, 0, maxInt), mutable},
		{"tls-session-cache-timeout", number(300, 0, maxInt), mutable},
		{"tls-session-caching", yes(), mutable},
		{"tracking-table-max-keys", number(1000000, 0, maxLong), mutable},
		{"unixsocket", anyText(""), immutable},
		{"unixsocketperm", anyText("0"), immutable},
		{"use-exit-on-panic", no(), hidden},
		{"vset-force-single-threaded-execution", no(), mutable},
		{"watchdog-period", number(0, 0, maxInt), hidden},
		{"zset-max-listpack-entries zset-max-ziplist-entries", number(128, 0, maxLong), mutable},
		{"zset-max-listpack-value zset-max-ziplist-value", size(64, 0), mutable},
	}
}
