package terminal

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/shell/complete"
	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	// adviceLines is how far back the last command is looked for.
	adviceLines = 60
	// quoted is how much of a line a note repeats.
	quoted = 60
)

// advice stands beside an error that Redis words too tersely for a beginner.
type advice struct {
	// kind ends the key of its message. With lines, that has a ".do" for the button that enters them.
	kind, usage string
	lines       []string
}

func (t *terminal) advice() g.Node {
	if t.prompt() == "" || t.Player.Seeking() {
		return nil
	}
	lines, _ := t.visible(t.screen())
	a := t.advise(lastCommand(lines[max(0, len(lines)-adviceLines):]))
	if a.kind == "" {
		return nil
	}
	key := "terminal.advice." + a.kind
	return h.Div(h.ID("terminal-advice"), h.Class("note"), h.P(t.Words.Rich(key, "usage", a.usage)), g.Iff(a.lines != nil, func() g.Node {
		label := t.Words.Say(key+".do", "line", why.Brief(a.lines[len(a.lines)-1], quoted))
		return widget.Button("terminal-advice", strings.Join(a.lines, "\n"), widget.Primary(), g.Text(label))
	}))
}

func (t *terminal) advise(command, output string) advice {
	if scene, found := paste.Advise(command, output, t.Player.View()); found {
		return advice{kind: string(scene.Kind), lines: scene.Lines}
	}
	output = strings.TrimSpace(output)
	reply := output[strings.LastIndexByte(output, '\n')+1:]
	_, named, _ := strings.Cut(reply, "'")
	named, _, _ = strings.Cut(named, "'")
	switch {
	case reply == "Invalid argument(s)":
		return advice{kind: "quotes"}
	case strings.HasPrefix(reply, "(error) ERR unknown command '"):
		return t.unknown(command, named)
	case strings.HasPrefix(reply, "(error) ERR wrong number of arguments for '"):
		return t.usage(strings.ReplaceAll(named, "|", " "))
	case reply == "(error) ERR syntax error":
		words := strings.Fields(command)
		if i := slices.IndexFunc(words, t.vocabulary().IsRedisCommand); i >= 0 {
			return t.usage(words[i])
		}
	}
	return advice{}
}

// unknown tries the line as a paste, which may have a prompt or be meant for the shell, and then as a slip.
func (t *terminal) unknown(command, name string) advice {
	pasted, words := t.read(command).Lines, t.vocabulary()
	switch {
	case words.InRedisCLI && lang.IsProgram(name):
		return advice{kind: "shell", lines: []string{"quit", command}}
	case len(pasted) > 0 && pasted[len(pasted)-1] != strings.TrimSpace(command):
		return advice{kind: "slip", lines: pasted}
	case words.InRedisCLI && slices.ContainsFunc(words.Lab, func(verb string) bool { return strings.HasPrefix(verb+" ", name+" ") }):
		return advice{kind: "slip", lines: []string{"lab " + command}}
	}
	var names []string
	for _, row := range words.Commands {
		names = append(names, row.Name)
	}
	// The space keeps the name from being found inside "redis-cli".
	if meant, ok := lang.NearestOf(strings.ToLower(name), names); ok && strings.Contains(" "+command, " "+name) {
		return advice{kind: "slip", lines: []string{strings.Replace(" "+command, " "+name, " "+strings.ToUpper(meant), 1)[1:]}}
	}
	return advice{kind: "unknown"}
}

func (t *terminal) usage(name string) advice {
	words := t.vocabulary()
	words.InRedisCLI = true
	return advice{kind: "usage", usage: why.Brief(strings.ToUpper(name)+complete.Hint(name, words), quoted)}
}

// lastCommand returns the last command, with the lines that continued it, and what it printed.
func lastCommand(lines []player.Line) (command, output string) {
	for _, l := range slices.Backward(lines) {
		switch {
		case !l.Typed:
			output = l.Text + "\n" + output
		case l.Text == "":
		case l.Prompt == shell.MorePrompt:
			command = "\n" + l.Text + command
		default:
			return l.Text + command, output
		}
	}
	return "", ""
}
