package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/local"
	"github.com/slotlab/slotlab/server/testenv"
)

const addr, token = "127.0.0.1:8080", "secret"

// page polls a session as the browser does.
type page struct {
	t       *testing.T
	handler http.Handler
	port    int
	events  []*trace.Event
}

func open(t *testing.T) *page {
	t.Parallel()
	for {
		hub, port := NewHub(), testenv.FreePorts(6)
		plan, _ := verb.NewPlan(3, 1, port, 1000)
		if c, _, err := local.Open("", plan, hub); err == nil {
			s := Start(c, hub)
			t.Cleanup(func() { s.Close(); c.Kill() })
			p := &page{t: t, handler: s.Handler(http.NotFoundHandler(), addr, token), port: port}
			p.run("lab wait settled")
			return p
		}
	}
}

func (p *page) post(poll view.Poll, edit func(*http.Request)) *httptest.ResponseRecorder {
	body, _ := json.Marshal(poll)
	r, w := httptest.NewRequest(http.MethodPost, "http://"+addr+"/live", bytes.NewReader(body)), httptest.NewRecorder()
	r.Header.Set(view.TokenHeader, token)
	r.Header.Set("Origin", "http://"+addr)
	edit(r)
	p.handler.ServeHTTP(w, r)
	return w
}

func (p *page) poll(typed ...view.Typed) (frame view.Frame) {
	poll := view.Poll{Typed: typed}
	if len(p.events) > 0 {
		poll.After = p.events[len(p.events)-1].ID
	}
	if err := json.NewDecoder(p.post(poll, func(*http.Request) {}).Body).Decode(&frame); err != nil {
		p.t.Fatal(err)
	}
	p.events = append(p.events, frame.Events...)
	return frame
}

// run types a line and returns its output.
func (p *page) run(format string, args ...any) (output string) {
	from := len(p.events)
	p.poll(view.Typed{Terminal: "term2", Line: fmt.Sprintf(format, args...)})
	testenv.Eventually(p.t, "the prompt returns", func() bool { return p.poll().World.Clients[1].Prompt != "" })
	for _, e := range p.events[from:] {
		if e.Kind == trace.Output && e.Actor == "term2" {
			output += e.Text
		}
	}
	return output
}

func TestOnlyThePageWithTheTokenGetsIn(t *testing.T) {
	p := open(t)
	crash := view.Poll{Typed: []view.Typed{{Terminal: "intruder", Line: "lab crash " + fmt.Sprint(p.port)}}}
	for name, edit := range map[string]func(*http.Request){
		"no token":       func(r *http.Request) { r.Header.Del(view.TokenHeader) },
		"another origin": func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:9") },
		"another host":   func(r *http.Request) { r.Host = "rebound.example:8080"; r.Header.Set("Origin", "http://"+r.Host) },
	} {
		if code := p.post(crash, edit).Code; code != http.StatusUnauthorized && code != http.StatusForbidden {
			t.Errorf("%s: status %d", name, code)
		}
	}
	if clients := p.poll().World.Clients; len(clients) != 2 {
		t.Errorf("terminals: %v", clients)
	}
}

func TestTheTerminalReachesOnlyItsCluster(t *testing.T) {
	p := open(t)
	bystander, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer bystander.Close()
	var reached atomic.Bool
	go func() { _, err := bystander.Accept(); reached.Store(err == nil) }()
	other, cli := bystander.Addr().(*net.TCPAddr).Port, fmt.Sprintf("redis-cli -p %d ", p.port)
	for line, want := range map[string]string{
		fmt.Sprintf("redis-cli -p %d PING", other):                                                    "Connection refused",
		fmt.Sprintf("%sSET bar 1; %[1]sMIGRATE 127.0.0.1 %d bar 0 1000", cli, other):                  "IOERR",
		fmt.Sprintf("%sCLUSTER MEET 127.0.0.1 %d %[2]d; sleep 0.5", cli, other):                       "OK",
		cli + "CONFIG SET dir " + t.TempDir():                                                         "protected config",
		fmt.Sprintf("lab start %d --set logfile=%s/x", testenv.FreePort(), t.TempDir()):               "cannot be set",
		fmt.Sprintf(`lab start %d --set $'save=60 1\nlogfile %s/x'`, testenv.FreePort(), t.TempDir()): "invalid value",
		"cat /etc/passwd": "No such file",
	} {
		if got := p.run("%s", line); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if reached.Load() {
		t.Error("a connection left the cluster")
	}
}

func TestAFrozenNodeCrashesAtOnce(t *testing.T) {
	p := open(t)
	source, target := p.port, p.port+1
	p.run("lab pause %d; redis-cli -p %d SET bar 1", target, source)
	p.run("redis-cli -p %d MIGRATE 127.0.0.1 %d bar 0 3600000 &> reply &", source, target)
	testenv.Eventually(t, "the source freezes", func() bool { return p.poll().World.Nodes[0].Process == view.Frozen })
	if got := p.run("lab crash %d; wait; cat reply", source); !strings.HasPrefix(got, "Error: ") {
		t.Errorf("the client of the crashed node got %q", got)
	}
}

func TestAnOutsideClientsRedirectAndAFailoverAreTraced(t *testing.T) {
	p := open(t)
	if out, err := exec.Command(testenv.Redis(t, "redis-cli"), "-c", "-p", fmt.Sprint(p.port), "SET", "foo", "bar").Output(); string(out) != "OK\n" {
		t.Fatal(string(out), err)
	}
	p.run("lab wait synced; lab crash %d; lab wait master %d", p.port+2, p.port+5)
	var replies []string
	for _, e := range p.events {
		if e.Kind == trace.Reply && e.Command.Args[0] == "SET" {
			replies = append(replies, e.Peer+" "+string(e.Reason))
		}
	}
	if want := []string{"client1 moved", "client1 served"}; !slices.Equal(replies, want) {
		t.Errorf("replies %q, want %q", replies, want)
	}
	if !slices.ContainsFunc(p.events, func(e *trace.Event) bool { return e.Kind == trace.Promoted }) {
		t.Error("no promotion was traced")
	}
	if got := p.run("lab writes"); !strings.Contains(got, "replicated: 1\n") {
		t.Errorf("lab writes:\n%s", got)
	}
}

// last returns the latest event of a kind.
func (p *page) last(kind trace.Kind) *trace.Event {
	for _, e := range slices.Backward(p.events) {
		if e.Kind == kind {
			return e
		}
	}
	p.t.Fatalf("no %s event", kind)
	return nil
}

func TestASuspicionIsBlamedOnAnExitAndNotOnAHealedPartition(t *testing.T) {
	p := open(t)
	p.run("lab partition %d; lab heal; redis-cli -p %[1]d SHUTDOWN NOSAVE; lab wait pfail %[1]d", p.port+3)
	if exit, suspicion := p.last(trace.Exited), p.last(trace.Suspected); suspicion.Cause != exit.ID {
		t.Errorf("%+v is not blamed on %+v", suspicion, exit)
	}
}

func TestABenchmarkIsOneAppWhoseWritesAllCount(t *testing.T) {
	p := open(t)
	// Its one key, "key:__rand_int__", is in slot 13782.
	benchmark := exec.Command(testenv.Redis(t, "redis-benchmark"), "-p", fmt.Sprint(p.port+2), "-t", "set", "-n", "3000", "-q")
	if out, err := benchmark.CombinedOutput(); err != nil {
		t.Fatal(string(out), err)
	}
	if got := p.run("lab wait synced; lab writes"); !regexp.MustCompile(`replicated: 30\d\d\n`).MatchString(got) {
		t.Errorf("lab writes:\n%s", got)
	}
	clients := p.poll().World.Clients
	if len(p.events) > 1500 || len(clients) > 2+burstMax+1 || !clients[len(clients)-1].App {
		t.Errorf("%d events, from %+v", len(p.events), clients)
	}
}
