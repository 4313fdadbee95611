package faults

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
)

// importer is the dialog that builds the cluster of a CLUSTER NODES listing.
type importer struct {
	*faults
	text    string
	listing *cluster.Listing
	mistake error
}

// mountImport plugs in the action "import", which takes a text if that is a listing.
func (f *faults) mountImport() {
	i := &importer{faults: f}
	f.On("import-dialog", func(screen.Event) { i.read(""); i.open() })
	f.On("import-text", func(e screen.Event) { i.read(e.Value) })
	f.On("import-submit", func(screen.Event) { i.run() })
	f.Offer("import", func(e screen.Event) bool { return i.offer(e.Arg) })
}

func (i *importer) read(text string) {
	i.text = strings.TrimSpace(text)
	i.listing, _, i.mistake = paste.ReadListing(text)
}

func (i *importer) offer(text string) bool {
	if i.read(text); i.mistake != nil || i.InMode(app.Live) {
		return false
	}
	i.open()
	return true
}

func (i *importer) open() { i.OpenDialog(i.say("import"), i.render) }

func (i *importer) render() g.Node {
	return h.Form(screen.OnSubmit("import-submit"),
		h.P(i.Words.Rich("faults.import.about")),
		h.Textarea(h.Aria("label", i.say("import")), h.Rows("8"), g.Attr("wrap", "off"), g.Attr("spellcheck", "false"), screen.OnInput("import-text"), g.Text(i.text)),
		h.P(h.Role("status"), h.Lang("en"), g.Iff(i.mistake != nil && i.text != "", func() g.Node { return g.Text(i.mistake.Error()) })),
		i.buttons(i.mistake == nil),
	)
}

// run has a terminal of its own, for the notes on what was assumed, and leaves that in redis-cli.
func (i *importer) run() {
	const file = "listing.txt"
	command := "lab import --replace " + file
	if up := slices.IndexFunc(i.listing.Nodes, func(n cluster.Entry) bool { return n.Flags&(bus.Failed|bus.NoAddr) == 0 }); up >= 0 {
		command += " && " + lines.Connect(i.listing.Nodes[up].Addr())
	}
	i.CloseDialog()
	i.Do("new-terminal", "")
	i.Player.Enter(player.Lines(i.Terminal, strings.Join(append(paste.Write(file, i.text).Lines, command), "\n"), false)...)
	i.Player.Play()
}
