package node_test

import (
	"bufio"
	"bytes"
	"flag"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
)

var storms = flag.Uint64("storms", 20, "how many seeds TestModesInAnyOrder tries")

// modes are the commands that leave something behind on a connection, and those that act on it.
var modes = strings.Split(`MULTI;EXEC;EXEC;DISCARD;WATCH k;RESET;QUIT;HELLO 3;HELLO 2;MONITOR;ASKING;GET;`+
	`GET k;SET k v PX 30;DEL k;FLUSHALL;RPUSH k 1 2;ZADD k 1 m;BLPOP k 0;BLPOP k {k}2 0.05;BLMOVE k {k}2 LEFT LEFT 0;BZPOPMIN k 0;WAIT 1 20;`+
	`SUBSCRIBE a;PSUBSCRIBE *;SSUBSCRIBE k;UNSUBSCRIBE;PUBLISH a m;SPUBLISH k m;EVAL "return redis.call('rpush','k',1)" 0;`+
	`CLIENT TRACKING ON;CLIENT TRACKING ON BCAST;CLIENT TRACKING ON REDIRECT 3;CLIENT TRACKING OFF;CLIENT LIST;`+
	`CLIENT PAUSE 20;CLIENT PAUSE 50 WRITE;CLIENT UNPAUSE;CLIENT UNBLOCK 2;CLIENT UNBLOCK 3 ERROR;CLIENT KILL TYPE pubsub;CLIENT KILL SKIPME no;`+
	`DEBUG SLEEP 0.01;CLUSTER DELSLOTS 7629;CLUSTER ADDSLOTS 7629;CONFIG SET maxmemory 1;CONFIG SET maxmemory 0`, ";")

// Whatever clients do to each other, each gets whole replies, and nothing is left of them afterwards.
func TestModesInAnyOrder(t *testing.T) {
	for seed := range *storms {
		r := ownAllSlots(t, "--notify-keyspace-events", "KEA", "--maxmemory-policy", "allkeys-lru", "--cluster-require-full-coverage", "no")
		r.record()
		random, peers := rng.Stream(seed, "storm"), []*peer{r.connect(), r.connect(), r.connect(), r.connect()}
		for range 300 {
			i := random.IntN(len(peers))
			if p := peers[i]; p.closed || random.IntN(30) == 0 {
				leave(p)
				peers[i] = r.connect()
			}
			peers[i].send(modes[random.IntN(len(modes))] + ";" + modes[random.IntN(len(modes))])
			r.pass(5 * time.Millisecond)
		}
		for _, p := range peers {
			leave(p)
		}
		r.pass(time.Second)
		r.connect().ask("INFO clients stats", "...connected_clients:1 ...blocked_clients:0 tracking_clients:0 pubsub_clients:0 watching_clients:0 "+
			"clients_in_timeout_table:0 total_watched_keys:0 total_blocking_keys:0 ...pubsubshard_channels:0 ...tracking_total_items:0 tracking_total_prefixes:0 ...")
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func leave(p *peer) {
	if !p.closed {
		p.hangUp()
	}
	for replies := bufio.NewReader(bytes.NewReader(p.got)); ; {
		if _, err := replies.Peek(1); err == io.EOF {
			return
		}
		if _, err := resp.Read(replies); err != nil {
			p.rig.t.Errorf("%v in %q", err, p.got)
			return
		}
	}
}
