// Package stats holds a node's counters: those of INFO, and the load on each slot.
package stats

import (
	"maps"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
)

// maxErrorCodes bounds errorstats, because a script can make up any number of codes.
const maxErrorCodes = 128

// Stats is all that CONFIG RESETSTAT resets. Its tables grow on first use, so an idle node pays little.
type Stats struct {
	Commands, Errors              uint64
	Connections, Refused          uint64
	BytesIn, BytesOut             uint64
	Reads, Writes                 uint64
	Expired, Evicted              uint64
	InputOverruns, OutputOverruns uint64
	FailedLogins                  uint64
	// Rate is the traffic of the last whole second.
	Rate Load

	sampled  Load
	commands []Calls
	errors   map[string]uint64
	// The slots' commands lie apart from their bytes, which are rarely wanted, to stay in the cache.
	slotCommands, slotIn, slotOut perSlot
}

// perSlot is a counter for each slot, in pages that exist once they are used.
type perSlot struct {
	pages [slot.Count / slotPage]*[slotPage]uint64
}

const slotPage = 512

func (p *perSlot) add(sl slot.Slot, n int) {
	page := &p.pages[sl/slotPage]
	if *page == nil {
		*page = new([slotPage]uint64)
	}
	(*page)[sl%slotPage] += uint64(n)
}

func (p *perSlot) get(sl slot.Slot) uint64 {
	if page := p.pages[sl/slotPage]; page != nil {
		return page[sl%slotPage]
	}
	return 0
}

func (p *perSlot) reset(sl slot.Slot) {
	if page := p.pages[sl/slotPage]; page != nil {
		page[sl%slotPage] = 0
	}
}

// Calls counts the uses of one command. A rejected one never ran, and a failed one gave an error.
type Calls struct{ Calls, Rejected, Failed uint64 }

// Load is a number of commands, and the bytes of their requests and replies.
type Load struct{ Commands, In, Out uint64 }

// Of returns a command's counters.
func (s *Stats) Of(row *command.Command) *Calls {
	if missing := row.ID + 1 - len(s.commands); missing > 0 {
		s.commands = append(s.commands, make([]Calls, missing)...)
	}
	return &s.commands[row.ID]
}

// Ran counts a command that was executed, with the error that it gave, if any.
func (s *Stats) Ran(row *command.Command, err command.Error) {
	calls := s.Of(row)
	s.Commands++
	calls.Calls++
	if err != "" {
		calls.Failed++
		s.countError(err)
	}
}

// Rejected counts a command that was refused. row is nil for an unknown one.
func (s *Stats) Rejected(row *command.Command, err command.Error) {
	if row != nil {
		s.Of(row).Rejected++
	}
	s.countError(err)
}

func (s *Stats) countError(err command.Error) {
	s.Errors++
	code, _, spaced := strings.Cut(string(err[:min(len(err), 32)]), " ")
	if !spaced {
		code = "ERR"
	}
	if s.errors == nil {
		s.errors = map[string]uint64{}
	}
	if count, known := s.errors[code]; known || len(s.errors) < maxErrorCodes {
		s.errors[strings.Clone(code)] = count + 1
	}
}

// ErrorCodes returns the codes of the errors so far, in order.
func (s *Stats) ErrorCodes() []string { return slices.Sorted(maps.Keys(s.errors)) }

// ErrorCount returns how often an error code was given.
func (s *Stats) ErrorCount(code string) uint64 { return s.errors[code] }

// Served counts a command towards its slot.
func (s *Stats) Served(sl slot.Slot) { s.slotCommands.add(sl, 1) }

// Carried counts the bytes of a request and its reply towards their slot.
func (s *Stats) Carried(sl slot.Slot, in, out int) {
	s.slotIn.add(sl, in)
	s.slotOut.add(sl, out)
}

// Slot returns the load that a slot has had.
func (s *Stats) Slot(sl slot.Slot) Load {
	return Load{s.slotCommands.get(sl), s.slotIn.get(sl), s.slotOut.get(sl)}
}

// ResetSlot forgets a slot's load.
func (s *Stats) ResetSlot(sl slot.Slot) {
	s.slotCommands.reset(sl)
	s.slotIn.reset(sl)
	s.slotOut.reset(sl)
}

// Sample updates Rate. Call it once a second.
func (s *Stats) Sample() {
	now := Load{s.Commands, s.BytesIn, s.BytesOut}
	s.Rate, s.sampled = Load{now.Commands - s.sampled.Commands, now.In - s.sampled.In, now.Out - s.sampled.Out}, now
}
