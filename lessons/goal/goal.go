// Package goal is the language in which a lesson says what the learner must bring about. A condition
// is judged on the cluster's state and events, never on what was typed, so any right way passes.
// docs/writing-lessons.md is its manual.
package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// State is all that a condition may look at.
type State struct {
	World     *view.World
	Inspector view.Inspector
	// Events are those since the step began, after its setup, oldest first.
	Events []*trace.Event
}

// Condition says what is still missing, or returns nil if it holds.
type Condition func(*State) *Missing

// Missing is why a condition does not hold. The sentence is the UI's.
type Missing struct {
	Kind Kind
	// Node is the node or app concerned, and Name the key, slot or setting.
	Node, Name string
	// Have is what is so. Want is what should be; for a count it starts with a sign, as in "≥ 4".
	Have, Want string
}

func (m *Missing) String() string {
	parts := []string{string(m.Kind)}
	for _, field := range [][2]string{{"", m.Name}, {"at ", m.Node}, {"have ", m.Have}, {"want ", m.Want}} {
		if field[1] != "" {
			parts = append(parts, field[0]+field[1])
		}
	}
	return strings.Join(parts, ", ")
}

// Kind names a sentence. The comment on each says which fields of Missing it fills. There is also
// one for each count, such as "count-masters", with Have and Want, and Node if the count names one.
type Kind string

// What can be missing.
const (
	// NotRunning: Node is down, paused or absent.
	NotRunning Kind = "not-running"
	// NotMaster: Node is not a master with slots.
	NotMaster Kind = "not-master"
	// NotReplica: Node is a master. OtherMaster: it follows Have, not Want. NotSynced: its link is not up.
	NotReplica  Kind = "not-replica"
	OtherMaster Kind = "other-master"
	NotSynced   Kind = "not-synced"
	// NoOwner: nobody serves the slot Name. OtherOwner: Have owns it, not Want.
	NoOwner    Kind = "no-owner"
	OtherOwner Kind = "other-owner"
	// NoKey: the key Name is not on Node, which owns its slot. OtherValue: it holds Have.
	NoKey      Kind = "no-key"
	OtherValue Kind = "other-value"
	// OtherSetting: Node does not have the setting Name at Want.
	OtherSetting Kind = "other-setting"
	// NotYet: it has not happened. TooFew: it has happened Have times of Want.
	NotYet Kind = "not-yet"
	TooFew Kind = "too-few"
	// OtherReply: the latest try, the command Name, got the reply Have from Node, which is not it.
	OtherReply Kind = "other-reply"
	// Forbidden: Node did what the step rules out, so it must be started again.
	Forbidden Kind = "forbidden"
)

// Kinds lists every Kind, for a test that each has its sentence.
func Kinds() []Kind {
	kinds := []Kind{NotRunning, NotMaster, NotReplica, OtherMaster, NotSynced, NoOwner, OtherOwner, NoKey, OtherValue,
		OtherSetting, NotYet, TooFew, OtherReply, Forbidden}
	for _, c := range counts {
		kinds = append(kinds, c.kind())
	}
	return kinds
}

// All holds when each of its conditions does, and names the first that does not.
func All(conditions ...Condition) Condition {
	return func(s *State) *Missing {
		for _, c := range conditions {
			if missing := c(s); missing != nil {
				return missing
			}
		}
		return nil
	}
}

func either(first, second Condition) Condition {
	return func(s *State) *Missing {
		missing := first(s)
		if missing == nil || second(s) == nil {
			return nil
		}
		return missing
	}
}

// MaxWords bounds a condition, and with it the work of judging one.
const MaxWords = 40

// Parse reads one condition. Words are quoted as at the redis-cli prompt.
func Parse(line string) (Condition, error) {
	words, ok := resp.SplitArgs(line)
	if !ok {
		return nil, errors.New("a quote is not closed, or is not followed by a space")
	}
	if len(words) > MaxWords {
		return nil, fmt.Errorf("a condition may have %d words at most", MaxWords)
	}
	return parseEither(words)
}

func parseEither(words []string) (Condition, error) {
	i := slices.Index(words, "or")
	if i < 0 {
		return parseSequence(words)
	}
	first, err := parseSequence(words[:i])
	if err != nil {
		return nil, err
	}
	second, err := parseEither(words[i+1:])
	return either(first, second), err
}

func parseSequence(words []string) (Condition, error) {
	i := slices.Index(words, "then")
	if i < 0 {
		return parseOne(words)
	}
	first := anyFilter(words[:i])
	if first == nil {
		_, err := parseOne(words[:i])
		return nil, cmp.Or(err, errors.New("only a reply or an event can come before `then`"))
	}
	next, err := parseSequence(words[i+1:])
	return first.then(next), err
}

// form is one way to write a condition. Its parse returns nil for words that do not fit the syntax.
type form struct {
	syntax string
	parse  func(args []string) Condition
}

var forms = []form{
	{"healthy", healthy},
	{"master NODE", master},
	{"replica NODE [of NODE]", replica},
	{"owner SLOT NODE", owner},
	{"key NAME [= PATTERN]", key},
	{"config NODE|all NAME VALUE", config},
	{"reply COMMAND [from=NODE] [to=CLIENT] [text=PATTERN] [reason=REASON] [key=PATTERN] [keys=N] [times=N]", reply},
	{"event KIND [by=NODE] [peer=NODE] [about=NODE] [text=PATTERN] [reason=REASON] [times=N]", event},
	{"no reply|event ...", never},
}

func parseOne(words []string) (Condition, error) {
	var names []string
	for _, f := range slices.Concat(forms, countForms()) {
		name, _, _ := strings.Cut(f.syntax, " ")
		if names = append(names, name); len(words) == 0 || words[0] != name {
			continue
		}
		if c := f.parse(words[1:]); c != nil {
			return c, nil
		}
		return nil, fmt.Errorf("write this condition as `%s`", f.syntax)
	}
	return nil, fmt.Errorf("a condition starts with one of: %s", strings.Join(names, ", "))
}
