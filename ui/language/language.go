// Package language chooses the page's language, and fetches its messages when it is first wanted.
package language

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/words"
)

// English is built in, and is what the others were translated from.
const English = "en"

const stored = "language"

// language has a folder named Tag in ui/words and in lessons. Short and name are in the language itself.
type language struct{ tag, short, name string }

var languages = []language{
	{English, "EN", "English"}, {"zh-CN", "中文", "简体中文"}, {"ru", "RU", "Русский"}, {"ko", "한국어", "한국어"}, {"ro", "RO", "Română"},
}

// File names the messages of a language among the site's files.
func File(tag string) string { return "words-" + tag + ".txt" }

type picker struct {
	*app.App
	// chosen is the user's own choice, and wanted what is shown or on its way.
	chosen, wanted string
}

// Mount plugs in the picker.
func Mount(a *app.App) {
	p := &picker{App: a, wanted: English}
	a.Put(app.Tools, p.button)
	a.Put(app.Welcome, func() g.Node { return Note(a.Words) })
	a.On("language-menu", p.open)
	a.On("language", func(e screen.Event) {
		p.chosen = e.Arg
		a.Store.Update(stored, func(string) string { return e.Arg })
		p.show(e.Arg)
	})
	a.On("visit", func(screen.Event) { p.follow() })
	a.Store.Load(stored, func(tag string) { p.chosen = tag; p.follow() })
}

// follow takes the language that the URL names, or else the user's choice, or else the browser's.
func (p *picker) follow() {
	named, _ := p.Fragment().Part("lang")
	for _, tag := range slices.Concat([]string{named, p.chosen}, p.Browser.Languages(), []string{English}) {
		if l, ok := find(tag); ok {
			p.show(l.tag)
			return
		}
	}
}

func find(tag string) (language, bool) {
	base := func(tag string) string { first, _, _ := strings.Cut(strings.ToLower(tag), "-"); return first }
	if i := slices.IndexFunc(languages, func(l language) bool { return base(l.tag) == base(tag) }); i >= 0 {
		return languages[i], true
	}
	return language{}, false
}

func (p *picker) show(tag string) {
	if tag == p.wanted {
		return
	}
	if p.wanted = tag; tag == English {
		p.use(nil)
		return
	}
	p.Browser.Fetch(File(tag), func(text string, err error) {
		catalog, mistake := words.Parse(tag, text)
		switch {
		case p.wanted != tag:
		case err != nil || mistake != nil:
			p.wanted = p.Words.Language()
			p.Notify(g.Text(p.Words.Say("language.unavailable")))
		default:
			p.use(catalog)
		}
	})
}

func (p *picker) use(c *words.Catalog) {
	p.Words = c
	p.Browser.SetLanguage(c.Language(), c.Say("language.page"))
}

func (p *picker) button() g.Node {
	shown, _ := find(p.Words.Language())
	return p.MenuButton(shown.short, "language-menu", h.Aria("label", p.Words.Say("language.label")+": "+shown.short))
}

func (p *picker) open(screen.Event) {
	var items []app.Item
	for _, l := range languages {
		item := app.Item{Label: l.name, Action: "language", Arg: l.tag, Choice: true, Chosen: l.tag == p.Words.Language()}
		if l.tag != English {
			item.Detail = p.Words.Say("language.mark")
		}
		items = append(items, item)
	}
	p.OpenMenu(p.Words.Say("language.label"), items)
}

// Note says that the text around it is model-translated, if it is.
func Note(c *words.Catalog) g.Node {
	return g.If(c.Language() != English, h.P(h.Class("aside translated"), g.Text(c.Say("language.note"))))
}
