package stage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/words"
)

// rooms are what the stage gets on a 4K screen, two laptops, a projector and two phones.
var rooms = []Options{
	{Width: 3200, Height: 1300}, {Width: 1100, Height: 490}, {Width: 940, Height: 350}, {Width: 1280, Height: 480, Scale: 2},
	{Width: 390, Height: 300}, {Width: 360, Height: 200},
}

func TestNothingOverlapsOrIsCutOff(t *testing.T) {
	long := strings.Repeat("用户", 30)
	plays := map[string]*play{
		"alone": cluster(1, 0).moved("foo"), "ask": cluster(3, 1).asked(), "one deep shard": cluster(1, 59).moved("foo"),
		"many long keys": cluster(3, 1).crossSlot("a b c d e f g h " + long), "long addresses": farAway(cluster(3, 2)).moved(long),
		"many clients": crowded(cluster(3, 1)).moved("foo"), "no nodes": {world: &view.World{}},
	}
	for _, size := range [][2]int{{3, 1}, {5, 2}, {30, 1}, {150, 1}, {500, 1}} {
		plays[fmt.Sprint(size, " moved")] = cluster(size[0], size[1]).moved("foo")
		plays[fmt.Sprint(size, " voting")] = cluster(size[0], size[1]).voting()
	}
	for name, p := range plays {
		for i, o := range rooms {
			if i%2 == 1 {
				o.Words = wordy()
			}
			t.Run(fmt.Sprint(name, " at ", o.Width), func(t *testing.T) { checkFrame(t, p.frame(o), o.area()) })
		}
	}
}

// wordy is a language in which everything is long and wide.
func wordy() *words.Catalog {
	var text strings.Builder
	for _, key := range words.English().Keys() {
		if strings.HasPrefix(key, "stage.") {
			text.WriteString(key + " = " + strings.Repeat("节点Щ", 15) + "\n")
		}
	}
	c, _ := words.Parse("zh", text.String())
	return c
}

func farAway(p *play) *play {
	for i := range p.world.Nodes {
		n := &p.world.Nodes[i]
		n.Name, n.Master = strings.Replace(n.Name, "127.0.0.1", "192.168.100.200", 1), strings.Replace(n.Master, "127.0.0.1", "192.168.100.200", 1)
	}
	return p
}

func crowded(p *play) *play {
	for i := range 30 {
		p.world.Clients = append(p.world.Clients, view.Client{Name: fmt.Sprint("app", i), App: true})
	}
	return p
}

// checkFrame demands that texts keep apart and inside their boxes, and boxes apart and inside the room.
func checkFrame(t *testing.T, f Frame, room svg.Box) {
	var texts, solids []*element
	for _, e := range parse(t, "<all>"+f.Board+f.Trail+"</all>") {
		if e.name == "text" {
			texts = append(texts, e)
		} else if e.is("face") || e.is("spot") || e.name == "rect" && e.parent.is("label") {
			solids = append(solids, e)
		}
	}
	for _, group := range [][]*element{texts, solids} {
		boxes := make([]svg.Box, len(group))
		for i, e := range group {
			if boxes[i] = e.box(); !room.Grow(0.5).Holds(boxes[i]) {
				t.Fatalf("%q at %v is outside %v", e.text, boxes[i], room)
			}
			// A label may touch a card's border.
			if boxes[i] = boxes[i].Grow(-0.1); e.parent.is("label") && e.name == "rect" {
				boxes[i] = boxes[i].Grow(-3)
			}
			if j := slices.IndexFunc(boxes[:i], boxes[i].Overlaps); j >= 0 {
				t.Fatalf("%q at %v overlaps %q at %v", e.text, boxes[i], group[j].text, boxes[j])
			}
		}
	}
	for _, text := range texts {
		i := slices.IndexFunc(solids, func(s *element) bool { return s.parent == text.parent })
		if i >= 0 && !solids[i].box().Grow(0.5).Holds(text.box()) {
			t.Fatalf("%q at %v sticks out of %v", text.text, text.box(), solids[i].box())
		}
	}
}

func (e *element) box() svg.Box {
	switch e.name {
	case "circle":
		return svg.Around(at(e.number("cx"), e.number("cy")), 2*e.number("r"), 2*e.number("r"))
	case "rect":
		return svg.Box{X: e.number("x"), Y: e.number("y"), W: e.number("width"), H: e.number("height")}
	}
	font := svg.Font{Size: e.number("font-size"), Mono: e.is("mono"), Bold: e.attrs["font-weight"] != ""}
	width := font.Width(e.text)
	shift := map[string]float64{"middle": 0.5, "end": 1}[e.attrs["text-anchor"]]
	return svg.Box{X: e.number("x") - shift*width, Y: e.number("y") - font.Size*0.85, W: width, H: font.Size}
}

func TestNodesShrinkAsTheClusterGrows(t *testing.T) {
	for masters, want := range map[int]form{3: card, 7: tile, 30: chip, 150: dot} {
		if got := compose(cluster(masters, 1).world, nil, Scene{}, rooms[1]).form; got != want {
			t.Errorf("%d shards have form %d, want %d", masters, got, want)
		}
	}
}
