package goal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
)

// maxSlotKeys is how many keys of a slot are searched for one by name.
const maxSlotKeys = 10_000

// names reports whether word, a name or a node's port, stands for the actor.
func names(word, actor string) bool { return actor == word || strings.HasSuffix(actor, ":"+word) }

func (s *State) node(word string) *view.Node {
	if i := slices.IndexFunc(s.World.Nodes, func(n view.Node) bool { return names(word, n.Name) }); i >= 0 {
		return &s.World.Nodes[i]
	}
	return nil
}

func running(n *view.Node) bool {
	return n != nil && (n.Process == view.Running || n.Process == view.Frozen)
}

// onNode makes a condition about a node that must be running.
func onNode(word string, judge func(*State, *view.Node) *Missing) Condition {
	return func(s *State) *Missing {
		if n := s.node(word); running(n) {
			return judge(s, n)
		}
		return &Missing{Kind: NotRunning, Node: word}
	}
}

func unless(holds bool, m Missing) *Missing {
	if holds {
		return nil
	}
	return &m
}

func healthy(args []string) Condition {
	if len(args) > 0 {
		return nil
	}
	return All(exactly("covered", slot.Count), exactly("failing", 0), exactly("maps", 1), exactly("open", 0))
}

func master(args []string) Condition {
	if len(args) != 1 {
		return nil
	}
	return onNode(args[0], func(s *State, n *view.Node) *Missing {
		return unless(s.serves(n), Missing{Kind: NotMaster, Node: n.Name})
	})
}

func replica(args []string) Condition {
	if len(args) != 1 && (len(args) != 3 || args[1] != "of") {
		return nil
	}
	return onNode(args[0], func(_ *State, n *view.Node) *Missing {
		switch {
		case n.Master == "":
			return &Missing{Kind: NotReplica, Node: n.Name}
		case len(args) == 3 && !names(args[2], n.Master):
			return &Missing{Kind: OtherMaster, Node: n.Name, Have: n.Master, Want: args[2]}
		}
		return unless(n.LinkUp, Missing{Kind: NotSynced, Node: n.Name})
	})
}

// onOwner makes a condition about the owner of a slot, which must be running.
func onOwner(at slot.Slot, judge func(*State, *view.Node) *Missing) Condition {
	return func(s *State) *Missing {
		if n := s.World.Owner(at); running(n) {
			return judge(s, n)
		}
		return &Missing{Kind: NoOwner, Name: strconv.Itoa(int(at))}
	}
}

func owner(args []string) Condition {
	if len(args) != 2 {
		return nil
	}
	number, err := strconv.Atoi(args[0])
	if err != nil || number < 0 || number >= slot.Count {
		return nil
	}
	return onOwner(slot.Slot(number), func(_ *State, n *view.Node) *Missing {
		return unless(names(args[1], n.Name), Missing{Kind: OtherOwner, Name: args[0], Have: n.Name, Want: args[1]})
	})
}

// key does not tell the value that it wants, which may be the answer to a question.
func key(args []string) Condition {
	if len(args) != 1 && (len(args) != 3 || args[1] != "=") {
		return nil
	}
	name, at := args[0], slot.Of(args[0])
	return onOwner(at, func(s *State, n *view.Node) *Missing {
		keys := s.Inspector.Keys(n.Name, slot.Range{First: at, Last: at}, maxSlotKeys)
		i := slices.IndexFunc(keys, func(k view.Key) bool { return k.Name == name })
		if i < 0 {
			return &Missing{Kind: NoKey, Name: name, Node: n.Name}
		}
		return unless(len(args) == 1 || matches(args[2], keys[i].Preview), Missing{Kind: OtherValue, Name: name, Have: keys[i].Preview})
	})
}

func config(args []string) Condition {
	if len(args) != 3 {
		return nil
	}
	has := func(s *State, n *view.Node) *Missing {
		wanted := func(c view.Setting) bool { return c.Name == args[1] && matches(args[2], c.Value) }
		return unless(slices.ContainsFunc(s.Inspector.Config(n.Name), wanted), Missing{Kind: OtherSetting, Node: n.Name, Name: args[1], Want: args[2]})
	}
	if args[0] != "all" {
		return onNode(args[0], has)
	}
	return func(s *State) *Missing {
		for _, n := range s.members() {
			if missing := has(s, n); missing != nil {
				return missing
			}
		}
		return nil
	}
}

// matches is the glob of KEYS, in any letter case.
func matches(pattern, text string) bool {
	return command.Match(strings.ToLower(pattern), strings.ToLower(text))
}
