package stage

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// pinsMax is how many slots are marked at once.
const pinsMax = 6

// pin marks a slot on the bar. Its wordings go from the fullest to the barest.
type pin struct {
	id, kind string
	slot     slot.Slot
	tone     Tone
	wordings []string
}

// pins marks the latest command's keys, the open slots and the hottest slot, each slot once.
func (p *picture) pins() (pins []pin) {
	for _, candidate := range slices.Concat(p.keyPins(), p.openPins(), p.heatPins()) {
		taken := slices.ContainsFunc(pins, func(q pin) bool { return q.slot == candidate.slot })
		if !taken && p.shown().Has(candidate.slot) && len(pins) < pinsMax {
			pins = append(pins, candidate)
		}
	}
	return pins
}

func (p *picture) keyPins() (pins []pin) {
	e := p.scene.command()
	if e == nil {
		return nil
	}
	keys, tone := why.Keys(e), Plain
	if e.Reason == trace.CrossSlot {
		tone = Failure
	}
	for _, key := range keys[:min(len(keys), 4*pinsMax)] {
		var names []string
		for _, k := range keys {
			if k.Slot == key.Slot {
				names = append(names, why.Brief(why.Word(k.Name), 28))
			}
		}
		number := strconv.Itoa(int(key.Slot))
		pins = append(pins, pin{"key-" + number, "key", key.Slot, tone, []string{
			p.Words.Say("stage.pin.key", "key", p.Words.List(names), "slot", number), names[0] + " → " + number,
			why.Brief(names[0], 8) + " → " + number, number,
		}})
	}
	return pins
}

func (p *picture) openPins() (pins []pin) {
	for _, m := range p.all() {
		for _, open := range m.Open[:min(len(m.Open), pinsMax)] {
			from, to := m, p.members[open.Peer]
			if to == nil {
				continue
			} else if open.Importing {
				from, to = to, from
			}
			number, way := strconv.Itoa(int(open.Slot)), from.shard.letter+" → "+to.shard.letter
			pins = append(pins, pin{"open", "open", open.Slot, Redirect, []string{p.Words.Say("stage.pin.open", "slot", number, "way", way), number + " " + way, number}})
		}
	}
	for i := range pins {
		pins[i].id += strconv.Itoa(i) // not the slot, so that a reshard's pin slides instead of dropping in anew
	}
	return pins
}

func (p *picture) heatPins() []pin {
	top := p.hottest()
	if p.load(top) == 0 {
		return nil
	}
	number := strconv.Itoa(int(top.Slot))
	return []pin{{"heat", "heat", top.Slot, Plain, []string{p.Words.Count("stage.pin."+string(p.Heat)+".most", p.load(top), "slot", number), number}}}
}

// pinRow draws the pins, with the remark in what room they leave. With neither, it says what the bar is.
func (p *picture) pinRow() (row g.Group) {
	const gap = 14
	pins := p.pins()
	strip := svg.Box{X: p.margin, Y: 3, W: p.room.W - 2*p.margin, H: 16}
	if remark := p.remarkText(); remark != "" {
		remark = bodyBold.Clip(remark, strip.W-float64(min(len(pins), 2))*(bodyMono.Width("16383")+gap))
		row = append(row, bodyBold.Text("remark toned "+Redirect.class(), at(strip.X, strip.Centre().Y+3), svg.Start, remark))
		strip.X, strip.W = strip.X+bodyBold.Width(remark)+gap, strip.W-bodyBold.Width(remark)-gap
	} else if len(pins) == 0 && p.Heat == NoHeat {
		return g.Group{body.Text("dim", at(strip.X, strip.Centre().Y+5), svg.Start, body.Fit(strip.W, p.Words.Say("stage.bar"), p.Words.Say("stage.bar.brief")))}
	}
	pins = pins[:min(len(pins), max(0, int((strip.W+gap+1)/(bodyMono.Width("16383")+gap))))]
	texts, tips, boxes := make([]string, len(pins)), make([]svg.Point, len(pins)), make([]*svg.Box, len(pins))
	for i, q := range pins {
		_, place, _ := p.span(slot.Range{First: q.slot, Last: q.slot})
		texts[i], tips[i] = bodyMono.Fit((strip.W+gap+1)/float64(len(pins))-gap, q.wordings...), at(place.Centre().X, p.bar.Y+3)
		box := svg.Around(at(tips[i].X, strip.Centre().Y), bodyMono.Width(texts[i]), strip.H)
		boxes[i] = &box
	}
	spread(slices.Clone(boxes), strip, gap)
	for i, q := range pins {
		row = append(row, q.draw(texts[i], *boxes[i], tips[i]))
	}
	return append(row, p.rift(pins, tips))
}

func (q pin) draw(text string, box svg.Box, tip svg.Point) g.Node {
	foot := at(min(max(tip.X, box.X+4), box.Right()-4), box.Bottom())
	return svg.Group("pin "+q.tone.class(), g.Attr("id", "pin-"+q.id), g.Attr("data-pin", q.kind), g.Attr("data-slot", strconv.Itoa(int(q.slot))),
		svg.Click("slot", strconv.Itoa(int(q.slot))), bodyMono.Text("toned", box.Centre(), svg.Middle, text),
		svg.Path("line", "M"+foot.String()+"L"+at(tip.X, pinsHeight-7).String()+"V"+svg.Number(tip.Y-8)),
		svg.Path("head", "M"+tip.String()+"l-6.5 -11h13Z"))
}

// rift brackets, under the bar, the slots that a CROSSSLOT command's keys fell into.
func (p *picture) rift(pins []pin, tips []svg.Point) g.Node {
	var xs []float64
	for i, q := range pins {
		if q.tone == Failure {
			xs = append(xs, tips[i].X)
		}
	}
	if len(xs) < 2 {
		return nil
	}
	y := p.bar.Bottom() + 6
	var d strings.Builder
	d.WriteString("M" + at(slices.Min(xs), y).String() + "H" + svg.Number(slices.Max(xs)))
	for _, x := range xs {
		d.WriteString("M" + at(x, y).String() + "v-10")
	}
	return svg.Path("rift "+Failure.class(), d.String(), g.Attr("id", "rift"))
}

// remarkText says what the bar alone would hide: whose view this is, or who still claims lost slots.
func (p *picture) remarkText() string {
	if p.remark != "" {
		return p.remark
	}
	for _, m := range p.all() {
		if m.ousted() && m.Process != view.Down {
			return p.Words.Say("stage.claims", "node", p.Words.Name(m.Name), "slots", why.Slots(p.Words, m.Slots))
		}
	}
	return ""
}
