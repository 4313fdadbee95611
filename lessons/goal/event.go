package goal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/trace"
)

// filter describes events.
type filter struct {
	// tried picks the events that were attempts, and tests those among them that count.
	tried func(*trace.Event) bool
	tests []func(*trace.Event) bool
	times int
}

// field makes a test from the value in name=value.
type field func(value string, e *trace.Event) bool

func byActor(v string, e *trace.Event) bool  { return names(v, e.Actor) }
func byPeer(v string, e *trace.Event) bool   { return names(v, e.Peer) }
func byText(v string, e *trace.Event) bool   { return matches(v, e.Text) }
func byReason(v string, e *trace.Event) bool { return matches(v, string(e.Reason)) }

var eventFields = map[string]field{
	"by": byActor, "peer": byPeer, "text": byText, "reason": byReason,
	"about": func(v string, e *trace.Event) bool { return names(v, e.Subject) },
}

var replyFields = map[string]field{
	"from": byActor, "to": byPeer, "text": byText, "reason": byReason,
	"key": func(v string, e *trace.Event) bool {
		return slices.ContainsFunc(e.Command.Keys, func(k trace.Key) bool { return matches(v, k.Name) })
	},
	"keys": func(v string, e *trace.Event) bool {
		least, _ := strconv.Atoi(v)
		distinct := map[string]bool{}
		for _, k := range e.Command.Keys {
			distinct[k.Name] = true
		}
		return len(distinct) >= least
	},
}

func newFilter(tried func(*trace.Event) bool, fields map[string]field, args []string) *filter {
	f := &filter{tried: tried, times: 1}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		number, _ := strconv.Atoi(value)
		switch test := fields[name]; {
		case value == "", (name == "times" || name == "keys") && number < 1:
			return nil
		case name == "times":
			f.times = number
		case test == nil:
			return nil
		default:
			f.tests = append(f.tests, func(e *trace.Event) bool { return test(value, e) })
		}
	}
	return f
}

func eventFilter(args []string) *filter {
	if len(args) == 0 || strings.Contains(args[0], "=") {
		return nil
	}
	return newFilter(func(e *trace.Event) bool { return string(e.Kind) == args[0] }, eventFields, args[1:])
}

// replyFilter counts an error only if the condition says which reply it wants.
func replyFilter(args []string) *filter {
	if len(args) == 0 {
		return nil
	}
	f := newFilter(func(e *trace.Event) bool { return e.Kind == trace.Reply && matches(args[0], commandLine(e)) }, replyFields, args[1:])
	describes := func(arg string) bool { return strings.HasPrefix(arg, "text=") || strings.HasPrefix(arg, "reason=") }
	if f != nil && !slices.ContainsFunc(args[1:], describes) {
		f.tests = append(f.tests, func(e *trace.Event) bool { return !e.Command.Failed })
	}
	return f
}

func commandLine(e *trace.Event) string { return strings.Join(e.Command.Args, " ") }

// search returns how many events count, up to f.times, and the latest attempt that it looked at.
func (f *filter) search(events []*trace.Event) (found int, latest *trace.Event) {
	for _, e := range events {
		if !f.tried(e) {
			continue
		}
		if latest = e; !slices.ContainsFunc(f.tests, func(test func(*trace.Event) bool) bool { return !test(e) }) {
			if found++; found == f.times {
				break
			}
		}
	}
	return found, latest
}

func (f *filter) seen() Condition {
	if f == nil {
		return nil
	}
	return func(s *State) *Missing {
		switch found, latest := f.search(s.Events); {
		case found == f.times:
			return nil
		case found > 0:
			return &Missing{Kind: TooFew, Have: strconv.Itoa(found), Want: strconv.Itoa(f.times)}
		case latest != nil && latest.Kind == trace.Reply:
			return &Missing{Kind: OtherReply, Node: latest.Actor, Name: commandLine(latest), Have: latest.Text}
		}
		return &Missing{Kind: NotYet}
	}
}

func reply(args []string) Condition { return replyFilter(args).seen() }
func event(args []string) Condition { return eventFilter(args).seen() }

func anyFilter(words []string) *filter {
	switch {
	case len(words) > 0 && words[0] == "reply":
		return replyFilter(words[1:])
	case len(words) > 0 && words[0] == "event":
		return eventFilter(words[1:])
	}
	return nil
}

func never(args []string) Condition {
	f := anyFilter(args)
	if f == nil {
		return nil
	}
	return func(s *State) *Missing {
		if found, latest := f.search(s.Events); found == f.times {
			return &Missing{Kind: Forbidden, Node: latest.Actor}
		}
		return nil
	}
}

// then holds once the filter's events have happened, and next holds for the events after them.
func (f *filter) then(next Condition) Condition {
	return All(f.seen(), func(s *State) *Missing {
		_, latest := f.search(s.Events)
		return next(&State{s.World, s.Inspector, s.Events[slices.Index(s.Events, latest)+1:]})
	})
}
