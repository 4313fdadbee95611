package stage

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/ui/stage/svg"
)

// wall encloses members of one partition. One whose members stand apart has several.
type wall struct {
	box       svg.Box
	partition int
}

func (p *picture) walls() (walls []wall) {
	for i, group := range p.world.Partitions {
		inside, outside := p.divide(group)
		for _, box := range enclose(inside, outside) {
			walls = append(walls, wall{box.Grow(min(p.pad+1, p.gap/2, 9)), i})
		}
	}
	return walls
}

// divide sorts the boxes of all actors by whether they are in the group.
func (p *picture) divide(group []string) (inside, outside []svg.Box) {
	in := make(map[string]bool, len(group))
	for _, name := range group {
		in[name] = true
	}
	sort := func(name string, box svg.Box) {
		if in[name] {
			inside = append(inside, box)
		} else {
			outside = append(outside, box)
		}
	}
	for _, m := range p.all() {
		sort(m.Name, m.box)
	}
	for _, c := range p.clients {
		sort(c.Name, c.box)
	}
	return inside, outside
}

// enclose joins neighbouring boxes for as long as that takes in no outsider.
func enclose(inside, outside []svg.Box) (islands []svg.Box) {
	const tries = 4 // boxes come in reading order, so neighbours are among the last few
	for _, box := range inside {
		for i := len(islands) - 1; i >= max(0, len(islands)-tries); i-- {
			if joined := box.Union(islands[i]); !slices.ContainsFunc(outside, joined.Overlaps) {
				box, islands = joined, slices.Delete(islands, i, i+1)
			}
		}
		islands = append(islands, box)
	}
	return islands
}

func (p *picture) wall(w wall) g.Node {
	return svg.Rect("wall"+when(p.form == dot, " thin"), w.box, min(16, w.box.H/4), g.Attr("data-partition", strconv.Itoa(w.partition+1)))
}

// wallLabels names each partition once, on its largest wall.
func (p *picture) wallLabels(l *labeller) (labels g.Group) {
	walls := p.walls()
	order.Stable(walls, func(a, b wall) int { return int(b.box.W*b.box.H - a.box.W*a.box.H) })
	for i := range p.world.Partitions {
		j := slices.IndexFunc(walls, func(w wall) bool { return w.partition == i })
		if j < 0 {
			continue
		}
		b, text := walls[j].box, p.Words.Say("stage.partition")
		if len(p.world.Partitions) > 1 {
			text = p.Words.Say("stage.partition.numbered", "n", strconv.Itoa(i+1))
		}
		edge := svg.Through(0, at(b.Right(), b.Bottom()), at(b.Right(), b.Y), at(b.X, b.Y), at(b.X, b.Bottom()))
		labels = append(labels, svg.Group("sign "+Failure.class(), l.label(edge, 0.3, "", text)))
	}
	return labels
}
