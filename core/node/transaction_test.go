package node_test

import (
	"testing"
	"time"
)

func TestTransactionErrors(t *testing.T) {
	a := start(t).connect()
	a.ask("EXEC; DISCARD", "-ERR EXEC without MULTI -ERR DISCARD without MULTI")
	a.ask("MULTI; MULTI; WATCH k; EXEC", "+OK -ERR MULTI calls can not be nested -ERR WATCH inside MULTI is not allowed *0")
	a.ask("MULTI; SET k v; GET; EXEC; GET k", "+OK +QUEUED -ERR wrong ... -EXECABORT Transaction discarded because of previous errors. $-1")
	a.ask("MULTI; SHUTDOWN; DISCARD", "+OK -ERR Command not allowed inside a transaction +OK")
	a.ask("MULTI; EXEC now; EXEC", "+OK -EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command -ERR EXEC without MULTI")
	a.ask("MULTI; SET k v; INCR k; BLPOP q 0; GET k; EXEC", "... *4 +OK -ERR value is not an integer or out of range *-1 v")
}

func TestWatch(t *testing.T) {
	for _, c := range []struct{ before, between, want string }{
		{"SET k v", "GET k; SET other v", "*0"},
		{"SET k v", "SET k v", "*-1"},
		{"SET k v", "DEL k", "*-1"},
		{"SET k v", "FLUSHALL", "*-1"},
		{"PING", "FLUSHALL", "*0"},
		{"PING", `EVAL "redis.call('set','k','v')" 0`, "*-1"},
		{"SET k v PX 10", "DEBUG SLEEP 0.02", "*-1"},
		{"SET k v PX 10; DEBUG SLEEP 0.02", "GET k", "*0"},
	} {
		r := start(t)
		a, b := r.connect(), r.connect()
		b.send("DEBUG SET-ACTIVE-EXPIRE 0;" + c.before)
		a.ask("WATCH k; MULTI", "+OK +OK")
		b.send(c.between)
		a.ask("EXEC; MULTI; EXEC", c.want+" +OK *0")
	}
}

func TestExecIsCheckedAsAWhole(t *testing.T) {
	r := start(t)
	a, b := r.connect(), r.connect()
	a.ask("MULTI; SET k v", "+OK +QUEUED")
	b.ask("CONFIG SET maxmemory 1", "+OK")
	a.ask("EXEC", "-EXECABORT Transaction discarded because of: OOM command not allowed when used memory > 'maxmemory'.")
	a.ask("MULTI; GET k; EXEC", "+OK +QUEUED *1 $-1")
}

func TestSleepInsideATransaction(t *testing.T) {
	r := start(t)
	a, began := r.connect(), r.now
	a.ask("MULTI; INCR k; DEBUG SLEEP 2; INCR k; EXEC; GET k", "+OK +QUEUED +QUEUED +QUEUED *3 :1 +OK :2 2")
	if slept := r.now.Sub(began); slept != 2*time.Second {
		t.Errorf("slept %v", slept)
	}
	a.ask("SLOWLOG GET", "*1 *6 :0 :1798761602 :2000000 *3 DEBUG SLEEP 2 127.0.0.1:50001 ")
}

func TestBlockedClientsAreServedInOrder(t *testing.T) {
	r := start(t)
	a, first, gone, second, third := r.connect(), r.connect(), r.connect(), r.connect(), r.connect()
	first.send("BLPOP other q 0; ECHO next")
	gone.send("BLPOP q 0")
	second.send("BLMOVE q done LEFT LEFT 0")
	third.send("BLPOP done 0")
	gone.hangUp()
	a.ask("RPUSH q 1 2 3; LRANGE q 0 -1; EXISTS done", ":3 *1 3 :0")
	first.hears("*2 q 1 next")
	second.hears("2")
	third.hears("*2 done 2")
}

func TestBlockedClientWaitsForItsType(t *testing.T) {
	r := start(t)
	a, b := r.connect(), r.connect()
	b.send("BLPOP q 1")
	r.pass(600 * time.Millisecond)
	a.send("MULTI; RPUSH q 1; DEL q; EXEC; ZADD q 1 m; DEL q")
	r.pass(399 * time.Millisecond)
	b.hears("")
	r.pass(time.Millisecond)
	b.hears("*-1")

	b.send("BZPOPMIN q 0")
	a.send("ZADD other 1 m; RENAME other q")
	b.hears("*3 q m 1")
}

func TestClientUnblock(t *testing.T) {
	r := start(t)
	a, b := r.connect(), r.connect()
	b.send("BLPOP q 0; BLPOP q 10; PING")
	a.ask("CLIENT UNBLOCK 2; CLIENT UNBLOCK 1", ":1 :0")
	a.ask("CLIENT UNBLOCK 2 ERROR", ":1")
	r.pass(time.Minute)
	b.hears("*-1 -UNBLOCKED client unblocked via CLIENT UNBLOCK +PONG")
}

func TestPubSub(t *testing.T) {
	r := start(t)
	a, b := r.connect(), r.connect()
	b.ask("SUBSCRIBE news; PSUBSCRIBE n*; SSUBSCRIBE news", "*3 subscribe news :1 *3 psubscribe n* :2 *3 ssubscribe news :1")
	a.ask("PUBLISH news 1; SPUBLISH news 2; PUBSUB CHANNELS; PUBSUB NUMSUB news x; PUBSUB NUMPAT", ":2 :1 *1 news *4 news :1 x :0 :1")
	b.hears("*3 message news 1 *4 pmessage n* news 1 *3 smessage news 2")
	b.ask("GET k; PING", "-ERR Can't execute 'get': only ... *2 pong ")
	b.ask("UNSUBSCRIBE; UNSUBSCRIBE; PUNSUBSCRIBE n*; SUNSUBSCRIBE; GET k",
		"*3 unsubscribe news :1 *3 unsubscribe $-1 :1 *3 punsubscribe n* :0 *3 sunsubscribe news :0 $-1")
}

func TestShardChannelsAreRouted(t *testing.T) {
	ownAllSlots(t).connect().ask("SSUBSCRIBE foo bar; SUNSUBSCRIBE foo bar", "-CROSSSLOT ... *3 sunsubscribe foo :0 *3 sunsubscribe bar :0")
}

func TestOwnMessageFollowsTheReply(t *testing.T) {
	a := start(t).connect()
	a.ask("HELLO 3; SUBSCRIBE news", "... >3 subscribe news :1")
	a.ask("MULTI; PUBLISH news 1; PING; EXEC", "+OK +QUEUED +QUEUED *2 :1 +PONG >3 message news 1")
}

func TestKeyspaceEvents(t *testing.T) {
	r := start(t, "--notify-keyspace-events", "KEx$")
	a, b := r.connect(), r.connect()
	b.ask("SUBSCRIBE __keyspace@0__:k __keyevent@0__:expired", "...")
	a.send("SET k v PX 50; LPUSH list v")
	r.pass(time.Second)
	b.hears("*3 message __keyspace@0__:k set *3 message __keyspace@0__:k expired *3 message __keyevent@0__:expired k")
}
