package utils

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/proc"
)

// xargsBytes is how long a command xargs builds, as GNU's does.
const xargsBytes = 128 << 10

// Xargs runs commands, by way of exec, with arguments from standard input.
func Xargs(p *proc.Process, exec func(args []string) int) int {
	return utility{"xargs", "+n:L:I:irP:", func(r *run) { (&xargs{run: r, exec: exec}).main() }}.start(p, nil)
}

type xargs struct {
	*run
	exec func([]string) int
	// batch holds the arguments of the next command, which take size bytes.
	batch []string
	size  int
	ran   bool
}

func (x *xargs) main() {
	if len(x.operands) == 0 {
		x.operands = []string{"echo"}
	}
	perCommand, ok := x.number('n', 0)
	linesPerCommand, ok2 := x.number('L', 0)
	if !ok || !ok2 {
		return
	}
	if x.Has('i') {
		x.Options['I'] = []string{"{}"}
	}
	lines := 0
	for line := range x.lines() {
		if !x.takeLine(line, perCommand) {
			return
		}
		if lines++; linesPerCommand > 0 && lines%linesPerCommand == 0 && len(x.batch) > 0 {
			x.runBatch()
		}
	}
	if len(x.batch) > 0 || !x.ran && !x.Has('r') && !x.Has('I') {
		x.runBatch()
	}
}

func (x *xargs) takeLine(line string, perCommand int) bool {
	words, ok := splitWords(line, !x.Has('I'))
	if !ok {
		x.fail("unmatched quote")
		return false
	}
	for _, word := range words {
		if x.size+len(word) > xargsBytes && len(x.batch) > 0 {
			x.runBatch()
		}
		x.batch, x.size = append(x.batch, word), x.size+len(word)+1
		if len(x.batch) == perCommand || x.Has('I') {
			x.runBatch()
		}
	}
	return x.status == 0 || x.status == statusSomeFailed
}

const statusSomeFailed = 123

func (x *xargs) runBatch() {
	args := slices.Concat(x.operands, x.batch)
	if mark := x.Value('I'); mark != "" {
		args = args[:len(x.operands)]
		for i, arg := range args {
			if strings.Count(arg, mark)*len(x.batch[0]) > MaxHeldBytes/len(args) {
				x.fail("argument line too long")
				return
			}
			args[i] = strings.ReplaceAll(arg, mark, x.batch[0])
		}
	}
	x.batch, x.size, x.ran = nil, 0, true
	if status := x.exec(args); status == 127 {
		x.status = status
	} else if status != 0 {
		x.status = statusSomeFailed
	}
}

// splitWords reads quotes and backslashes as xargs does. Unless atBlanks is set, a line is one word.
func splitWords(line string, atBlanks bool) (words []string, ok bool) {
	var word []byte
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			if quote = c; word == nil {
				word = []byte{}
			}
		case quote == 0 && c == '\\' && i+1 < len(line):
			i++
			word = append(word, line[i])
		case quote != 0 || c != ' ' && c != '\t' || !atBlanks && word != nil:
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words, quote == 0
}
