package stage

import (
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/why"
)

const (
	// beatsMax bounds the memory of a long run. Past it, the older half is forgotten.
	beatsMax = 50_000
	// hopsMax is how many requests and replies in a row are shown one by one. More are a job.
	hopsMax = 10
	// actMax is how many beats can be on the stage together.
	actMax = 24
	// lull is the silence that ends a burst of commands.
	lull = 400 * time.Millisecond
	// captionLife is how long a weighty caption stands against lighter ones.
	captionLife = 2 * time.Second
	// topicLife is how long news stays old, however many more nodes hear it.
	topicLife = 10 * time.Second
)

// Beat is a notable event: one that the stage shows and that stepping stops at.
type Beat struct {
	Event *trace.Event
	Tone  Tone
	// Landmark is the message key of its label on the timeline. Most beats have none.
	Landmark string

	// act is the ID of the first event among the beats that share the stage with this one.
	act trace.ID
	// echoes are later events that play along with it, such as the other copies of a broadcast.
	echoes []*trace.Event
	// hold is how long it keeps the clock waiting.
	hold time.Duration
	// caption is the event that is told while this is the latest beat.
	caption *trace.Event
	weight  weight
	job     *job
}

// job is a burst of commands that is too long to show one by one.
type job struct {
	client         string
	last           clock.Time
	commands, keys int
}

// talk is what a client has sent since its last line was entered.
type talk struct {
	line string
	last clock.Time
	hops int
	job  *job
}

// manages reports whether the line runs the cluster manager, all of whose commands are one job.
func (t *talk) manages() bool { return strings.Contains(t.line, "--cluster ") }

// topic is a piece of news, whichever node has it.
type topic struct {
	kind    trace.Kind
	subject string
	reason  trace.Reason
	epoch   uint64
}

// story picks the notable events of a run. It knows nothing of wall-clock time, so a replay tells
// the same story.
type story struct {
	beats   []Beat
	actLen  int
	gossip  pulses
	traffic pulses
	nodes   map[string]bool
	talks   map[string]*talk
	topics  map[topic]clock.Time
	// busy is the job that sent a command last.
	busy *job
}

func (s *story) feed(e *trace.Event) {
	if s.nodes == nil {
		s.nodes, s.talks, s.topics = map[string]bool{}, map[string]*talk{}, map[topic]clock.Time{}
	}
	switch e.Kind {
	case trace.Output, trace.Interrupt:
	case trace.Input:
		s.talks[e.Actor] = &talk{line: e.Text}
	case trace.Request:
		s.nodes[e.Peer] = true
		s.request(e)
	case trace.Reply, trace.Blocked:
		s.answer(e, e.Peer)
	case trace.Unreachable:
		s.request(e)
	case trace.Replicated:
		s.replicated(e)
	default:
		s.news(e)
	}
}

func (s *story) request(e *trace.Event) {
	if e.App {
		s.flow(e, e.Actor, e.Peer)
		return
	}
	if s.nodes[e.Actor] {
		return // MIGRATE and replication have events of their own
	}
	t := s.talkOf(e)
	if t.hops++; t.job == nil && (t.hops > hopsMax || t.manages() && e.Kind == trace.Request) {
		t.job = &job{client: e.Actor, commands: t.hops / 2}
	}
	if t.job == nil {
		s.add(e, cueOf(e), t.hops == 1)
		return
	}
	s.work(t.job, e)
}

// talkOf returns the talk that a request belongs to. After a lull, commands are shown singly again.
func (s *story) talkOf(e *trace.Event) *talk {
	t := s.talks[e.Actor]
	if t == nil {
		if len(s.talks) > beatsMax {
			clear(s.talks) // clients on TCP come and go under new names
		}
		t = &talk{}
		s.talks[e.Actor] = t
	}
	if e.At > t.last.Add(lull) {
		t.hops = 0
		if !t.manages() {
			t.job = nil
		}
	}
	t.last = e.At
	return t
}

// work counts a request of a job. Each burst gets a beat with its own copy of the figures, so that
// those of an earlier burst stay as they were.
func (s *story) work(j *job, e *trace.Event) {
	if e.At > j.last.Add(lull) {
		fresh := *j
		j = &fresh
		s.talks[e.Actor].job = j
		s.add(e, cue{tone: Plain, weight: major}, true)
		s.beats[len(s.beats)-1].job = j
	}
	j.last, s.busy = e.At, j
	j.commands++
	s.flow(e, e.Actor, e.Peer)
}

func (s *story) working(now clock.Time) bool { return s.busy != nil && now <= s.busy.last.Add(lull) }

func (s *story) answer(e *trace.Event, client string) {
	if e.App {
		s.flow(e, e.Actor, client)
		return
	}
	switch t := s.talks[client]; {
	case s.nodes[client]:
	case t == nil || t.job != nil:
		s.flow(e, e.Actor, client)
	default:
		t.hops++
		s.add(e, cueOf(e), false)
	}
}

// replicated is a beat if it copies the write on the stage, and otherwise part of the flow.
func (s *story) replicated(e *trace.Event) {
	last := len(s.beats) - 1
	switch {
	case last < 0 || e.Command == nil:
	case s.beats[last].Event.Kind == trace.Reply && s.beats[last].Event.Position == e.Position:
		s.add(e, cueOf(e), false)
	case s.beats[last].Event.Kind == trace.Replicated && s.beats[last].Event.Position == e.Position:
		s.echo(e)
	default:
		s.flow(e, e.Peer, e.Actor)
	}
}

// news takes an event of the protocol or of the lab.
func (s *story) news(e *trace.Event) {
	if why.Heartbeat(e) {
		s.gossip.add(pulse{at: e.At, from: e.Actor, to: e.Peer}, gossipEvery)
		return
	}
	s.witness(e)
	c := cueOf(e)
	switch {
	case c.tone == "" || s.distracts(e):
	case c.routine && s.working(e.At):
		s.routine(e)
	case c.topic == (topic{}) || s.isNews(c.topic, e.At):
		s.add(e, c, c.opens)
	case c.echoes:
		s.echo(e)
	}
}

// distracts reports whether e is true but beside the point, given what has been told.
func (s *story) distracts(e *trace.Event) bool {
	last := &trace.Event{}
	if len(s.beats) > 0 {
		last = s.beats[len(s.beats)-1].Event
	}
	switch e.Kind {
	case trace.Resumed:
		return last.Kind == trace.Formed
	case trace.StateFail: // the next node will say the same, after the FAIL has been seen to spread
		return last.Kind == trace.MarkedFailed && last.ID == e.Cause && last.Reason == trace.QuorumReached
	case trace.Suspected: // a node that is cut off suspects everyone
		return !s.isNews(topic{kind: e.Kind, subject: e.Actor, reason: e.Reason}, e.At)
	case trace.Reported:
		_, suspected := s.topics[topic{kind: trace.Suspected, subject: e.Subject}]
		_, failed := s.topics[topic{kind: trace.MarkedFailed, subject: e.Subject}]
		return !suspected || failed
	}
	return false
}

// witness notes what the lab does: which nodes there are, and that after a fault all is news again.
func (s *story) witness(e *trace.Event) {
	switch e.Kind {
	case trace.Formed:
		for _, name := range e.Names {
			s.nodes[name] = true
		}
	case trace.Started:
		s.nodes[e.Subject] = true
		clear(s.topics)
	case trace.Crashed, trace.Exited, trace.Paused, trace.Continued, trace.Partitioned, trace.Cut, trace.Healed:
		clear(s.topics)
	}
}

// routine takes what a job does over and over.
func (s *story) routine(e *trace.Event) {
	if e.Kind == trace.KeysMigrated {
		s.busy.keys += e.Count
		s.flow(e, e.Actor, e.Peer)
	}
}

func (s *story) isNews(t topic, now clock.Time) bool {
	heard, known := s.topics[t]
	s.topics[t] = now
	return !known || now > heard.Add(topicLife)
}

func (s *story) flow(e *trace.Event, from, to string) {
	s.traffic.add(pulse{at: e.At, from: from, to: to, tone: ToneOf(e), event: e}, trafficEvery)
}

// echo lets e play along with the latest beat of its kind, if that is still on the stage.
func (s *story) echo(e *trace.Event) {
	for i := len(s.beats) - 1; i >= len(s.beats)-s.actLen; i-- {
		if b := &s.beats[i]; b.Event.Kind == e.Kind && cueOf(b.Event).topic == cueOf(e).topic {
			if len(b.echoes) < actMax {
				b.echoes = append(b.echoes, e)
			}
			return
		}
	}
}

func (s *story) add(e *trace.Event, c cue, opens bool) {
	b := Beat{Event: e, Tone: c.tone, Landmark: c.landmark, act: e.ID, hold: c.hold, caption: e, weight: c.weight}
	if n := len(s.beats); n > 0 && !opens && s.actLen < actMax && !s.beats[n-1].over(e) {
		last := &s.beats[n-1]
		b.act = last.act
		if b.weight == unspoken || b.weight < last.weight && e.At < last.caption.At.Add(captionLife) {
			b.caption, b.weight, b.job = last.caption, last.weight, last.job
			b.hold = min(b.hold, 2*hop) // there is nothing new to read
		}
	} else {
		s.actLen = 0
	}
	if n := len(s.beats); n > 0 && why.Deed(e) && why.Deed(s.beats[n-1].Event) && s.beats[n-1].Event.At == e.At {
		s.beats[n-1].hold = 0 // one line did both, and it may do a thousand
	}
	s.actLen++
	s.beats = append(s.beats, b)
}

// over reports whether b's act has ended by the time of e. A reply always joins its request.
func (b *Beat) over(e *trace.Event) bool {
	return e.Kind != trace.Reply && e.At > b.Event.At.Add(captionLife)
}

// forget drops the older half of the beats once there are too many, and says how many went.
func (s *story) forget() int {
	if len(s.beats) < beatsMax {
		return 0
	}
	s.beats = slices.Clone(s.beats[beatsMax/2:])
	clear(s.topics)
	return beatsMax / 2
}
