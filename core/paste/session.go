package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

const (
	localHost = "127.0.0.1"
	// firstNode is where lab up puts its first node.
	firstNode = localHost + ":7000"
)

// session is what the terminal will be showing when the lines so far have run.
type session struct {
	// open says that redis-cli's prompt is showing, and lost that it has no connection to go on with.
	open, lost bool
	// shown is the address in the paste's last prompt. It is empty just after its own redis-cli line.
	shown string
	// follows says whether redis-cli is to be started with -c.
	follows bool
	// started says that the paste starts nodes, which Terminal.Nodes cannot know of.
	started bool
}

func newSession(showing prompted, text string) session {
	return session{
		open: showing.style == redisPrompt, lost: strings.HasPrefix(showing.prompt, "not"), shown: showing.address,
		follows: !strings.Contains(text, "(error) MOVED") || strings.Contains(text, "Redirected to slot"),
	}
}

var redirected = lazy.Regexp(`^-> Redirected to slot \[\d+\] located at (\S+)`)

// observe learns from the paste's output what became of the connection.
func (s *session) observe(output string) {
	if m := redirected().FindStringSubmatch(output); m != nil {
		s.shown = m[1]
	}
	if strings.HasPrefix(output, "^C") && s.open {
		s.lost = true // it was subscribed or blocked, and a new redis-cli does what Ctrl-C did
	}
}

// enterRedisCLI makes sure that redis-cli runs, on the node that the paste's prompt names.
func (r *reader) enterRedisCLI(address string) {
	s := &r.session
	moved := address != "" && s.shown != "" && address != s.shown
	if connected := s.open && !s.lost; !connected || moved {
		if node, exact := r.nodeFor(address); exact || !connected {
			command := redisCLIFor(node, s.follows)
			r.note(Opened, "", command)
			r.out = append(r.out, command)
		}
	}
	s.open, s.lost, s.shown = true, false, cmp.Or(address, s.shown)
}

// nodeFor returns the node that stands for an address. It is exact if it has at least the same port.
func (r *reader) nodeFor(address string) (node string, exact bool) {
	running := r.at.Nodes
	if address != "" && (r.session.started || len(running) == 0 || slices.Contains(running, address)) {
		return address, true
	}
	_, port := client.SplitAddress(address)
	if node, exact = localHost+":"+port, true; !slices.Contains(running, node) {
		node, exact = firstNode, false
	}
	if len(running) > 0 && !slices.Contains(running, node) {
		node = running[0]
	}
	if address != "" && !exact && r.session.open {
		r.notes.once(OtherNode, r.number, address, cmp.Or(cutPrompt(r.at.Prompt).address, node))
	} else if address != "" {
		r.note(OtherNode, address, node)
	}
	return node, exact
}

func redisCLIFor(address string, follows bool) string {
	if follows {
		return lang.RedisCLI + " -c " + connectOptions(address)
	}
	return lang.RedisCLI + " " + connectOptions(address)
}

func connectOptions(address string) string {
	host, port := client.SplitAddress(address)
	if host == localHost {
		return "-p " + port
	}
	return "-h " + host + " -p " + port
}

func (r *reader) leaveRedisCLI(command string) {
	if r.session.open {
		r.out = append(r.out, command)
	}
	r.session.open, r.session.shown = false, ""
}

func firstWord(command string) string {
	word, _, _ := strings.Cut(command, " ")
	return word
}

// emitShell enters a shell command, and leaves redis-cli first if it does not work there.
func (r *reader) emitShell(lines []string) {
	lines = append(r.rewrite(lines[0]), lines[1:]...)
	if !lang.WorksInRedisCLI(firstWord(lines[0])) && r.session.open {
		r.note(Closed, lines[0], "")
		r.leaveRedisCLI("exit")
	}
	r.out = append(r.out, lines...)
	whole := strings.Join(lines, "\n")
	if strings.Contains(whole, "-server") || strings.HasPrefix(whole, "lab ") {
		r.session.started = true
	}
	if words, simple := simpleCommand(whole); simple {
		r.expect(words)
	}
}

// simpleCommand returns the words of a command that has no pipe, redirection or second part.
func simpleCommand(command string) (words []string, ok bool) {
	bare := substitution().ReplaceAllString(unquoted(command), "x")
	return strings.Fields(bare), bare != "" && !strings.ContainsAny(bare, "|<>;&\n")
}

var (
	substitution = lazy.Regexp(`\$\([^()]*\)`)
	endless      = lazy.Regexp(`(?i) (?:monitor$|[ps]?subscribe )`)
	// interactive matches the arguments of a redis-cli that has no command, and so shows its prompt.
	interactive = lazy.Regexp(`^(?: -[c23e]| --(?:raw|no-raw|csv|json|no-auth-warning|tls|insecure)| -[hpanu] \S+| --(?:user|pass|cacert|cert|key) \S+)*$`)
)

// pending is a command that would keep the next lines from running, or take them for answers.
type pending struct {
	kind Kind
	// at is its place in the output, and line its place in the paste.
	at, line int
}

func (r *reader) await(kind Kind) { r.pending = &pending{kind, len(r.out) - 1, r.number} }

// expect notes how the command that was just emitted leaves the terminal.
func (r *reader) expect(words []string) {
	args := strings.Join(append([]string{""}, words[1:]...), " ")
	has := func(text string) bool { return strings.Contains(args+" ", " "+text+" ") }
	if words[0] == lang.RedisCLI && reshapes().MatchString(args) {
		r.unsettled = &pending{Rewritten, len(r.out) - 1, r.number}
	}
	switch {
	case words[0] == lang.RedisServer && !has("--daemonize yes") && !has("--version") && !has("-v"):
		r.await(Background)
	case words[0] == "tail" && has("-f"):
		r.await(Stopped)
	case words[0] != lang.RedisCLI:
	case has("-r -1") || endless().MatchString(args):
		r.await(Stopped)
	case interactive().MatchString(args):
		r.session = session{open: true, follows: has("-c"), started: r.session.started}
	case has("--cluster reshard") && (!has("--cluster-from") || !has("--cluster-to") || !has("--cluster-slots")):
		r.await(Stopped)
	case (has("--cluster create") || has("--cluster reshard")) && !has("--cluster-yes"):
		r.await(Answered)
	}
}

// settlePending clears the way for the command next.
func (r *reader) settlePending(next string) {
	p := r.pending
	if r.pending = nil; p == nil {
		return
	}
	switch p.kind {
	case Stopped:
		r.note(Stopped, next, "")
		r.stopped = true
	case Background:
		r.out[p.at] += " &"
		r.notes.add(Background, p.line, "", "&")
	case Answered:
		r.out[p.at] += " --cluster-yes"
		r.notes.add(Answered, p.line, "", "--cluster-yes")
	}
}

var (
	reshapes = lazy.Regexp(`(?i) (?:--cluster (?:create|add-node)|cluster (?:meet|failover))\b`)
	// meets matches at redis-cli's prompt.
	meets = lazy.Regexp(`(?i)^cluster\s+meet\b`)
)

// letSettle adds the pause that a person makes without noticing, in which gossip spreads the news.
func (r *reader) letSettle(next string) {
	const pause, pauseAtPrompt = " && sleep 5", "lab wait joined --timeout 5s"
	switch p := r.unsettled; {
	case p == nil || reshapes().MatchString(next) || meets().MatchString(next):
	case meets().MatchString(r.out[p.at]):
		r.out = append(r.out, pauseAtPrompt)
		r.notes.add(Rewritten, p.line, "CLUSTER MEET", "CLUSTER MEET …; "+pauseAtPrompt)
	default:
		r.out[p.at] += pause
		r.notes.add(Rewritten, p.line, lang.RedisCLI, lang.RedisCLI+" …"+pause)
	}
	r.unsettled = nil
}

var shownAnswer = lazy.Regexp(`(?i)(?:^|\(type 'yes' to accept\):|\(yes/no\)\?)\s*(yes|no)$`)

// observeAnswer gives the answer that the paste shows. It is not entered as a line of its own, which
// would be taken for a command if the question never came.
func (r *reader) observeAnswer(output string) {
	if m := shownAnswer().FindStringSubmatch(output); m != nil && r.pending != nil && r.pending.kind == Answered {
		if strings.EqualFold(m[1], "yes") {
			r.settlePending("")
		} else {
			r.pending.kind = Stopped
		}
	}
}
