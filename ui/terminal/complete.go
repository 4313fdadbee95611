package terminal

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/shell/complete"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	// maxKeys is how many key names completion knows of, and maxCandidates how many words it lists.
	maxKeys       = 2000
	maxCandidates = 60
)

func inRedisCLI(prompt string) bool {
	return prompt != shell.MorePrompt && strings.HasSuffix(prompt, "> ")
}

func (t *terminal) vocabulary() complete.Context {
	words := t.Player.Engine().Vocabulary(t.Terminal)
	words.InRedisCLI = inRedisCLI(t.prompt())
	return words
}

func (t *terminal) completion() complete.Result {
	words := t.vocabulary()
	for _, n := range t.Player.View().Nodes {
		words.Addresses, words.NodeIDs = append(words.Addresses, n.Name), append(words.NodeIDs, n.ID)
		if n.Master == "" && len(words.Keys) < maxKeys {
			for _, key := range t.Player.Engine().Keys(n.Name, slot.Range{Last: slot.Count - 1}, maxKeys/3) {
				words.Keys = append(words.Keys, key.Name)
			}
		}
	}
	return complete.At(t.tab().draft, t.tab().caret, words)
}

// complete extends the word at the caret as far as is certain, and lists what it could become.
func (t *terminal) complete() {
	switch r := t.completion(); len(r.Candidates) {
	case 0:
	case 1:
		t.accept(r.Candidates[0])
	default:
		if len(r.Common) > r.End-r.Start {
			t.replace(r, r.Common)
		}
		t.tab().candidates = r.Candidates
	}
}

func (t *terminal) accept(word string) {
	if !strings.HasSuffix(word, "/") {
		word += " "
	}
	t.replace(t.completion(), word)
	t.focus()
}

func (t *terminal) replace(r complete.Result, word string) {
	draft := t.tab().draft
	t.setDraft(draft[:r.Start]+word+draft[r.End:], r.Start+len(word))
}

// hint is the arguments still to come, or on a first visit what to try.
func (t *terminal) hint() string {
	draft := t.tab().draft
	if draft == "" && inRedisCLI(t.prompt()) && len(t.screen().Lines) <= 3 {
		return t.say("try")
	}
	return complete.Hint(draft, t.vocabulary())
}

func (t *terminal) candidates() g.Node {
	all := t.tab().candidates
	return h.Div(h.ID("terminal-candidates"), h.Class("candidates"), h.Aria("live", "polite"),
		g.Map(all[:min(len(all), maxCandidates)], func(word string) g.Node {
			return widget.Button("terminal-candidate", word, h.TabIndex("-1"), g.Text(word))
		}),
		g.If(len(all) > maxCandidates, h.Span(g.Text(t.Words.Count("words.more", len(all)-maxCandidates)))))
}
