package persist

// Info writes the lines of INFO persistence that follow "loading".
func (f *Files) Info(line func(format string, args ...any)) {
	flag := func(name string, on bool) { line("%s:%d", name, map[bool]int{true: 1}[on]) }
	status := func(name string, ok bool) { line("%s:%s", name, map[bool]string{true: "ok", false: "err"}[ok]) }
	line("rdb_changes_since_last_save:%d", f.node.Dirty()-f.rdb.dirty)
	flag("rdb_bgsave_in_progress", f.Saving())
	line("rdb_last_save_time:%d", f.rdb.saved.Unix())
	status("rdb_last_bgsave_status", f.rdb.failures == 0)
	line("rdb_last_bgsave_time_sec:%d", f.rdb.took)
	line("rdb_current_bgsave_time_sec:%d", f.secondsBusy(saving))
	line("rdb_saves:%d", f.rdb.count)
	line("rdb_saves_consecutive_failures:%d", f.rdb.failures)
	line("rdb_last_load_keys_expired:0")
	line("rdb_last_load_keys_loaded:%d", f.loadedKeys)
	flag("aof_enabled", f.aof.enabled)
	flag("aof_rewrite_in_progress", f.rewriting())
	flag("aof_rewrite_scheduled", f.rewrite.wanted && !f.rewriting())
	line("aof_last_rewrite_time_sec:%d", f.rewrite.took)
	line("aof_current_rewrite_time_sec:%d", f.secondsBusy(rewriting))
	status("aof_last_bgrewrite_status", f.rewrite.failures == 0)
	line("aof_rewrites:%d", f.rewrite.count)
	line("aof_rewrites_consecutive_failures:%d", f.rewrite.failures)
	status("aof_last_write_status", f.aof.err == nil)
	if f.aof.enabled {
		line("aof_current_size:%d", f.aof.size)
		line("aof_base_size:%d", f.rewrite.baseSize)
		flag("aof_pending_rewrite", f.rewrite.wanted)
		line("aof_buffer_length:%d", len(f.aof.unwritten))
		flag("aof_pending_bio_fsync", f.aof.syncing)
	}
}

func (f *Files) secondsBusy(kind jobKind) int64 {
	if !f.busy(kind) {
		return -1
	}
	return f.job.seconds()
}
