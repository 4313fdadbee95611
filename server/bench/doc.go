// Package bench measures slotlab over TCP beside Redis 8.8 in one run, and each feature at two sizes. It
// has only benchmarks, which report ratios: `make bench` runs them. They read /proc, so they need Linux.
package bench
