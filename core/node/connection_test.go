package node_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/resp"
)

func TestRequestsArriveInAnyPieces(t *testing.T) {
	stream := "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$4\r\nv 12\r\n\r\nget k\r\n*2\r\n$6\r\nSTRLEN\r\n$1\r\nk\r\n"
	for size := 1; size <= len(stream); size++ {
		a := start(t).connect()
		for rest := stream; rest != ""; rest = rest[min(size, len(rest)):] {
			a.write(rest[:min(size, len(rest))])
		}
		a.hears("+OK v 12 :4")
	}
}

func TestBadInputEndsTheConnection(t *testing.T) {
	r := start(t, "--proto-max-bulk-len", "1mb", "--client-query-buffer-limit", "1mb")
	for _, c := range [][2]string{
		{"PING\r\n*1\r\nx", "+PONG -ERR Protocol error: expected '$', got 'x' (closed)"},
		{"*1\r\n$2000000\r\n", "-ERR Protocol error: invalid bulk length (closed)"},
		{"SET k \"open\r\n", "-ERR Protocol error: unbalanced quotes in request (closed)"},
		{"POST / HTTP/1.1\r\n\r\nSET k v\r\n", "(closed)"},
		{"GET / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n", "(closed)"},
		{"BLPOP q 0\r\n" + strings.Repeat("SET k v\r\n", 200_000), "(closed)"},
		{"MULTI\r\n" + strings.Repeat("SET k "+strings.Repeat("v", 60_000)+"\r\n", 20), "(closed)"},
		{"QUIT\r\nSET k v\r\n", "+OK (closed)"},
	} {
		a := r.connect()
		a.write(c[0])
		a.hears(c[1])
	}
	r.connect().ask("EXISTS k; INFO clients", ":0 ...connected_clients:1 ...blocked_clients:0 ...")
}

func TestAuth(t *testing.T) {
	r := start(t, "--requirepass", "secret")
	a := r.connect()
	a.ask("GET; GET k", "-ERR wrong number of arguments for 'get' command -NOAUTH Authentication required.")
	a.ask("AUTH wrong; AUTH bob secret; HELLO 3", "-WRONGPASS ... -WRONGPASS ... -NOAUTH HELLO must be called...")
	a.ask("HELLO 3 AUTH default secret SETNAME me; GET k; CLIENT GETNAME", "%7 server redis version 8.8.0 proto :3 id :1 mode standalone role master modules *0 _ me")
	a.ask("RESET; PING; AUTH secret; CLIENT GETNAME", "+RESET -NOAUTH Authentication required. +OK $-1")

	b := r.connect()
	b.write("*1\r\n$20000\r\n")
	b.hears("-ERR Protocol error: unauthenticated bulk length (closed)")
}

func TestAdmission(t *testing.T) {
	r := start(t, "--maxclients", "2")
	r.connectFrom("192.0.2.1").hears("-DENIED Redis is running in protected mode...(closed)")
	r.connect().ask("CONFIG SET requirepass secret", "+OK")
	r.connectFrom("192.0.2.1").ask("AUTH secret", "+OK")
	r.connect().hears("-ERR max number of clients reached (closed)")
}

func TestDebugIsOffByDefault(t *testing.T) {
	start(t, "--enable-debug-command", "no").connect().ask("DEBUG SLEEP 1", "-ERR DEBUG command not allowed...")
	r := start(t, "--enable-debug-command", "local", "--protected-mode", "no")
	r.connectFrom("192.0.2.1").ask("DEBUG DIGEST", "-ERR DEBUG command not allowed...")
	r.connect().ask("DEBUG DIGEST", "+"+strings.Repeat("0", 40))
}

func TestRenamedCommands(t *testing.T) {
	a := start(t, "--rename-command", "flushall", "", "--rename-command", "get", "fetch").connect()
	a.ask("SET k v; FLUSHALL; GET k; FETCH k", "+OK -ERR unknown command 'FLUSHALL' -ERR unknown command 'GET', with args beginning with: 'k'  v")
	a.ask(`EVAL "return redis.call('flushall')" 0; DBSIZE`, "-ERR Unknown Redis command called from script... :1")
}

func TestIdleClientsTimeOut(t *testing.T) {
	r := start(t, "--timeout", "5")
	idle, subscriber, blocked := r.connect(), r.connect(), r.connect()
	subscriber.ask("SUBSCRIBE news", "*3 subscribe news :1")
	blocked.send("BLPOP q 0")
	r.pass(4 * time.Second)
	idle.hears("")
	r.pass(3 * time.Second)
	idle.hears("(closed)")
	subscriber.hears("")
	blocked.hears("")
}

func TestSlowReaderIsHeldBackAndLosesNothing(t *testing.T) {
	const size, gets = 1 << 20, 60
	r := start(t)
	a := r.connect()
	a.write(string(resp.AppendCommand(nil, "SET", "big", strings.Repeat("v", size))))
	a.hears("+OK")
	a.stalled = true
	a.send(strings.Repeat("GET big;", gets))
	total := 0
	for len(a.got) > 0 {
		if len(a.got) > 20*size {
			t.Fatalf("%d bytes are queued", len(a.got))
		}
		total, a.got = total+len(a.got), a.got[:0]
		r.step(a.handler.Drained)
	}
	if total/size != gets {
		t.Errorf("got %d replies", total/size)
	}
}

func TestOutputLimits(t *testing.T) {
	r := start(t, "--client-output-buffer-limit", "pubsub", "1000", "300", "5")
	publisher, soft, hard := r.connect(), r.connect(), r.connect()
	soft.ask("SUBSCRIBE soft", "...")
	hard.ask("SUBSCRIBE hard", "...")
	soft.stalled, hard.stalled = true, true
	publisher.ask("PUBLISH soft "+strings.Repeat("x", 400)+"; PUBLISH hard "+strings.Repeat("x", 1000), ":1 :1")
	if r.pass(4 * time.Second); soft.closed || !hard.closed {
		t.Errorf("closed: soft %v, hard %v", soft.closed, hard.closed)
	}
	r.pass(3 * time.Second)
	publisher.ask("PUBLISH soft x; INFO stats", ":0 ...client_output_buffer_limit_disconnections:2 ...")
}

func TestClientReply(t *testing.T) {
	a := start(t).connect()
	a.ask("CLIENT REPLY SKIP; INCR k; INCR k", ":2")
	a.ask("CLIENT REPLY OFF; INCR k; GET; CLIENT REPLY ON; GET k", "+OK 3")
}

func TestClientListAndKill(t *testing.T) {
	r := start(t)
	a, b, c := r.connect(), r.connect(), r.connect()
	b.ask("CLIENT SETNAME worker; CLIENT SETINFO lib-name go; SUBSCRIBE news", "...")
	a.ask("CLIENT LIST TYPE pubsub", "id=2 addr=127.0.0.1:50002 ... name=worker ... flags=P db=0 sub=1 ... cmd=subscribe ... lib-name=go ...")
	a.ask("CLIENT KILL 127.0.0.1:50002; CLIENT KILL 127.0.0.1:50002; PUBLISH news x", "+OK -ERR No such client :0")
	b.hears("(closed)")
	a.ask("CLIENT KILL TYPE normal", ":1")
	c.hears("(closed)")
	a.ask("CLIENT KILL ID 1 SKIPME no; PING", ":1 (closed)")
}

func TestClientPause(t *testing.T) {
	r := start(t)
	a, writer, reader := r.connect(), r.connect(), r.connect()
	a.ask("SET brief v PX 100; CLIENT PAUSE 1000 WRITE", "+OK +OK")
	writer.ask("GET k; SET k v; GET k", "$-1")
	r.pass(500 * time.Millisecond)
	reader.ask("GET brief; DBSIZE; MULTI; GET k; EXEC", "$-1 :1 +OK +QUEUED *1 $-1")
	r.pass(500 * time.Millisecond)
	writer.hears("+OK v")

	a.ask("CLIENT PAUSE 1000 WRITE", "+OK")
	writer.ask("PUBLISH news x", "")
	a.ask("CLIENT UNPAUSE; CLIENT PAUSE 1000; PING", "+OK +OK")
	r.pass(time.Second)
	writer.hears(":0")
	a.hears("+PONG")
}

func TestMonitor(t *testing.T) {
	r := start(t)
	a, monitor := r.connect(), r.connect()
	monitor.ask("MONITOR", "+OK")
	a.send(`AUTH default secret; CONFIG GET port; MULTI; SET k "a\n"; EXEC; EVAL "redis.call('get','k')" 0`)
	const at = "+1798761600.000000 "
	const from = at + "[0 127.0.0.1:50001] "
	monitor.hears(from + `"AUTH" "(redacted)" "(redacted)" ` + from + `"MULTI" ` + from + `"SET" "k" "a\n" ` + from + `"EXEC" ` +
		from + `"EVAL" "redis.call('get','k')" "0" ` + at + `[0 lua] "get" "k"`)
	monitor.ask("GET k; RESET; GET k", "-ERR Replica can't interact with the keyspace +RESET a\n")
}

func TestTracking(t *testing.T) {
	r := start(t)
	a, writer := r.connect(), r.connect()
	a.ask("HELLO 3; CLIENT TRACKING ON OPTIN; GET x; CLIENT CACHING YES; MULTI; PTTL k; GET k; EXEC; GET y", "...")
	writer.send("MSET x 1 y 1 k 1; SET k 2 PX 50")
	a.hears(">2 invalidate *1 k")
	a.ask("CLIENT CACHING YES; GET k", "+OK 2")
	r.pass(time.Second)
	a.hears(">2 invalidate *1 k")
	a.ask("FLUSHALL", ">2 invalidate _ +OK")

	a.ask("CLIENT TRACKING OFF; CLIENT TRACKING ON BCAST PREFIX user: NOLOOP; SET user:0 v", "+OK +OK +OK")
	writer.send("MSET user:2 v other v user:1 v; DEL user:2")
	a.hears(">2 invalidate *2 user:1 user:2")
}

func TestTrackingRedirect(t *testing.T) {
	r := start(t)
	listener, a := r.connect(), r.connect()
	listener.ask("SUBSCRIBE __redis__:invalidate", "...")
	a.ask("CLIENT TRACKING ON REDIRECT 1; GET k; SET k v", "+OK $-1 +OK")
	listener.hears("*3 message __redis__:invalidate *1 k")
	listener.hangUp()
	a.ask("HELLO 3; GET k; DEL k", "... v :1 >2 tracking-redir-broken :1")
}

// FuzzConnection sends a node what a confused client might. It must neither panic nor garble the
// next client's replies.
func FuzzConnection(f *testing.F) {
	f.Add("MULTI\nSUBSCRIBE a\nBLPOP q 0\nCLIENT REPLY SKIP\nEXEC\nRESET\n")
	f.Add("HELLO 3\nCLIENT TRACKING ON BCAST\nMONITOR\nCOMMAND DOCS set\nCLIENT KILL SKIPME no\n")
	f.Add("*2\r\n$5\r\nWATCH\r\n$1\r\nk\r\nEXEC x\nCOMMAND GETKEYS EVAL x 1 k\n*-1\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		r := start(t, "--enable-debug-command", "no", "--rename-command", "config", "", "--rename-command", "replicaof", "",
			"--rename-command", "slaveof", "", "--rename-command", "migrate", "", "--rename-command", "shutdown", "")
		r.record()
		a := r.connect()
		a.write(text)
		if r.pass(time.Second); !a.closed {
			a.hangUp()
		}
		if !strings.Contains(strings.ToLower(text), "pause") {
			r.connect().ask("ECHO fine", "fine")
		}
	})
}

func TestScriptCannotFloodASubscriber(t *testing.T) {
	r := start(t, "--client-output-buffer-limit", "pubsub", "2mb", "0", "0")
	a, subscriber := r.connect(), r.connect()
	subscriber.ask("SUBSCRIBE news", "...")
	a.ask(`EVAL "local m, n = ('x'):rep(1e6), 0 for i = 1, 20 do n = n + redis.call('publish', 'news', m) end return n" 0`, ":4")
	subscriber.hears("(closed)")
}
