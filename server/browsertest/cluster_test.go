//go:build !js

package browsertest

import (
	"testing"
)

// watch records every caption, and every arrow's kind and reason, from now on.
func (p *tab) watch() {
	eval[bool](p, `{
		window.seen = new Set();
		const note = () => {
			seen.add(document.querySelector(%s).textContent);
			for (const e of document.querySelectorAll(".stage [data-kind]")) seen.add(e.dataset.kind + " " + (e.dataset.reason ?? ""));
		};
		new MutationObserver(note).observe(document.querySelector(".scene"), {subtree: true, childList: true, characterData: true});
		true;
	}`, caption)
}

// saw waits until each text has been in a caption or has named an arrow, and starts afresh.
func (p *tab) saw(texts ...string) {
	p.Helper()
	for _, text := range texts {
		p.until("the stage has shown "+text, func() bool { return eval[bool](p, `[...seen].some(s => s.includes(%s))`, text) })
	}
	eval[bool](p, `seen.clear(), true`)
}

func TestRedirectsAndHashTags(t *testing.T) {
	p := visit(t)
	p.watch()
	p.expect("SET foo bar", "-> Redirected to slot [12182] located at 127.0.0.1:7002\nOK")
	p.saw("reply moved", "does not own slot 12182", "reply served")
	p.shoot("moved")
	p.choose("Auto speed", "Real time")
	p.expect("get foo", `"bar"`)
	p.expect("CLUSTER KEYSLOT user:{42}:profile", "(integer) 8000")
	p.expect("CLUSTER KEYSLOT foo{}{bar}", "(integer) 8363")
	p.expect("MGET utilizator:1001:profil utilizator:1001:comenzi", "(error) CROSSSLOT Keys in request don't hash to the same slot")
	p.saw("reply cross-slot", "different slots")
	p.shoot("crossslot")
	p.expect(`SET {user:1001}:profil "Date profil"`, "-> Redirected to slot [5712] located at 127.0.0.1:7001\nOK")
	p.expect("MGET {user:1001}:profil {user:1001}:comenzi", "1) \"Date profil\"\n2) (nil)")
	p.run("redis-cli -p 7000")
	p.expect("GET foo", "(error) MOVED 12182 127.0.0.1:7002")
}

func TestMigrationByHand(t *testing.T) {
	p := visit(t)
	p.choose("Auto speed", "Real time")
	source, target := p.run("lab id 7002"), p.run("lab id 7001")
	p.watch()
	p.expect("redis-cli -p 7002 MSET {foo}a 1 {foo}b 2", "OK")
	p.expect("redis-cli -p 7001 CLUSTER SETSLOT 12182 IMPORTING "+source, "OK")
	p.run("redis-cli -p 7002")
	p.expect("CLUSTER SETSLOT 12182 MIGRATING "+target, "OK")
	p.expect("MIGRATE 127.0.0.1 7001 {foo}a 0 5000", "OK")
	p.saw(":7002 moves {foo}a to :7001")
	p.expect("GET {foo}a", "(error) ASK 12182 127.0.0.1:7001")
	p.saw("reply ask", "just this once")
	p.waitFor(stageBox, "{foo}b")
	p.shoot("ask")
	p.expect("MGET {foo}a {foo}b", "(error) TRYAGAIN Multiple keys request during rehashing of slot")
	p.run("redis-cli -p 7001")
	p.expect("GET {foo}a", "(error) MOVED 12182 127.0.0.1:7002")
	p.expect("ASKING", "OK")
	p.expect("GET {foo}a", `"1"`)
	p.saw("reply served-asking")
}

func TestFailover(t *testing.T) {
	p := visit(t)
	p.expect("redis-cli -c -p 7002 SET foo bar", "OK")
	p.watch()
	p.run("lab crash 7002")
	p.saw("suspects it: PFAIL", "declares it FAIL", "votes for :7005", ":7005 wins the vote")
	p.shoot("failover")
	p.run("lab wait ok")
	p.expect("GET foo", "-> Redirected to slot [12182] located at 127.0.0.1:7005\n\"bar\"")
}
