package faults

import (
	"fmt"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
)

// movedSlots is how many slots a menu offers to move.
const movedSlots = 100

// askMove offers a master's first slots to another, or the cluster's first to a master without any.
func (f *faults) askMove(n *view.Node) app.Item {
	if n == nil || len(n.Slots) == 0 {
		return f.ask("move", f.move(slot.Range{Last: movedSlots - 1}, n)...)
	}
	r := n.Slots[0]
	r.Last = min(r.Last, r.First+movedSlots-1)
	return f.ask("move", f.move(r, nil)...)
}

// move returns the fields of the form. Unless to names another shard, they name some other master.
func (f *faults) move(r slot.Range, to *view.Node) []string {
	w, fields := f.world(), []string{fmt.Sprint(r.First), fmt.Sprint(r.Last)}
	for _, name := range f.masters() {
		if n := w.Node(name); n == to && n != w.Owner(r.First) {
			return append(fields[:2], name)
		} else if n != w.Owner(r.First) && len(fields) == 2 {
			fields = append(fields, name)
		}
	}
	return fields
}

// dropSlots offers to move the slots that a drag swept over on the bar, to the shard where it ended.
func (f *faults) dropSlots(e screen.Event) {
	shown := app.Slots(e.Arg)
	at := func(across float64) slot.Slot {
		return min(shown.First+slot.Slot(across*float64(shown.Len())), shown.Last)
	}
	f.openForm("move", f.move(slot.Range{First: at(e.From), Last: at(e.To)}, f.world().Node(e.Value))...)
}
