package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/admin"
	"github.com/slotlab/slotlab/core/client"
)

// options is a parsed command line.
type options struct {
	server             client.Address
	login              client.Login
	timeout            time.Duration
	database, protocol int
	name               string

	format                                   format
	followRedirects, failOnError, showPushes bool
	quotedInput, lastFromStdin, quietLogin   bool
	stdinTag                                 string
	times                                    int
	interval, pipeTimeout                    time.Duration

	pattern string
	count   int
	script  string
	cluster admin.Options

	// mode is what to do instead of sending a command, if anything.
	mode    func(*session) error
	command []string
}

func defaultOptions(onScreen bool) options {
	o := options{
		server: client.Address{Host: "127.0.0.1", Port: 6379}, format: format{readable, "\n", "\n"},
		showPushes: onScreen, times: 1, pipeTimeout: 30 * time.Second, count: 10, cluster: admin.Defaults(),
	}
	if !onScreen {
		o.format.style = raw
	}
	return o
}

// complaint is a message of the real redis-cli, which is printed as it is.
type complaint string

func (c complaint) Error() string { return string(c) }

func complain(format string, args ...any) error { return complaint(fmt.Sprintf(format, args...)) }

// parse reads options up to the first word of the command. After --cluster, words and options may mix.
func (o *options) parse(args []string) (err error) {
	for len(args) > 0 && err == nil {
		switch {
		case isOption(args[0]):
			args, err = o.parseOption(args[0], args[1:])
		case o.cluster.Command == "":
			o.command, args = args, nil
		default:
			o.cluster.Operands, args = append(o.cluster.Operands, args[0]), args[1:]
		}
	}
	if err == nil && o.lastFromStdin && o.stdinTag != "" {
		return complain("Options -x and -X are mutually exclusive.")
	}
	if o.format.style >= json {
		o.protocol = cmp.Or(o.protocol, 3)
	}
	return err
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") }

func (o *options) parseOption(name string, rest []string) ([]string, error) {
	i := slices.IndexFunc(flags, func(f flag) bool { return f.name == name })
	switch {
	case len(rest) == 0 && (name == "-h" || name == "--cluster"):
		return o.parseOption("--help", nil)
	case slices.Contains(strings.Fields(lacking), name):
		return nil, complain("slotlab's redis-cli does not have %s. See redis-cli --help for what it has.", name)
	case i < 0 || flags[i].value != "" && len(rest) == 0:
		return nil, complain("Unrecognized option or bad number of args for: '%s'", name)
	case name == "--cluster-weight":
		return o.parseWeights(rest)
	case flags[i].value == "":
		return rest, flags[i].set(o, "")
	}
	return rest[1:], flags[i].set(o, rest[0])
}

func (o *options) parseWeights(rest []string) ([]string, error) {
	if o.cluster.Weights != nil {
		return nil, complain("WARNING: you cannot use --cluster-weight more than once.\n" +
			"You can set more weights by adding them as a space-separated list, ie:\n--cluster-weight n1=w n2=w")
	}
	for len(rest) > 0 && strings.Contains(rest[0], "=") && !strings.HasPrefix(rest[0], "--") {
		o.cluster.Weights, rest = append(o.cluster.Weights, rest[0]), rest[1:]
	}
	return rest, nil
}

func (o *options) setPort(text string) error {
	if o.server.Port = leadingInt(text); o.server.Port < 0 || o.server.Port > 65535 {
		return complain("Invalid server port.")
	}
	return nil
}

func (o *options) setTimeout(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err != nil || isOption(text) {
		return complain("Invalid connection timeout for -t.")
	}
	o.timeout = seconds(text)
	return nil
}

func (o *options) setProtocol(version int) error {
	if o.protocol != 0 && o.protocol != version {
		return complain("Options -2 and -3 are mutually exclusive.")
	}
	o.protocol = version
	return nil
}

// setURI reads redis://user:password@host:port/database, of which every part is optional.
func (o *options) setURI(text string) error {
	uri, err := url.Parse(text)
	switch {
	case err != nil:
		return complain("Invalid URI: %v", errors.Unwrap(err))
	case uri.Scheme == "rediss" || uri.Scheme == "valkeys":
		return complain("slotlab's redis-cli does not have TLS, which %s:// asks for.", uri.Scheme)
	case uri.Scheme != "redis" && uri.Scheme != "valkey":
		return complain("Invalid URI scheme")
	}
	if password, ok := uri.User.Password(); ok {
		o.login = client.Login{User: uri.User.Username(), Password: password}
	} else if uri.User != nil {
		o.login.Password = uri.User.Username()
	}
	if len(uri.Path) > 1 {
		o.database = leadingInt(uri.Path[1:])
	}
	o.server.Host = cmp.Or(uri.Hostname(), o.server.Host)
	return o.setPort(cmp.Or(uri.Port(), strconv.Itoa(o.server.Port)))
}

// leadingInt is C's atoi, which redis-cli reads its numbers with: what is no number counts as 0.
func leadingInt(text string) int {
	digits := strings.TrimLeft(text, "+-")
	n, _ := strconv.ParseInt(text[:len(text)-len(strings.TrimLeft(digits, "0123456789"))], 10, 32)
	return int(n)
}

// seconds reads a time such as 0.1. What is no sensible number counts as 0.
func seconds(text string) time.Duration {
	if s, _ := strconv.ParseFloat(text, 64); s > 0 && s < 1e9 {
		return time.Duration(s*1e6) * time.Microsecond
	}
	return 0
}
