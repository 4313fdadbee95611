package verb

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const maxDelay = time.Hour

func (c *Call) members(words ...string) ([]string, error) {
	w := c.Rig.View()
	var all []string
	for _, word := range words {
		names, err := findMembers(w, word)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	return all, nil
}

func partition(c *Call) error {
	words, err := c.Parse(1, Many)
	if err != nil {
		return err
	}
	members, err := c.members(words...)
	if err != nil {
		return err
	}
	return c.Rig.Partition(members)
}

func cut(c *Call) error {
	both := c.Flags.Bool("both", false, "cut the way back too")
	words, err := c.Parse(2, 2)
	if err != nil {
		return err
	}
	return c.damage(words, view.Fault{}, *both)
}

func slow(c *Call) error {
	var fault view.Fault
	c.Flags.BoolVar(&fault.Replication, "replication", false, "delay only replication, and leave the bus and clients alone")
	words, err := c.Parse(2, 3)
	if err != nil {
		return err
	}
	last := len(words) - 1
	if fault.Delay, err = time.ParseDuration(words[last]); err != nil || fault.Delay <= 0 || fault.Delay > maxDelay {
		return UsageError(fmt.Sprintf("%q is not a delay: write 200ms or 2s, up to an hour", words[last]))
	}
	return c.damage(words[:last], fault, true)
}

// damage applies a fault from the first word's members to the second's, or to everyone.
func (c *Call) damage(words []string, fault view.Fault, both bool) error {
	sources, err := c.members(words[0])
	targets := []string{""}
	if err == nil && len(words) > 1 {
		targets, err = c.members(words[1])
	}
	if err != nil {
		return err
	}
	if len(sources)*len(targets) > MaxNodes {
		return fmt.Errorf("that is more than %d links; use `lab partition`", MaxNodes)
	}
	var faults []view.Fault
	for _, fault.From = range sources {
		for _, fault.To = range targets {
			if fault.From == fault.To {
				return errors.New("the two ends must differ")
			}
			back := fault
			back.From, back.To = fault.To, fault.From
			if faults = append(faults, fault); both {
				faults = append(faults, back)
			}
		}
	}
	return c.Rig.Damage(faults...)
}

// DamageEvent describes the ith fault given to Rig.Damage. One event speaks for a delay and for the way
// back, which follows it.
func DamageEvent(i int, f view.Fault) (e trace.Event, tell bool) {
	e = trace.Event{Kind: trace.Cut, Subject: f.From, Peer: f.To, Duration: f.Delay}
	if f.Delay > 0 {
		e.Kind = trace.Slowed
	}
	if f.Replication {
		e.Text = "replication"
	}
	return e, f.Delay == 0 || i%2 == 0
}

func heal(c *Call) error {
	if _, err := c.Parse(0, 0); err != nil {
		return err
	}
	return c.Rig.Heal()
}
