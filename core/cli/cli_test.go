package cli

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/client"
)

func TestHasPassword(t *testing.T) {
	for line, want := range map[string]bool{
		"auth x": true, `3 AUTH "open`: true, "HELLO 3 AUTH default x": true, "MIGRATE h 1 k 0 1 AUTH2 u x": true,
		"CONFIG SET timeout 0 masterauth x": true, "redis-cli -a x": true,
		"": false, "GET auth": false, "HELLO 3": false, "CONFIG GET requirepass": false,
	} {
		if HasPassword(line) != want {
			t.Errorf("HasPassword(%q) = %v", line, !want)
		}
	}
}

func TestURI(t *testing.T) {
	o := defaultOptions(true)
	if err := o.parse([]string{"-u", "redis://me:p%40ss@[::1]:7000/2"}); err != nil {
		t.Fatal(err)
	}
	if o.server.Dialable() != "[::1]:7000" || o.login != (client.Login{User: "me", Password: "p@ss"}) || o.database != 2 {
		t.Errorf("read %v, %v, database %d", o.server, o.login, o.database)
	}
}

func FuzzOptions(f *testing.F) {
	f.Add("-c -p 7000 -u redis://a:b@c:1/2 -i 0.1 GET foo")
	f.Add("--cluster rebalance a:1 --cluster-weight a=1 b=2 --cluster-yes -h")
	f.Fuzz(func(t *testing.T, line string) {
		o := defaultOptions(false)
		if o.parse(strings.Split(line, " ")) == nil && (o.server.Port < 0 || o.server.Port > 65535 || o.interval < 0) {
			t.Errorf("accepted port %d, interval %v", o.server.Port, o.interval)
		}
	})
}
