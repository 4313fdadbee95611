package stage

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// play is a made-up run: a view, and the events that a director has been fed.
type play struct {
	Director
	world *view.World
	last  trace.ID
}

func node(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// cluster is what `lab up` makes, with a terminal in redis-cli.
func cluster(masters, replicas int) *play {
	w := &view.World{Now: clock.Start, Clients: []view.Client{{Name: "term1", Command: "redis-cli -c -p 7000", Node: node(7000), Prompt: "> "}}}
	ranges, total := slot.Split(masters), masters*(1+replicas)
	for i := range total {
		n := view.Node{Name: node(7000 + i), Process: view.Running, Shard: strconv.Itoa(i % masters), Known: total, ConfigEpoch: uint64(i%masters + 1)}
		if n.LinkUp = i >= masters; n.LinkUp {
			n.Master = node(7000 + i%masters)
		} else {
			n.Slots = ranges[i : i+1]
		}
		w.Nodes = append(w.Nodes, n)
	}
	return &play{world: w}
}

func (p *play) wait(d time.Duration) { p.world.Now = p.world.Now.Add(d) }

func (p *play) emit(e trace.Event) *trace.Event {
	p.last++
	p.wait(100 * time.Microsecond)
	e.ID, e.At = p.last, p.world.Now
	p.Feed(&e)
	return &e
}

func (p *play) enter(line string) { p.emit(trace.Event{Kind: trace.Input, Actor: "term1", Text: line}) }

// ask is one exchange. The command's arguments are taken for keys, apart from the value of a SET.
func (p *play) ask(client, to, line string, reason trace.Reason, reply string) *trace.Event {
	c, app := &trace.Command{Args: strings.Fields(line)}, strings.HasPrefix(client, "app")
	for i, key := range c.Args[1:] {
		if i == 0 || c.Args[0] != "SET" {
			c.Keys = append(c.Keys, trace.Key{Name: key, Slot: slot.Of(key)})
		}
	}
	request := p.emit(trace.Event{Kind: trace.Request, Actor: client, Peer: to, Command: c, App: app})
	words := strings.Fields(reply)
	return p.emit(trace.Event{Kind: trace.Reply, Cause: request.ID, Actor: to, Peer: client, Command: c, Reason: reason, Text: reply, Subject: words[len(words)-1], App: app})
}

// moved sets a key through the first node, which redirects to the owner.
func (p *play) moved(key string) *play {
	owner, line := p.world.Owner(slot.Of(key)), "SET "+key+" bar"
	p.enter(line)
	p.ask("term1", p.world.Nodes[0].Name, line, trace.Moved, fmt.Sprint("MOVED ", slot.Of(key), " ", owner.Name))
	ok := p.ask("term1", owner.Name, line, trace.Served, "OK")
	for _, n := range p.world.Nodes {
		if n.Master == owner.Name {
			p.emit(trace.Event{Kind: trace.Replicated, Actor: n.Name, Peer: owner.Name, Command: ok.Command})
		}
	}
	return p
}

// asked reads a key that has already left its migrating slot.
func (p *play) asked() *play {
	p.world.Nodes[2].Open = []view.OpenSlot{{Slot: 12182, Peer: node(7001), Keys: 4, Sample: []string{"{foo}b", "{foo}c", "{foo}d"}}}
	p.world.Nodes[1].Open = []view.OpenSlot{{Slot: 12182, Peer: node(7002), Importing: true, Keys: 1, Sample: []string{"{foo}a"}}}
	p.enter("GET {foo}a")
	p.ask("term1", node(7000), "GET {foo}a", trace.Moved, "MOVED 12182 127.0.0.1:7002")
	p.ask("term1", node(7002), "GET {foo}a", trace.Ask, "ASK 12182 127.0.0.1:7001")
	p.ask("term1", node(7001), "ASKING", trace.NoKeys, "OK")
	p.ask("term1", node(7001), "GET {foo}a", trace.ServedAsking, `"1"`)
	return p
}

func (p *play) crossSlot(keys string) *play {
	p.enter("MGET " + keys)
	p.ask("term1", p.world.Nodes[0].Name, "MGET "+keys, trace.CrossSlot, "CROSSSLOT Keys in request don't hash to the same slot")
	return p
}

// voting cuts the first master off with an app, and has the other masters vote for its replica.
func (p *play) voting() *play {
	w := p.world
	old, heir := &w.Nodes[0], &w.Nodes[slices.IndexFunc(w.Nodes, func(n view.Node) bool { return n.Master != "" })]
	w.Clients = append(w.Clients, view.Client{Name: "app1", App: true, Command: "10 writes a second"})
	w.Partitions = [][]string{{old.Name, "app1"}}
	old.Down, heir.LinkUp, heir.Election = trace.Minority, false, &view.Election{Epoch: 7, Votes: 1, Needed: 2}
	p.ask("app1", old.Name, "SET a 1", trace.ClusterDown, "CLUSTERDOWN The cluster is down")
	p.emit(trace.Event{Kind: trace.ElectionStarted, Actor: heir.Name, Subject: old.Name, Epoch: 7, Count: 3, Needed: 2})
	for _, n := range w.Nodes[1:] {
		p.emit(trace.Event{Kind: trace.Sent, Actor: heir.Name, Peer: n.Name, Message: &bus.Message{Type: bus.VoteRequest, CurrentEpoch: 7}})
	}
	for i := 1; i < len(w.Nodes); i++ {
		n := &w.Nodes[i]
		n.Worries, n.CurrentEpoch = []view.Worry{{Peer: old.Name, Health: view.Fail}}, 7
		if n.Master == "" {
			n.LastVoteEpoch = 7
			p.emit(trace.Event{Kind: trace.VoteGranted, Actor: n.Name, Peer: heir.Name, Epoch: 7})
		}
	}
	return p
}

func (p *play) frame(o Options) Frame {
	if o.Width == 0 {
		o.Width, o.Height = 1100, 490
	}
	return new(Stage).Render(p.world, nil, p.SceneAt(p.world.Now), o)
}

// element is a parsed piece of SVG.
type element struct {
	name, text string
	attrs      map[string]string
	parent     *element
}

func (e *element) is(class string) bool {
	return slices.Contains(strings.Fields(e.attrs["class"]), class)
}

func (e *element) number(attr string) float64 {
	v, _ := strconv.ParseFloat(e.attrs[attr], 64)
	return v
}

// parse lists the elements of well-formed XML.
func parse(t *testing.T, markup string) (all []*element) {
	t.Helper()
	open := &element{}
	for decoder := xml.NewDecoder(strings.NewReader(markup)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = &element{name: token.Name.Local, attrs: map[string]string{}, parent: open}
			for _, a := range token.Attr {
				open.attrs[a.Name.Local] = a.Value
			}
			all = append(all, open)
		case xml.CharData:
			open.text += string(token)
		case xml.EndElement:
			open = open.parent
		}
	}
}

// values lists an attribute of every element that has it.
func values(t *testing.T, markup, attr string) (values []string) {
	t.Helper()
	for _, e := range parse(t, markup) {
		if v, ok := e.attrs[attr]; ok {
			values = append(values, v)
		}
	}
	return values
}
