package complete

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/cli"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

var (
	serverOptions = strings.Fields(`--port --bind --dir --daemonize --logfile --appendonly --requirepass --masterauth --cluster-enabled
		--cluster-config-file --cluster-node-timeout --cluster-require-full-coverage --cluster-announce-ip --cluster-announce-port`)
	managerUsages = []string{
		"create host:port... [--cluster-replicas n] [--cluster-yes]",
		"check host:port [--cluster-search-multiple-owners]",
		"info host:port",
		"fix host:port [--cluster-search-multiple-owners] [--cluster-fix-with-unreachable-masters] [--cluster-yes]",
		"reshard host:port [--cluster-from node-id] [--cluster-to node-id] [--cluster-slots n] [--cluster-yes] [--cluster-timeout ms] [--cluster-pipeline n] [--cluster-replace]",
		"rebalance host:port [--cluster-weight node-id=weight] [--cluster-use-empty-masters] [--cluster-simulate] [--cluster-threshold percent] [--cluster-timeout ms] [--cluster-pipeline n] [--cluster-replace]",
		"add-node new-host:port existing-host:port [--cluster-slave] [--cluster-master-id node-id]",
		"del-node host:port node-id",
		"call host:port command [arg ...] [--cluster-only-masters] [--cluster-only-replicas]",
		"set-timeout host:port milliseconds",
		"help",
	}
)

// choices returns what may come next: words of the language, in which letter case does not matter,
// and values, which may need quotes.
func (c Context) choices(t typing, prefix string) (words, values []string) {
	switch {
	case t.redirected:
		return nil, c.files(prefix)
	case len(t.words) == 0 && t.shell && strings.Contains(prefix, "/"):
		return nil, c.files(prefix)
	case len(t.words) == 0 && t.shell:
		return slices.DeleteFunc(slices.Clone(lang.Programs), func(name string) bool { return len(name) == 1 }), nil
	case len(t.words) == 0:
		return append(names(c.Commands), lang.Lab, lang.RedisCLI, "exit", "help", "clear"), nil
	case !t.shell:
		return c.inRedisCommand(t.words)
	}
	switch args := t.words[1:]; lang.Canonical(t.words[0]) {
	case lang.RedisCLI:
		return c.inRedisCLI(args, prefix)
	case lang.Lab:
		return c.inUsage(c.Lab, args, prefix)
	case lang.RedisServer:
		if strings.HasPrefix(prefix, "-") {
			return serverOptions, nil
		}
	}
	return nil, c.files(prefix)
}

func names(rows []*command.Command) (all []string) {
	for _, row := range rows {
		if !row.Is(command.Missing) {
			all = append(all, strings.ToUpper(ownName(row)))
		}
	}
	return all
}

func (c Context) files(prefix string) (paths []string) {
	if c.Files == nil {
		return nil
	}
	dir, _ := path.Split(prefix)
	for _, name := range c.Files(cmp.Or(dir, ".")) {
		paths = append(paths, dir+name)
	}
	return paths
}

func takesValue(name string) bool {
	return slices.ContainsFunc(cli.Options(), func(o cli.Option) bool { return o.Name == name && o.Value != "" })
}

// cliOptions leaves out those of --cluster, which each of its verbs offers for itself.
func cliOptions() (options []string) {
	for _, o := range cli.Options() {
		if !strings.HasPrefix(o.Name, "--cluster-") {
			options = append(options, o.Name)
		}
	}
	return options
}

// redisArguments returns what follows redis-cli's own options, and the option that still lacks its value.
func redisArguments(args []string) (rest []string, unfinished string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if takesValue(args[0]) {
			if len(args) == 1 {
				return nil, args[0]
			}
			args = args[1:]
		}
		args = args[1:]
	}
	return args, ""
}

func (c Context) inRedisCLI(args []string, prefix string) (words, values []string) {
	if i := slices.Index(args, "--cluster"); i >= 0 {
		return c.inUsage(managerUsages, args[i+1:], prefix)
	}
	switch rest, option := redisArguments(args); {
	case option == "-p":
		return nil, c.valuesOf("port", prefix)
	case option == "-h":
		return nil, c.valuesOf("host", prefix)
	case option == "--eval":
		return nil, c.files(prefix)
	case option != "":
		return nil, nil
	case len(rest) > 0:
		return c.inRedisCommand(rest)
	case strings.HasPrefix(prefix, "-"):
		return cliOptions(), nil
	}
	return names(c.Commands), nil
}

// resolve returns the command or subcommand that words start with, and its arguments.
func (c Context) resolve(words []string) (*command.Command, []string) {
	row := find(c.Commands, words[0])
	if row != nil && row.Subcommands != nil && len(words) > 1 {
		return find(row.Subcommands, words[1]), words[2:]
	}
	return row, words[1:]
}

func (c Context) inRedisCommand(typed []string) (words, values []string) {
	if strings.EqualFold(typed[0], "help") && len(typed) == 1 {
		return names(c.Commands), nil
	}
	row, args := c.resolve(typed)
	switch {
	case row == nil:
		return nil, nil
	case row.Subcommands != nil:
		return names(row.Subcommands), nil
	}
	for _, next := range parseSyntax(row.Syntax, isRedisKeyword).after(args).next {
		if isRedisKeyword(next) {
			words = append(words, next)
		} else {
			values = append(values, c.valuesOf(next, "")...)
		}
	}
	return words, values
}

// inUsage completes a verb of lab or --cluster, and then its arguments.
func (c Context) inUsage(usages, args []string, prefix string) (words, values []string) {
	for _, next := range usageSyntax(usages, args).after(args).next {
		if isLiteral(next, usages) {
			words = append(words, next)
		} else {
			values = append(values, c.valuesOf(next, prefix)...)
		}
	}
	return words, values
}

var keyName = lazy.Regexp(`^(?:key\d?|newkey|source|destination|destkey|src|dst)$`)

// valuesOf returns the known values for an argument that a syntax calls name.
func (c Context) valuesOf(name, prefix string) (values []string) {
	switch {
	case keyName().MatchString(name):
		return c.Keys
	case strings.HasSuffix(name, "node-id") || name == "node-id=weight":
		return c.NodeIDs
	case strings.HasSuffix(name, "host:port"):
		return c.Addresses
	case name == "FILE":
		return c.files(prefix)
	}
	isNode := slices.Contains([]string{"NODE", "MEMBER", "PEER", "FROM", "TO"}, name)
	for _, address := range c.Addresses {
		switch host, port := client.SplitAddress(address); {
		case name == "port" || isNode && host == "127.0.0.1" && !strings.HasPrefix(prefix, "127."):
			values = append(values, port)
		case name == "host" || name == "ip" || name == "HOST":
			values = append(values, host)
		case isNode:
			values = append(values, address)
		}
	}
	return values
}
