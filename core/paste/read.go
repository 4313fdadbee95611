package paste

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/shell/lang"
)

// Terminal is what the reader must know of the terminal that is pasted into.
type Terminal struct {
	// Prompt is showing now. While the terminal is busy it is empty, which counts as the shell's.
	Prompt string
	// IsRedisCommand knows the names in any letter case.
	IsRedisCommand func(name string) bool
	// Nodes are the addresses at which nodes run.
	Nodes []string
}

// Result is a paste as input lines, to be entered in this order.
type Result struct {
	Lines []string
	Notes []Note
}

// Read finds the commands in tutorial text, and sends each to the shell or to redis-cli as it needs.
// At a question or in the middle of a command, the text is an answer and is left as it is.
func Read(text string, at Terminal) Result {
	lines, refusal := splitLines(text)
	if refusal != nil {
		return Result{Notes: []Note{*refusal}}
	}
	showing := cutPrompt(at.Prompt)
	r := &reader{at: at, session: newSession(showing, text), containers: map[string]string{}, defined: definedNames(text)}
	if at.Prompt != "" && !showing.definite() {
		for _, l := range lines {
			r.out = append(r.out, l.text)
		}
		return Result{Lines: r.out}
	}
	for _, block := range codeBlocks(lines) {
		r.readBlock(block)
	}
	order.Stable(r.notes, func(a, b Note) int { return a.Line - b.Line })
	return Result{r.out, r.notes}
}

type reader struct {
	at    Terminal
	out   []string
	notes notes

	// rest is what is left of the block, and number the line that was last taken from it.
	rest   []line
	number int
	// script: the block has a #! line. showsOutput: its last command had a prompt, so lines that
	// have none are output. inConfig: the last lines were a redis.conf. skipping: they were left out.
	script, showsOutput, inConfig, skipping bool

	session session
	// pending is what the last command needs if another one follows it.
	pending *pending
	// unsettled is the last command, if the cluster needs some seconds to take it in.
	unsettled  *pending
	stopped    bool
	containers map[string]string // ports by name
	defined    map[string]bool
}

func (r *reader) readBlock(block []line) {
	r.rest, r.showsOutput, r.inConfig = block, false, false
	r.script = slices.ContainsFunc(block, func(l line) bool { return strings.HasPrefix(strings.TrimSpace(l.text), "#!/") })
	for len(r.rest) > 0 && !r.stopped {
		r.readLine(r.take())
	}
}

func (r *reader) take() string {
	l := r.rest[0]
	r.rest, r.number = r.rest[1:], l.number
	return l.text
}

// upcoming returns the next line that is not blank, and how many come before it.
func (r *reader) upcoming() (text string, blanks int) {
	for i, l := range r.rest {
		if strings.TrimSpace(l.text) != "" {
			return l.text, i
		}
	}
	return "", len(r.rest)
}

func (r *reader) note(kind Kind, was, now string) { r.notes.add(kind, r.number, was, now) }

func (r *reader) readLine(text string) {
	p := takeApart(text)
	preview := strings.TrimSpace((&tidier{report: func(Kind, string, string) {}}).tidy(p.command))
	to := r.destinationOf(p.style, preview)
	if to == nowhere {
		if preview != "" && p.style != hashPrompt {
			r.passOver(preview)
		}
		return
	}
	if r.settlePending(preview); r.stopped {
		return
	}
	r.letSettle(preview)
	if p.style == hashPrompt {
		r.note(RootPrompt, "", "")
	}
	r.showsOutput, r.inConfig, r.skipping = p.style > barePrompt, false, false
	if to == toRedis {
		r.readRedisCommand(p)
	} else {
		r.readShellCommand(p)
	}
}

var (
	configLine = lazy.Regexp(`(?i)^(?:port \d+|bind [\d.:*]|(?:cluster-[a-z-]+|daemonize|appendonly|protected-mode|pidfile|logfile|dir|requirepass|masterauth) \S+$)`)
	outputLine = lazy.Regexp(`^(?:yes$|OK$|PONG$|QUEUED$|\(\w+\)|\(empty |\d+[)#] |"|-> |>>> |\[\w+\] |[MS]: |\w+:\S*$|\d+$|\d+:[MSC] )`)
)

// passOver leaves a line out, and learns from it what it can.
func (r *reader) passOver(text string) {
	r.session.observe(text)
	r.observeAnswer(text)
	switch {
	case r.showsOutput || outputLine().MatchString(text):
		r.notes.once(Output, r.number, text, "")
	case startsEntry(text):
		r.notes.once(NodesListing, r.number, "", "lab import")
	case r.inConfig || configLine().MatchString(text):
		r.inConfig = true
		r.notes.once(Config, r.number, "", "cat > redis.conf <<EOF")
	case !r.skipping:
		r.skipping = true
		r.note(Skipped, text, "")
	}
}

func (r *reader) readRedisCommand(p prompted) {
	first := r.number
	command := r.joined(&tidier{redis: true, report: r.note}, p.command, p.style)
	if r.number = first; r.hasPlaceholder(command) {
		return
	}
	if command == "^C" {
		command = "exit"
	}
	if name := strings.ToLower(command); name == "exit" || name == "quit" {
		r.leaveRedisCLI(command)
		return
	}
	r.enterRedisCLI(p.address)
	r.out = append(r.out, command)
	if strings.EqualFold(command, "monitor") {
		r.await(Stopped)
	} else if meets().MatchString(command) {
		r.unsettled = &pending{Rewritten, len(r.out) - 1, r.number}
	}
}

func (r *reader) hasPlaceholder(command string) bool {
	word := lang.Placeholder(unquoted(command))
	if word != "" {
		r.note(Placeholder, word, command)
	}
	return word != ""
}
