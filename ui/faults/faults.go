// Package faults is the menus that break and rebuild the cluster. Each item types real command lines
// in a terminal of its own, so that it works while the user's is busy.
package faults

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

type faults struct {
	*app.App
	// form is the dialog that is open, and values what has been entered in it.
	form   form
	values values
}

// Mount plugs in the header's menus, and those of a node, a host and a link.
func Mount(a *app.App) {
	f := &faults{App: a}
	for _, name := range []string{"cluster", "apps", "faults"} {
		if name != "apps" || !a.InMode(app.Live) {
			a.Put(app.Tools, func() g.Node { return a.MenuButton(f.say(name), name+"-menu") })
		}
	}
	a.On("cluster-menu", func(screen.Event) { a.OpenMenu(f.say("cluster"), f.clusterMenu()) })
	a.On("apps-menu", func(screen.Event) { a.OpenMenu(f.say("apps"), f.appsMenu()) })
	a.On("faults-menu", func(screen.Event) { a.OpenMenu(f.say("faults"), f.faultsMenu()) })
	a.On("node", f.openMemberMenu)
	a.On("host", func(e screen.Event) { f.openMenuOf(e.Arg, f.hostMenu(e.Arg)) })
	a.On("link", f.openLinkMenu)
	a.On("slots", f.dropSlots)
	a.On("click", func(e screen.Event) { f.click(e.Arg) })
	a.On("show-clicks", func(e screen.Event) { a.Do("dismiss", ""); a.Do("terminal", e.Arg) })
	f.mountForms()
	f.mountImport()
}

func (f *faults) say(key string, pairs ...string) string { return f.Words.Say("faults."+key, pairs...) }

func (f *faults) world() *view.World { return f.Player.View() }

// click types lines in the first click terminal that is free, and shows what it typed.
func (f *faults) click(text string) {
	terminal := app.ClickTerminal + "1"
	for n := 2; !f.Player.Idle(terminal); n++ {
		terminal = app.ClickTerminal + strconv.Itoa(n)
	}
	f.Player.Enter(player.Lines(terminal, text, false)...)
	f.Notify(h.Span(g.Text(f.say("typed"))), h.Code(g.Text(strings.ReplaceAll(text, "\n", " ↵ "))), widget.Button("show-clicks", terminal, g.Text(f.say("show"))))
}

// line is an item that types something. A short line is shown beside it, to be learnt.
func (f *faults) line(key, text string, pairs ...string) app.Item {
	item := app.Item{Label: f.say(key, pairs...), Action: "click", Arg: text}
	if len(text) <= 32 {
		item.Detail = text
	}
	return item
}

// ask is an item that opens a form, with its first fields filled in.
func (f *faults) ask(form string, first ...string) app.Item {
	return app.Item{Label: f.say(form) + "…", Action: "form", Arg: strings.Join(append([]string{form}, first...), " ")}
}

func (f *faults) heading(key string) app.Item { return app.Item{Label: f.say(key)} }

// virtual keeps items out of the menus of a live cluster.
func (f *faults) virtual(items ...app.Item) []app.Item {
	if f.InMode(app.Live) {
		return nil
	}
	return items
}

func (f *faults) openMenuOf(name string, items []app.Item) {
	f.OpenMenu(name, append([]app.Item{{Label: name}}, items...))
}

func (f *faults) clusterMenu() []app.Item {
	w, importing := f.world(), app.Item{Label: f.say("import") + "…", Action: "import-dialog"}
	if len(w.Nodes) == 0 && !f.InMode(app.Live) {
		return []app.Item{f.line("up", lines.Lab("up")), f.ask("new"), importing}
	}
	return append([]app.Item{
		f.line("add-node", lines.AddNode(w, nil)), f.ask("add-replica"), f.ask("remove"),
		f.heading("slots"), f.askMove(nil), f.line("rebalance", lines.Rebalance(w)),
	}, f.virtual(f.heading("data"), f.ask("fill"), f.ask("new"), importing)...)
}

func (f *faults) appsMenu() []app.Item {
	items := []app.Item{f.line("app-quick", lines.Lab("app", "start")), f.ask("app")}
	for _, c := range f.world().Clients {
		if c.App {
			items = append(items, f.appItems(c.Name)...)
		}
	}
	return append(items, app.Item{Label: f.say("charts"), Action: "inspect", Arg: "apps"}, app.Item{Label: f.say("writes"), Action: "inspect", Arg: "writes"})
}

func (f *faults) appItems(name string) []app.Item {
	verb := func(verb string) app.Item {
		return f.line("app-"+verb, lines.Lab("app", verb, name), "app", f.Words.Name(name))
	}
	return []app.Item{verb("stop"), verb("verify")}
}

func (f *faults) faultsMenu() []app.Item {
	return slices.Concat(
		[]app.Item{f.heading("processes"), f.ask("crash"), f.ask("pause"), f.ask("resume"), f.ask("restart")}, f.virtual(f.ask("lose")),
		[]app.Item{f.heading("network"), f.ask("partition"), f.ask("cut"), f.ask("slow"), f.ask("slow-replication"), f.heal()},
	)
}

func (f *faults) heal() app.Item { return f.line("heal", lines.Lab("heal")) }

func (f *faults) openMemberMenu(e screen.Event) {
	if e.Arg != "" {
		f.openMenuOf(f.Words.Name(e.Arg), f.memberMenu(e.Arg))
	}
}

// memberMenu is for a node, an app or a terminal.
func (f *faults) memberMenu(name string) []app.Item {
	items := []app.Item{{Label: f.say("view-as"), Action: "view-as", Arg: name}}
	if n := f.world().Node(name); n != nil {
		items = slices.Concat(f.processItems(n), []app.Item{f.heading("cluster")}, items, f.clusterItems(n))
	} else if f.Player.Client(name).App {
		items = append(items, f.virtual(f.appItems(name)...)...)
	}
	items = append(items, f.heading("network"), f.line("isolate", lines.Lab("partition", name)), f.ask("partition", name), f.ask("cut", name), f.ask("slow", name))
	if w := f.world(); len(w.Partitions)+len(w.Faults) > 0 {
		items = append(items, f.heal())
	}
	return items
}

func (f *faults) clusterItems(n *view.Node) []app.Item {
	items := []app.Item{{Label: f.say("connect"), Action: "new-terminal", Arg: lines.Connect(n.Name)}}
	switch {
	case n.Process == view.Down:
		items = nil
	case n.Standalone:
	case n.Master != "":
		items = append(items, f.line("failover", lines.Cli(n.Name, "CLUSTER FAILOVER")), f.ask("slow-replication", n.Name))
	default:
		items = append(items, f.line("replicate", lines.AddNode(f.world(), n)), f.askMove(n))
	}
	return append(items, f.ask("remove", n.Name))
}

func (f *faults) processItems(n *view.Node) []app.Item {
	verb := func(verb string) app.Item { return f.line("do-"+verb, lines.Lab(verb, n.Name)) }
	var items []app.Item
	switch n.Process {
	case view.Down:
		items = append(items, verb("start"))
	case view.Paused:
		items = append(items, verb("resume"), verb("crash"))
	default:
		items = append(items, verb("crash"), verb("pause"), verb("restart"))
	}
	host, _ := lines.Split(n.Name)
	items = append(items, f.line("do-wipe", lines.Lab("restart", n.Name, "--wipe")))
	return append(items, f.virtual(app.Item{Label: f.say("its-host") + "…", Detail: host, Action: "host", Arg: host})...)
}

func (f *faults) hostMenu(host string) []app.Item {
	var down []string
	for _, n := range f.world().Nodes {
		if on, _ := lines.Split(n.Name); on == host && n.Process == view.Down {
			down = append(down, n.Name)
		}
	}
	items := []app.Item{f.line("do-lose", lines.Lab("lose", host)), f.line("isolate", lines.Lab("partition", host)), f.heal()}
	if len(down) > 0 {
		items = append(items, f.line("start-all", lines.Lab("start", down...)))
	}
	return items
}

func (f *faults) openLinkMenu(e screen.Event) {
	from, to, _ := strings.Cut(e.Arg, " ")
	cut := func(from, to string) app.Item {
		return f.line("cut-one", lines.Lab("cut", from, to), "from", f.Words.Name(from), "to", f.Words.Name(to))
	}
	items := []app.Item{f.line("cut-both", lines.Lab("cut", from, to, "--both")), cut(from, to), cut(to, from), f.ask("slow", from, to)}
	for _, end := range []string{from, to} {
		if n := f.world().Node(end); n != nil && (n.Master == from || n.Master == to) {
			items = append(items, f.ask("slow-replication", end))
		}
	}
	f.openMenuOf(f.Words.Names([]string{from, to}), append(items, f.heal()))
}
