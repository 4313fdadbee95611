package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/view"
)

// Get is CONFIG GET. A name that is asked for exactly comes back spelled as it was asked.
func (c *Config) Get(patterns ...string) (found []view.Setting) {
	table, seen := c.table(), map[string]bool{}
	add := func(name string, d directive) {
		if key := strings.ToLower(name); !seen[key] {
			seen[key], found = true, append(found, view.Setting{Name: name, Value: d.get()})
		}
	}
	for _, pattern := range patterns {
		if d, ok := table.find(pattern); ok {
			add(pattern, d)
			continue
		}
		for _, d := range table {
			for name := range strings.FieldsSeq(d.names) {
				if matches, _ := path.Match(strings.ToLower(pattern), name); matches && !d.is(hidden) {
					add(name, d)
				}
			}
		}
	}
	return found
}

// Set is CONFIG SET, for a client that is on loopback or not. It applies all the pairs of name and value
// or none. The error's text is the whole reply.
func (c *Config) Set(local bool, pairs ...string) error {
	if len(pairs)%2 != 0 {
		return errors.New("ERR syntax error")
	}
	next := *c
	next.unapplied = maps.Clone(c.unapplied)
	table := next.table()
	if err := table.checkSettable(pairs, c.EnableProtectedConfigs.Allows(local)); err != nil {
		return err
	}
	for pair := range slices.Chunk(pairs, 2) {
		d, _ := table.find(pair[0])
		if err := d.set(pair[1]); err != nil {
			return SetError(strings.ToLower(pair[0]), err.Error())
		}
	}
	if next.ClusterSlotStats.Memory && !c.ClusterSlotStats.Memory {
		return SetError("cluster-slot-stats-enabled", "memory tracking cannot be enabled at runtime")
	}
	*c = next
	return nil
}

func (t table) checkSettable(pairs []string, trusted bool) error {
	seen := map[string]bool{}
	for pair := range slices.Chunk(pairs, 2) {
		name := pair[0]
		switch d, known := t.find(name); {
		case !known:
			return fmt.Errorf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", name)
		case d.is(protected) && !trusted:
			return SetError(name, "can't set protected config")
		case d.is(immutable):
			return SetError(name, "can't set immutable config")
		case seen[strings.ToLower(name)]:
			return SetError(name, "duplicate parameter")
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

// SetError is the reply to a CONFIG SET that failed because of this directive.
func SetError(name, why string) error {
	return fmt.Errorf("ERR CONFIG SET failed (possibly related to argument '%s') - %s", name, why)
}

// Changed returns the settings that differ from the defaults, with passwords masked.
func (c *Config) Changed() (changed []view.Setting) {
	for _, d := range c.changedRows() {
		setting := view.Setting{Name: d.name(), Value: d.get()}
		if d.is(secret) {
			setting.Value = "********"
		}
		changed = append(changed, setting)
	}
	return changed
}

func (c *Config) changedRows() (changed table) {
	defaults := Default().table()
	for i, d := range c.table() {
		if d.get() != defaults[i].get() {
			changed = append(changed, d)
		}
	}
	return changed
}
