// Package interop tests `slotlab server` among real servers: mixed clusters, replication and
// resharding both ways, each other's data files, and kill -9.
//
// Redis 8.8 is found on PATH. REDIS70_DIR and VALKEY_DIR name the folders that hold the programs of
// Redis 7.0 and Valkey 9.1. No test puts Redis 8.8 and Valkey in one cluster, because each misreads
// the other's gossip.
package interop
