// Package difftest sends the same generated commands to slotlab and to Redis 8.8, and compares the
// replies byte by byte. It writes no expected reply: only commands, and the allowed differences.
//
//	go test ./server/difftest -seed 7 -commands 1000000
package difftest
