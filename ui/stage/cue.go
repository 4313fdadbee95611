package stage

import (
	"cmp"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/why"
)

// Tone is the colour of a mark, named as the page's CSS variable.
type Tone string

// The tones.
const (
	Plain    Tone = "ink"
	Redirect Tone = "redirect"
	Failure  Tone = "failure"
	Success  Tone = "success"
	quiet    Tone = "dim"
)

const (
	// hop is how long one arrow takes, and read how long a turning point's caption gets.
	hop  = 340 * time.Millisecond
	read = 1300 * time.Millisecond
)

// weight ranks captions: of those close together, the weightiest is told.
type weight int

const (
	unspoken weight = iota
	minor
	normal
	major
	decisive
)

// cue is how an event is staged. One without a tone is not staged at all.
type cue struct {
	tone     Tone
	hold     time.Duration
	weight   weight
	landmark string
	// opens clears the stage first.
	opens bool
	// routine is not worth a beat in the middle of a job.
	routine bool
	// topic, if set, gets one beat however many nodes come to it. With echoes, they get arrows too.
	topic  topic
	echoes bool
}

var cues = map[trace.Kind]cue{
	trace.Request:     {tone: Plain, hold: hop, weight: minor},
	trace.Reply:       {tone: Success, hold: hop, weight: normal},
	trace.Blocked:     {tone: Redirect, hold: hop, weight: major},
	trace.Unreachable: {tone: Failure, hold: hop, weight: major},
	trace.Replicated:  {tone: Plain, hold: hop},

	trace.Formed:      {tone: Success, weight: major, opens: true, landmark: "mark.ok"},
	trace.Started:     {tone: Plain, hold: hop, weight: major, opens: true, landmark: "mark.start"},
	trace.Crashed:     {tone: Failure, hold: read, weight: major, opens: true, landmark: "mark.crash"},
	trace.Exited:      {tone: Failure, hold: hop, weight: major, landmark: "mark.stop"},
	trace.Wiped:       {tone: Failure, hold: read, weight: decisive},
	trace.Removed:     {tone: Plain, weight: major},
	trace.Paused:      {tone: Redirect, hold: read, weight: major, opens: true, landmark: "mark.pause"},
	trace.Continued:   {tone: Plain, hold: read, weight: major, opens: true, landmark: "mark.resume"},
	trace.HostLost:    {tone: Failure, hold: read, weight: decisive, opens: true, landmark: "mark.crash"},
	trace.Partitioned: {tone: Failure, hold: read, weight: major, opens: true, landmark: "mark.partition"},
	trace.Cut:         {tone: Failure, hold: hop, weight: major, opens: true, landmark: "mark.cut"},
	trace.Slowed:      {tone: Redirect, hold: hop, weight: major, opens: true, landmark: "mark.slow"},
	trace.Healed:      {tone: Success, hold: read, weight: major, opens: true, landmark: "mark.heal"},

	trace.Sent:              {tone: Plain, hold: hop, routine: true, echoes: true},
	trace.NodeAdded:         {tone: Success, hold: hop, weight: major, routine: true, echoes: true},
	trace.NodeRemoved:       {tone: Redirect, hold: hop, weight: major},
	trace.Suspected:         {tone: Redirect, hold: read, weight: major, opens: true, echoes: true, landmark: "mark.pfail"},
	trace.Reported:          {tone: Redirect, hold: read, weight: major},
	trace.MarkedFailed:      {tone: Failure, hold: read, weight: major, opens: true, landmark: "mark.fail"},
	trace.Recovered:         {tone: Success, weight: normal},
	trace.FailoverRequested: {tone: Redirect, hold: read, weight: major},
	trace.FailoverBlocked:   {tone: Failure, hold: read, weight: major},
	trace.ElectionScheduled: {tone: Redirect, hold: read, weight: major},
	trace.ElectionStarted:   {tone: Redirect, hold: read, weight: major, opens: true, landmark: "mark.election"},
	trace.VoteGranted:       {tone: Success, hold: 2 * hop, weight: major},
	trace.VoteRefused:       {tone: Failure, hold: read, weight: major, echoes: true},
	trace.VoteCounted:       {tone: Success, hold: 2 * hop, weight: major},
	trace.Promoted:          {tone: Success, hold: read, weight: decisive, landmark: "mark.promotion"},
	trace.BecameReplica:     {tone: Plain, hold: read, weight: decisive, routine: true},
	trace.SlotsAssigned:     {tone: Plain, hold: hop, weight: major, routine: true, echoes: true},
	trace.SlotMigrating:     {tone: Redirect, hold: hop, weight: major, routine: true},
	trace.SlotImporting:     {tone: Redirect, hold: hop, weight: major, routine: true},
	trace.StateOK:           {tone: Success, weight: normal},
	trace.StateFail:         {tone: Failure, hold: read, weight: major, routine: true, landmark: "mark.down"},

	trace.Synced:       {tone: Plain, hold: hop, weight: normal, routine: true},
	trace.Resumed:      {tone: Plain, hold: hop, weight: normal, routine: true},
	trace.KeysMigrated: {tone: Redirect, hold: 2 * hop, weight: major, routine: true, landmark: "mark.migrate"},
	trace.KeysDropped:  {tone: Failure, hold: read, weight: major},
}

func cueOf(e *trace.Event) cue {
	c := cues[e.Kind]
	switch e.Kind {
	case trace.Reply:
		return replyCue(e, c)
	case trace.Sent:
		return messageCue(e, c)
	case trace.Suspected, trace.Reported, trace.MarkedFailed, trace.Recovered, trace.NodeAdded, trace.NodeRemoved:
		c.topic = topic{kind: e.Kind, subject: e.Subject}
	case trace.StateOK, trace.StateFail:
		return stateCue(e, c)
	case trace.SlotsAssigned:
		return slotsCue(e, c)
	case trace.ElectionScheduled:
		if e.Duration == 0 {
			return cue{}
		}
	case trace.VoteRefused:
		c.topic = topic{kind: e.Kind, subject: e.Peer, epoch: e.Epoch}
	case trace.VoteGranted, trace.VoteCounted:
		return voteCue(e, c)
	case trace.FailoverBlocked:
		c.topic = topic{kind: e.Kind, subject: e.Actor, reason: e.Reason}
		if !stuck(e.Reason) {
			return cue{}
		}
	}
	return c
}

// stateCue passes over the brief outages of a node that is finding its feet.
func stateCue(e *trace.Event, c cue) cue {
	c.topic = topic{kind: e.Kind, reason: e.Reason}
	switch e.Reason {
	case trace.JustStarted, trace.RejoinDelay:
		return cue{}
	case trace.Minority:
		c.weight = decisive
	}
	return c
}

// slotsCue tells of a command at once, and of a claim once for all the nodes that accept it.
func slotsCue(e *trace.Event, c cue) cue {
	switch {
	case e.Reason == trace.AddSlotsCommand || e.Reason == trace.SetSlotCommand || e.Reason == trace.DelSlotsCommand:
	case e.Actor == e.Subject:
		return cue{} // part of a promotion
	default:
		c.topic, c.weight = topic{e.Kind, e.Subject, trace.Gossiped, e.Epoch}, normal
	}
	return c
}

// stuck reports whether a replica is held back by more than the usual waits of a failover.
func stuck(r trace.Reason) bool {
	return r != "" && r != trace.WaitingDelay && r != trace.WaitingVotes && r != trace.WaitingOffset && r != trace.MasterNotFailed
}

func replyCue(e *trace.Event, c cue) cue {
	c.tone = ToneOf(e)
	if c.tone != Success {
		c.weight = major
	}
	if why.Turned(e) {
		c.landmark = "mark." + string(e.Reason)
	}
	return c
}

// messageCue stages the messages that are news in themselves. Votes have events of their own.
func messageCue(e *trace.Event, c cue) cue {
	c.topic = topic{e.Kind, e.Subject, trace.Reason(e.Message.Type.String()), 0}
	switch e.Message.Type {
	case bus.Vote:
		return cue{}
	case bus.Publish, bus.ShardPublish, bus.Meet:
		c.weight, c.topic.epoch = major, uint64(e.Cause) // each command is news
	case bus.Fail:
		c.tone, c.routine = Failure, false
	case bus.VoteRequest:
		c.tone, c.routine, c.hold = Redirect, false, 2*hop
		c.topic.subject, c.topic.epoch = e.Actor, e.Message.CurrentEpoch
	}
	return c
}

// voteCue shows the first votes one by one. A large cluster's other votes play along.
func voteCue(e *trace.Event, c cue) cue {
	if e.Kind == trace.VoteGranted {
		c.topic, c.echoes, c.opens = topic{kind: e.Kind, subject: e.Peer, epoch: e.Epoch}, true, true
	} else if e.Count > 1 || e.Count == e.Needed {
		return cue{}
	}
	return c
}

// ToneOf colours an event, and a reply by its outcome.
func ToneOf(e *trace.Event) Tone {
	switch {
	case e.Kind == trace.Request || e.Kind == trace.Replicated: // most events, by far
		return Plain
	case e.Kind != trace.Reply:
		return cmp.Or(cueOf(e).tone, Plain)
	case e.Reason == trace.Moved || e.Reason == trace.Ask || e.Reason == trace.TryAgain:
		return Redirect
	case e.Command.Failed || why.Turned(e):
		return Failure
	}
	return Success
}
