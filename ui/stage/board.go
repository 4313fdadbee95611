package stage

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

var (
	small     = svg.Font{Size: 12}
	smallBold = svg.Font{Size: 12, Bold: true}
	smallMono = svg.Font{Size: 12, Mono: true}
	body      = svg.Font{Size: 13}
	bodyBold  = svg.Font{Size: 13, Bold: true}
	bodyMono  = svg.Font{Size: 13, Mono: true}
)

func (t Tone) class() string { return "tone-" + string(t) }

func when(condition bool, class string) string {
	if condition {
		return class
	}
	return ""
}

func (p *picture) root(layer string, children ...g.Node) g.Node {
	return svg.Root("drawing "+layer, p.room.W, p.room.H, children...)
}

// board draws what the view alone decides.
func (p *picture) board() g.Node {
	return p.root("board", g.Attr("role", "group"), g.Attr("aria-label", p.Words.Say("stage.name")),
		g.Iff(p.hasSlots(), p.slotBar),
		svg.Group("shards", g.Map(p.shards, p.shardPanel)),
		svg.Group("walls", g.Map(p.walls(), p.wall)),
		svg.Group("links", g.Map(p.all(), p.replicationLink)),
		svg.Group("nodes", g.Map(p.all(), p.node)),
		svg.Group("badges", g.Map(p.shards, p.badge)),
		svg.Group("clients", g.Map(p.clients, p.clientBox)),
		g.Iff(len(p.shards) == 0, p.emptyHint),
	)
}

func (p *picture) emptyHint() g.Node {
	hint := body.Clip(p.Words.Say("stage.empty"), p.room.W-2*p.margin)
	return body.Text("dim", at(p.room.W/2, (p.lane.Y+p.room.H)/2), svg.Middle, hint)
}

func (s *shard) drop() g.Node {
	if s.leader == nil {
		return nil
	}
	return g.Attr("data-drop", s.leader.Name)
}

func (p *picture) shardPanel(s *shard) g.Node {
	panel := svg.Rect("shard "+s.colour(), s.box, min(16, p.pad+p.height/6), s.drop())
	if p.head == 0 {
		return panel
	}
	head := at(s.box.Centre().X, s.box.Y+(p.head+p.pad)/2)
	return g.Group{panel, smallBold.Text("letter "+s.colour(), head, svg.Middle, s.letter)}
}

// replicationLink points from a master to its replica, and is broken while the link is down.
func (p *picture) replicationLink(m *member) g.Node {
	master := p.members[m.Master]
	if master == nil || master.shard != m.shard || p.form < tile {
		return nil
	}
	r, broken := p.between(master, m, only), !m.LinkUp || m.Process == view.Down || why.Apart(p.world, m.Name, m.Master)
	return svg.Group("link "+m.shard.colour()+when(!m.hearsay && broken, " broken"),
		svg.Click("link", master.Name+" "+m.Name), svg.Title(p.Words.Say("stage.link", "master", p.Words.Name(master.Name), "replica", p.Words.Name(m.Name))),
		svg.Path("reach", r.Outline()), svg.Path("line", r.Outline()), svg.Path("head", r.Head(0.9)))
}

const crown = "M-5.5 3.5L-6.5 -3.5L-2.8 -0.6L0 -5.2L2.8 -0.6L6.5 -3.5L5.5 3.5Z"

// badge marks a shard's master. It is one element for the shard, so on failover it glides to the new one.
// A stage of another size has new badges, which do not glide.
func (p *picture) badge(s *shard) g.Node {
	if s.leader == nil || p.form < tile || s.leader.Standalone {
		return nil
	}
	place := "translate(" + at(s.leader.box.X+3, s.leader.box.Y+1).String() + ")" + when(p.form == tile, " scale(0.8)")
	return svg.Group("badge "+s.colour(), g.Attr("id", "badge-"+s.letter+"-"+svg.Number(p.room.W)+"-"+svg.Number(p.room.H)), g.Attr("data-master", s.leader.Name), g.Attr("transform", place),
		svg.Circle("", svg.Point{}, 11), svg.Path("", crown))
}

func (p *picture) clientBox(c *client) g.Node {
	name, doing := p.Words.Name(c.Name), p.clientStatus(c)
	title, width, mid := p.clientTitle(c), c.box.W-12, c.box.Centre()
	font := svg.Font{Size: 15, Mono: true, Bold: true}
	lines := g.Group{font.Text("", at(mid.X, mid.Y-9), svg.Middle, font.Clip(title, width)), small.Text("dim", at(mid.X, mid.Y+11), svg.Middle, small.Clip(doing, width))}
	if p.tight {
		font.Size = 13
		lines = g.Group{font.Text("", mid, svg.Middle, font.Clip(title, width))}
	}
	return svg.Group("client"+when(c.Name == p.Node, " selected")+when(c.Name == p.ViewAs, " viewer"), g.Attr("data-client", c.Name),
		svg.Button("node", c.Name, name+": "+title+", "+doing),
		svg.Rect("face", c.box, min(11, c.box.W/3)), lines, progressBar(c))
}

// clientTitle is the client program, with the one flag that matters here, or else the client's name.
func (p *picture) clientTitle(c *client) string {
	fields := strings.Fields(c.Command)
	start := slices.IndexFunc(fields, func(field string) bool { return strings.HasSuffix(field, "-cli") })
	if c.App || start < 0 {
		return p.Words.Name(c.Name)
	}
	fields = fields[start:]
	for i, field := range fields {
		if field == "-c" {
			return fields[0] + " -c"
		} else if field == "--cluster" && i+1 < len(fields) {
			return fields[i+1]
		}
	}
	return fields[0]
}

func (p *picture) clientStatus(c *client) string {
	app := slices.IndexFunc(p.world.Apps, func(a view.App) bool { return a.Name == c.Name && a.Running })
	switch {
	case c.Progress != nil:
		return p.Words.Say("stage.progress", "done", p.Words.Number(c.Progress.Done), "total", p.Words.Number(c.Progress.Total))
	case app >= 0:
		return p.Words.Count("stage.rate", p.world.Apps[app].Rate)
	case c.Node != "":
		return p.Words.Say("stage.talking", "node", p.Words.Name(c.Node))
	case c.Command == "":
		return p.Words.Say("stage.idle")
	case c.Prompt != "":
		return p.Words.Say("stage.ready")
	}
	return c.Command
}

func progressBar(c *client) g.Node {
	if c.Progress == nil || c.Progress.Total == 0 {
		return nil
	}
	bar := svg.Box{X: c.box.X + 8, Y: c.box.Bottom() - 5, W: c.box.W - 16, H: 3}
	bar.W *= min(1, float64(c.Progress.Done)/float64(c.Progress.Total))
	return svg.Rect("progress", bar, 1.5, g.Attr("data-done", strconv.Itoa(c.Progress.Done)))
}
