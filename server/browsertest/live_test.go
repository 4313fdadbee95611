//go:build !js

package browsertest

import (
	"fmt"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/server/live"
	"github.com/slotlab/slotlab/server/local"
	"github.com/slotlab/slotlab/server/site"
	"github.com/slotlab/slotlab/server/testenv"
)

func TestTheLiveView(t *testing.T) {
	redisCLI, first, hub := testenv.Redis(t, "redis-cli"), testenv.FreePorts(6), live.NewHub()
	port := func(i int) string { return fmt.Sprint(first + i) }
	p := newTab(t)
	plan, _ := verb.NewPlan(3, 1, first, 2000)
	cluster, _, err := local.Open("", plan, hub)
	p.check(err)
	defer cluster.Kill()
	session, server := live.Start(cluster, hub), httptest.NewUnstartedServer(nil)
	defer session.Close()
	server.Config.Handler = session.Handler(site.Handler(siteFiles(t)), server.Listener.Addr().String(), "secret")
	server.Start()
	defer server.Close()

	p.troubled = true // by the requests that are meant to fail
	p.open(server.URL + "/#live=guess")
	p.waitFor("dialog", "token is wrong")
	eval[string](p, `location.hash = "live=secret"`)
	p.waitFor(prompt, "127.0.0.1:"+port(0)+">")
	if p.has(slider) || strings.Contains(p.text("header"), "Share") {
		t.Errorf("a live cluster has no timeline or links, and the header has %q", p.text("header"))
	}

	p.check(exec.Command(redisCLI, "-c", "-p", port(0), "SET", "foo", "bar").Run())
	p.waitFor(stageBox, "MOVED")
	p.shoot("live-moved")
	p.expect("GET foo", "-> Redirected to slot [12182] located at 127.0.0.1:"+port(2)+"\n\"bar\"")
	p.click(node(port(2)), "")
	p.shoot("live-menu")
	p.click(".menu button", "Crash")
	p.waitFor(caption, ":"+port(5))
	p.check(cluster.Await(patience, "master", port(5)))
	p.shoot("live-failover")

	server.Close()
	p.waitFor("dialog", "does not answer")
	p.shoot("live-stopped")
}
