package timeline

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage"
)

const (
	// notches is how many places the slider can stand at.
	notches = 1000
	// maxMarks is how many of the latest landmarks are drawn.
	maxMarks = 80
	// inset is half the width of the slider's thumb, and finger the least width of a target, in pixels.
	inset, finger = 9, 24
)

// marks returns the latest landmarks and the selected beat, oldest first.
func (t *timeline) marks() (landmarks []stage.Beat, selected *stage.Beat) {
	beats := t.Player.Beats()
	for i, b := range slices.Backward(beats) {
		if b.Event.ID == t.Event {
			selected = &beats[i]
		}
		if b.Landmark != "" && len(landmarks) < maxMarks {
			landmarks = append(landmarks, b)
		}
	}
	slices.Reverse(landmarks)
	return landmarks, selected
}

func (t *timeline) scale(landmarks []stage.Beat) scale {
	knots := []clock.Time{clock.Start}
	for _, b := range landmarks {
		knots = append(knots, b.Event.At)
	}
	return newScale(append(knots, max(t.Player.End(), knots[len(knots)-1])))
}

func (t *timeline) scrub(e screen.Event) {
	notch, _ := strconv.Atoi(e.Value)
	landmarks, _ := t.marks()
	t.Event = 0
	t.Player.Scrub(t.scale(landmarks).instant(float64(notch) / notches))
}

func (t *timeline) goToMark(e screen.Event) {
	for _, b := range t.Player.Beats() {
		if strconv.FormatUint(uint64(b.Event.ID), 10) == e.Arg {
			t.Player.SeekEvent(b.Event)
			t.Do("select", e.Arg)
		}
	}
}

func (t *timeline) track() g.Node {
	landmarks, selected := t.marks()
	s := t.scale(landmarks)
	x := func(at clock.Time) int { return inset + int(s.position(at)*float64(t.width-2*inset)) }
	now := s.position(t.Player.Now())
	if !t.Player.InPast() {
		now = 1
	}
	return h.Div(h.Class("track"), screen.OnSize("track-size"),
		g.El("svg", g.Attr("viewBox", "0 0 "+strconv.Itoa(t.width)+" 48"), h.Role("group"), h.Aria("label", t.say("marks")),
			rail("whole", t.width-inset), rail("played", inset+int(now*float64(t.width-2*inset))),
			g.Map(landmarks, func(b stage.Beat) g.Node { return dot(b, x(b.Event.At), "dot") }),
			g.Iff(selected != nil, func() g.Node { return dot(*selected, x(selected.Event.At), "dot selected") }),
			t.labels(landmarks, x)),
		h.Input(h.Type("range"), h.Max(strconv.Itoa(notches)), h.Value(strconv.Itoa(int(math.Round(now*notches)))),
			h.Aria("label", t.say("timeline")), g.If(!t.Player.Playing(), h.Aria("valuetext", t.clock(t.Player.Now()))), screen.OnInput("scrub")),
	)
}

func rail(class string, end int) g.Node {
	return g.El("path", h.Class(class), g.Attr("d", "M"+strconv.Itoa(inset)+" 36H"+strconv.Itoa(end)))
}

func dot(b stage.Beat, x int, class string) g.Node {
	return g.El("circle", h.Class(class), h.Data("tone", string(b.Tone)), coordinate("cx", x), coordinate("cy", 36), coordinate("r", 5))
}

// labels names as many landmarks as have room: the selected one, then turning points, then the latest.
func (t *timeline) labels(landmarks []stage.Beat, x func(clock.Time) int) g.Node {
	type span struct{ left, right int }
	var taken []span
	labels := make(g.Group, len(landmarks))
	place := func(i int) {
		text := t.Words.Say(landmarks[i].Landmark)
		width := max(finger, 8+utf8.RuneCountInString(text)*4+len(text)*3) // wide scripts take more bytes
		left := min(max(x(landmarks[i].Event.At)-width/2, 0), t.width-width)
		if !slices.ContainsFunc(taken, func(s span) bool { return left < s.right && s.left < left+width }) {
			taken, labels[i] = append(taken, span{left, left + width}), t.label(landmarks[i], text, left, width)
		}
	}
	for rank := range 3 {
		for i, b := range slices.Backward(landmarks) {
			if t.rank(b.Event) == rank {
				place(i)
			}
		}
	}
	return labels
}

func (t *timeline) rank(e *trace.Event) int {
	switch {
	case e.ID == t.Event:
		return 0
	case e.Kind == trace.Promoted, e.Kind == trace.Crashed, e.Kind == trace.Partitioned:
		return 1
	}
	return 2
}

func (t *timeline) label(b stage.Beat, text string, left, width int) g.Node {
	id := strconv.FormatUint(uint64(b.Event.ID), 10)
	return g.El("g", h.ID("mark-"+id), h.Class("mark"), h.Data("tone", string(b.Tone)), h.Role("button"), h.TabIndex("0"),
		g.If(b.Event.ID == t.Event, h.Aria("current", "true")), screen.OnClick("mark", id),
		g.El("rect", coordinate("x", left), coordinate("width", width), coordinate("height", finger), coordinate("rx", 6)),
		g.El("text", coordinate("x", left+width/2), coordinate("y", 20), g.Text(text)),
	)
}

func coordinate(name string, pixels int) g.Node { return g.Attr(name, strconv.Itoa(pixels)) }
