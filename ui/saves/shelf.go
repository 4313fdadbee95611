package saves

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/download"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

// shelf is the dialog of saved work.
type shelf struct {
	named, recent []entry
	// typed is the name in the field.
	typed string
	// deleted can be put back, and clash says that another tab got to a name first.
	deleted *entry
	clash   bool
}

// entry is a record as it is listed.
type entry struct {
	record
	label  string
	inputs int
}

func (s *saves) mountShelf() {
	s.PutInMore(func() app.Item { return app.Item{Label: s.Words.Say("saves.menu"), Action: "saves"} })
	s.PutInMore(func() app.Item { return app.Item{Label: s.Words.Say("saves.open-file"), Action: "choose-file"} })
	s.On("saves", func(screen.Event) { s.openShelf() })
	s.On("choose-file", func(screen.Event) { s.CloseDialog(); s.Browser.ChooseFile() })
	s.On("saves-name", func(e screen.Event) { s.shelf.typed = e.Value })
	s.On("saves-save", func(screen.Event) { s.saveAs(strings.TrimSpace(s.shelf.typed)) })
	s.On("saves-undelete", func(screen.Event) { s.undelete() })
	s.onEntry("saves-open", func(e entry) { s.CloseDialog(); s.Do("open", e.text) })
	s.onEntry("saves-download", func(e entry) { s.Browser.Download(download.FileName(e.label, "txt"), e.run().Text()) })
	s.onEntry("saves-delete", func(e entry) { s.shelf.deleted = &e; s.remove(e.name); s.list() })
}

func (s *saves) onEntry(action string, handle func(entry)) {
	s.On(action, func(event screen.Event) {
		if e := s.shelf.find(event.Arg); e.name != "" {
			handle(e)
		}
	})
}

func (sh shelf) find(name string) entry {
	for _, e := range slices.Concat(sh.named, sh.recent) {
		if e.name == name {
			return e
		}
	}
	return entry{}
}

func (s *saves) openShelf() {
	if !s.Player.Replayable() {
		s.Do("refuse", s.Words.Say("visit.live"))
		return
	}
	s.shelf = shelf{typed: s.Player.Script().Title}
	s.list()
	s.OpenDialog(s.Words.Say("saves.title"), s.render)
}

func (s *saves) list() {
	s.Store.List(namedPrefix, func(texts []browser.Text) { s.shelf.named = entries(texts) })
	s.Store.List(recentPrefix, func(texts []browser.Text) { s.shelf.recent = entries(texts) })
}

// entries labels each record with its name, its title or its last command.
func entries(texts []browser.Text) (list []entry) {
	for _, r := range newestFirst(texts) {
		run := r.run()
		label, named := strings.CutPrefix(r.name, namedPrefix)
		if !named {
			label = ""
			for _, in := range run.Inputs {
				label = cmp.Or(run.Title, in.Line, label)
			}
		}
		list = append(list, entry{r, why.Brief(label, 80), len(run.Inputs)})
	}
	return list
}

// saveAs replaces only the text that the dialog has listed, and so has offered to replace.
func (s *saves) saveAs(name string) {
	if name == "" {
		return
	}
	listed, text := s.shelf.find(namedPrefix+name).text, write(s.capture(), s.Browser.Now())
	s.Store.Update(namedPrefix+name, func(stored string) string {
		if s.shelf.clash = stored != listed; s.shelf.clash {
			return stored
		}
		return text
	})
	s.list()
}

func (s *saves) undelete() {
	if e := s.shelf.deleted; e != nil {
		s.Store.Update(e.name, func(stored string) string { return cmp.Or(stored, e.text) })
		s.shelf.deleted = nil
		s.list()
	}
}

func (s *saves) say(key string, pairs ...string) g.Node {
	return g.Text(s.Words.Say("saves."+key, pairs...))
}

func (s *saves) render() g.Node {
	about, verb := "about", "save"
	if s.failed {
		about = "failed"
	}
	if s.shelf.find(namedPrefix+strings.TrimSpace(s.shelf.typed)).name != "" {
		verb = "replace"
	}
	return h.Div(h.Class("saves"),
		h.P(s.say(about)),
		h.Form(screen.OnSubmit("saves-save"),
			h.Input(h.Aria("label", s.Words.Say("saves.name")), h.Placeholder(s.Words.Say("saves.name")), h.Required(), h.MaxLength("80"),
				h.Value(s.shelf.typed), screen.OnInput("saves-name")),
			h.Button(widget.Primary(), s.say(verb))),
		h.Div(h.Class("buttons"), widget.Button("choose-file", "", s.say("open-file")), widget.Button("download", "script", s.say("download-run"))),
		// What comes and goes is last, so that it moves no button from under the pointer.
		h.Div(h.Aria("live", "polite"), g.If(s.shelf.clash, h.P(s.say("clash"))), g.Iff(s.shelf.deleted != nil, s.renderDeleted)),
		h.Div(h.Class("lists"), s.renderList("named", s.shelf.named), s.renderList("recent", s.shelf.recent)),
	)
}

func (s *saves) renderDeleted() g.Node {
	return h.P(h.Class("deleted"), h.Span(s.say("deleted", "name", s.shelf.deleted.label)), widget.Button("saves-undelete", "", s.say("undelete")))
}

func (s *saves) renderList(heading string, list []entry) g.Node {
	return g.If(len(list) > 0, h.Section(h.H3(s.say(heading)), h.Ul(g.Map(list, s.renderEntry))))
}

func (s *saves) renderEntry(e entry) g.Node {
	return h.Li(
		widget.Button("saves-open", e.name, h.Class("entry"), h.Span(g.Text(e.label)),
			h.Small(g.Text(e.saved.Format("2006-01-02 15:04")+" · "+s.Words.Count("saves.inputs", e.inputs)))),
		widget.IconButton(download.Icon, s.Words.Say("saves.download", "name", e.label), "saves-download", e.name),
		widget.IconButton(widget.Close, s.Words.Say("saves.delete", "name", e.label), "saves-delete", e.name))
}
