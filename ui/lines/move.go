package lines

import (
	"fmt"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
)

// Move gives a master the slots of a range that others own. It returns "" if there are none.
func Move(w *view.World, slots slot.Range, to *view.Node) string {
	var steps []string
	for i := range w.Nodes {
		if from := &w.Nodes[i]; from != to && w.Serves(from) {
			steps = append(steps, moves(from, to, slots)...)
		}
	}
	return strings.Join(steps, "\n")
}

// moves uses a reshard where it can, but that always takes a master's lowest slots.
func moves(from, to *view.Node, slots slot.Range) (steps []string) {
	count := 0
	for _, r := range from.Slots {
		if r.First, r.Last = max(r.First, slots.First), min(r.Last, slots.Last); r.First <= r.Last {
			steps, count = append(steps, byHand(from, to, r)), count+r.Len()
		}
	}
	if count == 0 || slots.First > from.Slots[0].First {
		return steps
	}
	return []string{fmt.Sprintf("redis-cli --cluster reshard %s --cluster-from %s --cluster-to %s --cluster-slots %d --cluster-yes", from.Name, from.ID, to.ID, count)}
}

// byHand is a reshard's steps as a loop. It stops at a slot whose keys have not all left, as one with
// a line end in its name will not, and the check then names that slot.
func byHand(from, to *view.Node, r slot.Range) string {
	source, target := Cli(from.Name, "-e"), Cli(to.Name, "-e")
	host, port := Split(to.Name)
	return fmt.Sprintf(`for slot in {%[1]d..%[2]d}; do %[4]s CLUSTER SETSLOT $slot IMPORTING %[5]s &&
  %[3]s CLUSTER SETSLOT $slot MIGRATING %[6]s &&
  %[3]s CLUSTER GETKEYSINSLOT $slot 1000000 |
    while IFS= read -r key; do [ -z "$key" ] || %[3]s MIGRATE %[7]s %[8]s "$key" 0 5000; done &&
  [ $(%[3]s CLUSTER COUNTKEYSINSLOT $slot) = 0 ] &&
  %[4]s CLUSTER SETSLOT $slot NODE %[6]s &&
  %[3]s CLUSTER SETSLOT $slot NODE %[6]s || break
done > /dev/null; redis-cli --cluster check %[9]s | tail -4`, r.First, r.Last, source, target, from.ID, to.ID, host, port, from.Name)
}
