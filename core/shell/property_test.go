package shell

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/rng"
)

// Any quoted word must come out of any chain of these as it went in. WORD stands for the word and
// CHAIN for a command that prints it.
var carriers = []string{
	`CHAIN | cat`, `(CHAIN)`, `{ CHAIN; } 2>&1`, `x=$(CHAIN); printf '%s\n' "$x"`, `{ CHAIN; } > FILE; cat < FILE`,
	`for i in 1; do CHAIN; done`, `if false; then :; else CHAIN; fi`, `{ CHAIN; } & wait`, `true && { CHAIN; } || echo failed`,
	`{ CHAIN; } | tail -n +1 | sed s/^//`, `FILE() { CHAIN; }; FILE`, `cat <<< "$(CHAIN)"`,
}

func TestWordsSurviveEveryConstruct(t *testing.T) {
	alphabet := []rune("ab \t\n'\"\\$`{},.*?[]()<>|&;#~!%=-ключ名🙂")
	for seed := range uint64(300) {
		r, word := rng.Stream(seed, "words"), ""
		for range r.IntN(12) {
			word += string(alphabet[r.IntN(len(alphabet))])
		}
		word += "z" // $(...) drops line ends at the end
		quoted, err := syntax.Quote(word, syntax.LangBash)
		if err != nil {
			t.Fatal(err)
		}
		command := `printf '%s\n' ` + quoted
		for i := range r.IntN(6) {
			command = strings.NewReplacer("CHAIN", "{ "+command+"; }", "FILE", fmt.Sprint("f", i)).Replace(carriers[r.IntN(len(carriers))])
		}
		b := newBench(t)
		b.expect(t, command, word+"\n", MainPrompt)
		if left := len(b.sys.processes); left != 0 {
			t.Errorf("seed %d: %s left %d processes", seed, command, left)
		}
	}
}

// FuzzShell checks that no line panics, holds the scheduler or survives Ctrl-C.
func FuzzShell(f *testing.F) {
	_, examples := readExamples(f)
	for _, e := range examples {
		if !strings.Contains(e.shown, "00000") { // too slow to mutate
			f.Add(e.command())
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		b := newBench(t)
		b.Input(text)
		b.settle(5 * time.Millisecond)
		b.Interrupt()
		b.settle(time.Millisecond)
		if b.Prompt() != MainPrompt {
			t.Errorf("after Ctrl-C, the prompt is %q", b.Prompt())
		}
	})
}
