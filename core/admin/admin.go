// Package admin is the cluster manager, redis-cli --cluster. It knows the nodes only through the
// commands that it sends them, so every step can be watched, and interrupted.
package admin

import (
	"bufio"
	"errors"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/textfile"
)

// manager is one run of a subcommand.
type manager struct {
	*proc.Process
	Options
	answers *bufio.Reader // standard input, when that is no terminal

	// nodes are the members that answered, starting with the one that the user named.
	nodes              []*node
	unreachableMasters int
	dialled            []*node
	// done and total count the slots of a long job.
	done, total int
}

type subcommand struct {
	name string
	// arity counts arguments. A negative one is a minimum.
	arity       int
	args, flags string
	run         func(*manager) error
}

const anyNode = "<host:port> or <host> <port> - separated by either colon or space"

func subcommands() []subcommand {
	return []subcommand{
		{"create", -1, "host1:port1 ... hostN:portN", "replicas <arg>", (*manager).create},
		{"check", -1, anyNode, "search-multiple-owners", (*manager).checkAll},
		{"info", -1, anyNode, "", (*manager).info},
		{"fix", -1, anyNode, "search-multiple-owners,fix-with-unreachable-masters", (*manager).checkAll},
		{"reshard", -1, anyNode, "from <arg>,to <arg>,slots <arg>,yes,timeout <arg>,pipeline <arg>,replace", (*manager).reshard},
		{"rebalance", -1, anyNode, "weight <node1=w1...nodeN=wN>,use-empty-masters,timeout <arg>,simulate," +
			"pipeline <arg>,threshold <arg>,replace", (*manager).rebalance},
		{"add-node", 2, "new_host:new_port existing_host:existing_port", "slave,master-id <arg>", (*manager).addNode},
		{"del-node", 2, "host:port node_id", "", (*manager).delNode},
		{"call", -2, "host:port command arg arg .. arg", "only-masters,only-replicas", (*manager).call},
		{"set-timeout", 2, "host:port milliseconds", "", (*manager).setTimeout},
		{"import", 0, "host:port", "from <arg>,from-user <arg>,from-pass <arg>,from-askpass,copy,replace", (*manager).missing},
		{"backup", 0, "host:port backup_directory", "", (*manager).missing},
		{"help", 0, "", "", (*manager).help},
	}
}

// Run carries out a subcommand and returns the exit status.
func Run(p *proc.Process, o Options) int {
	m := &manager{Process: p, Options: o, answers: bufio.NewReader(p.Stdin)}
	defer m.hangUp()
	all := subcommands()
	i := slices.IndexFunc(all, func(c subcommand) bool { return c.name == o.Command })
	switch {
	case i < 0:
		return p.Failf("Unknown --cluster subcommand")
	case all[i].arity > 0 && len(o.Operands) != all[i].arity || len(o.Operands) < -all[i].arity:
		return p.Failf("[ERR] Wrong number of arguments for specified --cluster sub command")
	case m.report(all[i].run(m)) != nil:
		return 1
	}
	return 0
}

// errReported is a failure that the user has been told of.
var errReported = errors.New("reported")

// say prints a line. Like redis-cli's manager, ours prints most complaints there too.
func (m *manager) say(format string, args ...any) { m.Printf(format+"\n", args...) }

// fail says why the subcommand ends.
func (m *manager) fail(format string, args ...any) error {
	m.say(format, args...)
	return errReported
}

// refuse is fail on standard error.
func (m *manager) refuse(format string, args ...any) error {
	m.Failf(format, args...)
	return errReported
}

func (m *manager) report(err error) error {
	if err == nil || errors.Is(err, errReported) {
		return err
	}
	return m.fail("%v", err)
}

// ask fails at the end of the input, where the real manager would ask again for ever.
func (m *manager) ask(question string) (answer string, err error) {
	if m.Terminal != nil {
		answer, err = m.Terminal.Ask(question)
	} else {
		m.Printf("%s", question)
		answer, err = m.answers.ReadString('\n')
	}
	if answer == "" && err != nil {
		return "", errReported
	}
	return strings.TrimSpace(textfile.WithoutMark(answer)), nil
}

func (m *manager) agrees(question string) bool {
	answer, _ := m.ask(question) // no answer is no
	return answer == "yes"
}

func (m *manager) confirm(question string) bool {
	return m.agrees(question + " (type 'yes' to accept): ")
}

// advance counts slots of the job as done.
func (m *manager) advance(slots int) {
	if m.done += slots; m.Progress != nil && m.done <= m.total {
		m.Progress(m.Command, m.done, m.total)
	}
}

func (m *manager) missing() error {
	return m.refuse("slotlab's redis-cli does not have --cluster %s.", m.Command)
}

func (m *manager) help() error {
	m.say("Cluster Manager Commands:")
	for _, c := range subcommands() {
		m.say("  %-15s%s", c.name, c.args)
		for flag := range strings.FieldsFuncSeq(c.flags, func(r rune) bool { return r == ',' }) {
			m.say("%17s--cluster-%s", "", flag)
		}
	}
	return m.fail(`
For check, fix, reshard, del-node, set-timeout, info, rebalance, call, import, backup you can specify the host and port of any working node in the cluster.

Cluster Manager Options:
  --cluster-yes  Automatic yes to cluster commands prompts
`)
}
