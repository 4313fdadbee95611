package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/shell/lang"
)

var signalNames = map[string]Signal{
	"0": 0, "HUP": Hangup, "1": Hangup, "INT": Interrupt, "2": Interrupt, "KILL": Kill, "9": Kill,
	"TERM": Terminate, "15": Terminate, "CONT": Continue, "18": Continue, "STOP": Stop, "19": Stop,
}

// programs returns the processes that run a program now. The shells between them are only noise.
func (s *System) programs() []*process {
	return slices.DeleteFunc(slices.Clone(s.processes), func(p *process) bool { return p.title == shellName })
}

// ps keeps the columns of ps -ef and ps aux, because scripts count them to find the PID.
func (sh *shell) ps(args []string) int {
	header, row := "    PID TTY          TIME CMD", "%7[1]d ?        00:00:00 %[3]s\n"
	switch options := strings.Join(args[1:], ""); {
	case strings.Contains(options, "u"):
		header = "USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND"
		row = "lab      %7d  0.0  0.0      0     0 ?        %c    00:00   0:00 %s\n"
	case strings.Contains(options, "f"):
		header = "UID          PID    PPID  C STIME TTY          TIME CMD"
		row = "lab      %7[1]d       1  0 00:00 ?        00:00:00 %[3]s\n"
	}
	var table strings.Builder
	for _, p := range sh.term.sys.programs() {
		// The rest of the pipeline is left out, or grep redis would find itself and kill would miss it.
		if p == sh.process || p.onSignal != nil || root(p) != root(sh.process) {
			fmt.Fprintf(&table, row, p.pid, p.state(), p.title)
		}
	}
	fmt.Fprintf(sh.stdout, "%s\n%s", header, &table)
	return 0
}

// state is the letter in the column STAT.
func (p *process) state() rune {
	if p.paused || p.shownStopped {
		return 'T'
	}
	return 'S'
}

func root(p *process) *process {
	for p.parent != nil {
		p = p.parent
	}
	return p
}

// takeSignal reads -9, -KILL, -SIGKILL or -s KILL from the front of args.
func takeSignal(args []string) (sig Signal, rest []string, ok bool) {
	name, isOption := strings.CutPrefix(argument(args, 0), "-")
	if !isOption || name == "f" {
		return Terminate, args, true
	}
	if rest = args[1:]; name == "s" && len(rest) > 0 {
		name, rest = rest[0], rest[1:]
	}
	sig, ok = signalNames[strings.TrimPrefix(strings.ToUpper(name), "SIG")]
	return sig, rest, ok
}

func (sh *shell) kill(args []string) (status int) {
	sig, targets, ok := takeSignal(args[1:])
	if !ok || len(targets) == 0 {
		return 1 + sh.warn("kill: usage: kill [-TERM | -KILL | -INT | -HUP | -STOP | -CONT] PID | %%JOB ...")
	}
	for _, name := range targets {
		if j, ok := sh.findJob(name); ok {
			name = strconv.Itoa(j.pid)
		}
		pid, _ := strconv.Atoi(name) // no process has the PID 0
		if i, ok := sh.term.sys.index(pid); !ok {
			status = sh.warn("kill: (%s) - No such process", name)
		} else if sig != 0 {
			sh.term.sys.processes[i].signal(sig)
		}
	}
	return status
}

// findProcesses serves pgrep and pkill.
func (sh *shell) findProcesses(args []string) int {
	sig, rest, ok := takeSignal(args[1:])
	wholeTitle := argument(rest, 0) == "-f"
	if wholeTitle {
		rest = rest[1:]
	}
	wanted, err := lang.Compile(argument(rest, 0), sh.term.work)
	if !ok || err != nil || len(rest) != 1 {
		return 1 + sh.warn("usage: %s [-SIGNAL] [-f] PATTERN", args[0])
	}
	found := false
	for _, p := range sh.term.sys.programs() {
		name, _, _ := strings.Cut(p.title, " ")
		if p == sh.process || !wanted.Matches(name) && (!wholeTitle || !wanted.Matches(p.title)) {
			continue
		}
		if found = true; args[0] == "pgrep" {
			fmt.Fprintln(sh.stdout, p.pid)
		} else if sig != 0 {
			p.signal(sig)
		}
	}
	return statusOf(found)
}
