// Package share is the dialog that turns the moment on the page into a link, an embed or a file.
package share

import (
	"slices"
	"strconv"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/embed"
	"github.com/slotlab/slotlab/ui/moment"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/visit"
	"github.com/slotlab/slotlab/ui/widget"
)

// typingPause is how long after a key the costly work waits: a rehearsal, and the QR code.
const typingPause = 300 * time.Millisecond

type share struct {
	*app.App
	// holding says that the dialog opens once the player stands still, and resumes that it was playing.
	holding, resumes bool
	// draft is nil while the dialog is closed.
	draft   *draft
	tab     string
	snippet embed.Snippet
	qr      qrCode
	// copied is the button that was last used, and copyFailed says that the browser refused.
	copied     string
	copyFailed bool
}

// Mount plugs in the Share button and its dialog. The action "qr-code" shows any link as one.
func Mount(a *app.App) {
	s := &share{App: a, snippet: embed.Snippet{Panels: embed.UsualPanels}}
	a.Put(app.Pinned, s.button)
	a.On("share", func(screen.Event) { s.choose() })
	a.On("share-run", func(screen.Event) { s.hold() })
	a.On("close", func(screen.Event) { s.closed() })
	a.On("share-tab", func(e screen.Event) { s.tab = e.Arg })
	a.On("share-qr", func(screen.Event) { s.qr.large = !s.qr.large })
	a.On("qr-code", func(e screen.Event) { s.showQR(e.Arg) })
	a.On("share-copy", func(e screen.Event) { s.copy(e.Arg) })
	s.onEdit("share-title", func(e screen.Event) { s.draft.setTitle(e.Value) })
	s.onEdit("share-script", func(e screen.Event) { s.draft.setText(e.Value) })
	s.onEdit("share-caption", func(e screen.Event) { i, _ := strconv.Atoi(e.Arg); s.draft.setCaption(i, e.Value) })
	s.onEdit("share-panels", s.choosePanels)
	a.EachFrame(s.carryOn)
}

func (s *share) button() g.Node {
	return g.If(s.Player.Replayable() && !s.InMode(app.Embed), widget.Button("share", "", h.ID("share"), widget.Primary(), s.say("button")))
}

// choose shares a lesson by its address, and anything else as a run.
func (s *share) choose() {
	if step, open := s.Fragment().Part("lesson"); open {
		s.resumes = false
		s.show(&draft{proven: true, lesson: true, link: s.site() + "#lesson=" + step}, "share.lesson")
	} else {
		s.hold()
	}
}

func (s *share) site() string { return browser.Site(s.Browser.Address()) }

func (s *share) hold() {
	s.holding, s.resumes = true, s.Player.Playing()
	s.Player.Hold()
}

func (s *share) open() {
	run := moment.Capture(s.App)
	run.Digest = s.Player.Digest()
	s.show(newDraft(run), "share.title")
}

func (s *share) show(d *draft, title string) {
	s.holding, s.draft, s.tab, s.copied, s.qr, s.snippet.Site = false, d, tabs[0], "", qrCode{}, s.site()
	s.OpenDialog(s.Words.Say(title), s.render)
	s.Changed()
}

func (s *share) closed() {
	if s.draft == nil {
		return
	}
	s.draft.stop()
	if s.draft = nil; s.resumes {
		s.Player.Play()
	}
}

// onEdit keeps a title and captions in the player too, for saving, presenting and the next link.
func (s *share) onEdit(action string, edit func(screen.Event)) {
	s.On(action, func(e screen.Event) {
		edit(e)
		s.copied = ""
		s.draft.makeLink(s.snippet.Site)
		s.Player.Annotate(s.draft.run)
		s.Do("annotated", "")
	})
}

func (s *share) choosePanels(e screen.Event) {
	s.snippet.Panels = slices.DeleteFunc(slices.Clone(embed.Panels), func(panel string) bool { return e.Form[panel] == "" })
	s.snippet.Autoplay = e.Form["autoplay"] != ""
}

func (s *share) carryOn() {
	if s.holding && !s.Player.Seeking() && !s.InMode(visit.Opening) {
		s.open()
	}
	d := s.draft
	if d == nil || d.mistake != nil {
		return
	}
	d.makeLink(s.snippet.Site)
	unrehearsed := !d.proven || s.tab == "embed" && d.transcript == nil
	if !unrehearsed && s.qr.link == d.link {
		return
	}
	if s.KeepAwake(); time.Since(d.edited) < typingPause {
		return
	}
	if unrehearsed {
		d.rehearse(s.Player)
	} else {
		s.qr.draw(d.link)
	}
	if d.rehearsal == nil {
		s.Changed()
	}
}

// content returns what a Copy button copies, or "" if that is not ready.
func (s *share) content(what string) string {
	s.snippet.Title = s.draft.run.Title
	switch d := s.draft; {
	case what == "frame" && d.lesson:
		return embed.Snippet{Site: s.snippet.Site, Panels: embed.LessonPanels}.Frame(d.link)
	case what == "frame" && d.link != "":
		return s.snippet.Frame(d.link)
	case what == "element" && d.transcript != nil:
		return s.snippet.Element(d.transcript)
	case what == "link":
		return d.link
	}
	return ""
}

func (s *share) copy(what string) {
	s.Browser.Copy(s.content(what), func(ok bool) { s.copied, s.copyFailed = what, !ok })
}
