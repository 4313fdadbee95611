// Package live is the page's side of `slotlab up --ui`: an engine that is fed by polling, and the
// component that says how the connection is doing.
package live

import (
	"errors"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	pollEvery  = 100 * time.Millisecond
	retryEvery = 2 * time.Second
	// Hops take longer to show than to happen. Past maxLag the stage skips them until it is in step.
	maxLag = 10 * time.Second
	inStep = time.Second
)

// Post sends a poll to the cluster, and calls done with the answer.
type Post func(p *view.Poll, done func(*view.Frame, error))

// ErrRefused is the error of a Post whose token is wrong.
var ErrRefused = errors.New("the token was refused")

// Link is the connection to a live cluster.
type Link struct {
	app    *app.App
	engine *engine
	post   Post
	// polling says that an answer is awaited, and next is when to ask again.
	polling bool
	next    time.Time
	// trouble is the key of the message that says what is wrong, if anything is.
	trouble string
}

// Connect returns a link that starts polling once it is mounted. The terminal completes these commands.
func Connect(post Post, commands []*command.Command) *Link {
	return &Link{engine: newEngine(commands), post: post}
}

// Start is the player.Start of a page that has no way back in time, and so calls it once.
func (l *Link) Start(_ uint64, sink func(*trace.Event)) player.Engine {
	l.engine.sink = sink
	return l.engine
}

// Mount plugs in the polling, the badge in the header and the guide.
func (l *Link) Mount(a *app.App) {
	l.app = a
	a.Guides.Add(app.Card{Name: "live", Label: "live.label", Render: l.guide})
	a.Put(app.Status, l.badge)
	a.On("live-trouble", func(screen.Event) { l.explain() })
	a.EachFrame(l.poll)
	a.EachFrame(l.pace)
	a.Player.Play()
}

func (l *Link) poll() {
	typed := l.engine.sent < len(l.engine.typed)
	if l.polling || !typed && time.Now().Before(l.next) {
		return
	}
	p := l.engine.poll()
	l.polling, l.next = true, time.Now().Add(pollEvery)
	l.post(p, func(f *view.Frame, err error) {
		if l.polling = false; err == nil {
			l.engine.receive(p, f)
		} else {
			l.engine.lose(p)
			l.next = time.Now().Add(retryEvery)
		}
		l.report(err)
	})
}

func (l *Link) report(err error) {
	trouble := ""
	if errors.Is(err, ErrRefused) {
		trouble = "live.refused"
	} else if err != nil {
		trouble = "live.stopped"
	}
	if trouble != l.trouble {
		l.trouble = trouble
		l.app.SetMode("offline", trouble != "")
		l.explain()
		l.app.Changed()
	}
}

func (l *Link) explain() {
	if l.trouble == "" {
		l.app.CloseDialog()
		return
	}
	about := l.trouble + "-about"
	l.app.OpenDialog(l.app.Words.Say(l.trouble), func() g.Node { return h.P(l.app.Words.Rich(about)) })
}

// pace relies on the player, which holds for hops only at auto speed.
func (l *Link) pace() {
	if lag := l.engine.lag(); lag > maxLag {
		l.app.Player.Speed = 1
	} else if lag < inStep {
		l.app.Player.Speed = player.Auto
	}
}

func (l *Link) badge() g.Node {
	say := l.app.Words.Say
	text := say("live.now")
	switch lag := l.engine.lag(); {
	case l.trouble != "":
		return widget.Button("live-trouble", "", h.Class("live-badge"), g.Text(say("live.offline")))
	case l.engine.horizon == 0:
		text = say("live.connecting")
	case lag > 2*inStep && lag <= maxLag:
		text = say("live.behind", "time", l.app.Words.Duration(lag.Truncate(time.Second)))
	}
	return h.Span(h.Class("live-badge"), g.Text(text))
}

func (l *Link) guide() g.Node {
	words, w := l.app.Words, l.app.Player.View()
	return g.Group{
		h.H2(g.Text(words.Say("live.title"))),
		h.P(words.Rich("live.intro")),
		g.If(len(w.Nodes) > 0, h.P(h.Class("live-connect"), h.Code(g.Text(lines.Connect(lines.Entry(w, "")))))),
		h.P(words.Rich("live.more")),
		h.P(h.Class("aside"), words.Rich("live.bulk")),
	}
}
