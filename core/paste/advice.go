package paste

import (
	"net/netip"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/view"
)

// The things that tutorials assume.
const (
	// StartNodes: --cluster create or add-node names addresses at which nothing runs.
	StartNodes Kind = "start-nodes"
	// FreshNodes: --cluster create names nodes that are in a cluster already, or hold keys.
	FreshNodes Kind = "fresh-nodes"
	// AddPort: redis-cli was given no port, and nothing runs on 6379.
	AddPort Kind = "add-port"
)

// Advice is a way to set the scene for a command that failed. Lines end with that command.
type Advice struct {
	Kind  Kind
	Lines []string
}

var redisCLIWord = lazy.Regexp(`(?:redis|valkey)-cli\b`)

// Advise recognises the failures that come from a tutorial's assumptions about the world.
func Advise(command, output string, w *view.World) (Advice, bool) {
	unreachable, notEmpty := strings.Contains(output, "Could not connect to Redis at "), strings.Contains(output, " is not empty. ")
	if !unreachable && !notEmpty || w == nil {
		return Advice{}, false
	}
	args := redisCLIArguments(command)
	var advice Advice
	switch verb := valueOf(args, "--cluster"); {
	case args == nil:
	case verb == "create":
		advice = prepareNodes(addressesIn(args), w)
	case verb == "add-node" && unreachable:
		addresses := addressesIn(args)
		advice = prepareNodes(addresses[:min(len(addresses), 1)], w)
	case verb == "" && strings.Contains(output, localHost+":6379") && !slices.Contains(args, "-p") && !slices.Contains(args, "-u"):
		return addPort(command, w)
	}
	if advice.Lines == nil {
		return Advice{}, false
	}
	return Advice{advice.Kind, append(advice.Lines, strings.Split(command, "\n")...)}, true
}

// prepareNodes makes each address an empty node that runs.
func prepareNodes(addresses []string, w *view.World) Advice {
	var missing, used []string
	for _, address := range addresses {
		switch n := w.Node(address); {
		case n == nil:
			missing = append(missing, address)
		case n.Process == view.Down || n.Known > 1 || n.Keys > 0 || len(n.Slots) > 0:
			used = append(used, address)
		}
	}
	advice := Advice{Kind: StartNodes}
	if len(used) > 0 {
		advice = Advice{FreshNodes, []string{"lab remove " + strings.Join(used, " ")}}
	}
	if len(used)+len(missing) > 0 {
		advice.Lines = append(advice.Lines, "lab start "+strings.Join(slices.Concat(used, missing), " "))
	}
	return advice
}

func addPort(command string, w *view.World) (Advice, bool) {
	advice, node := Advice{Kind: AddPort}, firstNode
	if i := slices.IndexFunc(w.Nodes, func(n view.Node) bool { return n.Process == view.Running }); i >= 0 {
		node = w.Nodes[i].Name
	} else if len(w.Nodes) == 0 {
		advice.Lines = []string{"lab up"}
	} else {
		return Advice{}, false
	}
	// Options given later win, so one that has its own -p keeps it.
	command = redisCLIWord().ReplaceAllString(command, "$0 "+connectOptions(node))
	advice.Lines = append(advice.Lines, strings.Split(command, "\n")...)
	return advice, true
}

// redisCLIArguments returns the arguments of the first redis-cli in a command, as far as they can be
// known without running anything. It returns nil if there is none.
func redisCLIArguments(command string) (args []string) {
	lines := strings.Split(command, "\n")
	stmts, _ := lang.Read(lines[0], func() (string, bool) {
		if lines = lines[min(1, len(lines)):]; len(lines) == 0 {
			return "", false
		}
		return lines[0], true
	})
	syntax.Walk(&syntax.File{Stmts: stmts}, func(n syntax.Node) bool {
		if call, ok := n.(*syntax.CallExpr); ok && args == nil && len(call.Args) > 0 && lang.Canonical(call.Args[0].Lit()) == lang.RedisCLI {
			args = literalWords(call.Args)
		}
		return args == nil
	})
	return args
}

func literalWords(words []*syntax.Word) (fields []string) {
	const longest, enough = 100, 2000
	for _, word := range words {
		if text := word.Lit(); text != "" && len(text) < longest && text[0] != '~' && len(fields) < enough {
			expanded, _ := expand.Fields(new(expand.Config), word) // too many braces give no words
			fields = append(fields, expanded...)
		}
	}
	return fields
}

func addressesIn(args []string) (addresses []string) {
	for _, arg := range args {
		arg = strings.Replace(arg, "localhost:", localHost+":", 1)
		if _, err := netip.ParseAddrPort(arg); err == nil && !slices.Contains(addresses, arg) {
			addresses = append(addresses, arg)
		}
	}
	return addresses
}
