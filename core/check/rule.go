package check

import (
	"fmt"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/view"
)

// Rule is a promise of Redis Cluster, or of slotlab's account of it.
type Rule string

// The rules.
const (
	OneVote       Rule = "a master votes once in an epoch"
	Majority      Rule = "an election is won with a majority"
	EpochsRise    Rule = "no epoch falls"
	SameData      Rule = "equal replication ID and offset mean equal data"
	Agreement     Rule = "the nodes end up agreeing on the owners"
	Progress      Rule = "a healed cluster takes writes and replicates them"
	LossHasCause  Rule = "every lost write has a cause that Redis Cluster has"
	LedgerIsTrue  Rule = "a write that the ledger calls lost is gone"
	NoFaultNoLoss Rule = "without faults nothing is lost"
	NoPanic       Rule = "the engine does not panic"
)

// Violation is a broken rule.
type Violation struct {
	Rule   Rule
	Detail string
}

func (v *Violation) Error() string { return fmt.Sprintf("broken: %s: %s", v.Rule, v.Detail) }

// Broken returns a violation of the rule.
func (r Rule) Broken(format string, args ...any) *Violation {
	return &Violation{r, fmt.Sprintf(format, args...)}
}

// World is what the checkers may look at. None of it changes a run.
type World interface {
	View() *view.World
	Table(node string) []view.Peer
	Keys(node string, slots slot.Range, limit int) []view.Key
	DataDigest(node string) store.Digest
	Writes(fate view.Fate, limit int) []view.Write
}
