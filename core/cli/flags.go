package cli

import (
	"strconv"
	"strings"
	"time"
)

// flag is one option. It takes a value if it names one, and is listed by --help if it has a summary.
type flag struct {
	name, value, summary string
	set                  setter
}

type setter func(o *options, value string) error

// lacking are the options of the real redis-cli that this one refuses by name.
const lacking = `-s -4 -6 --askpass --tls --sni --cacert --cacertdir --insecure --cert --key --tls-ciphers
	--tls-ciphersuites --stat --latency --latency-history --latency-dist --intrinsic-latency --lru-test --replica
	--slave --rdb --functions-rdb --keystats --keystats-samples --memkeys-samples --cursor --top --quoted-pattern
	--ldb --ldb-sync-mode --vset-recall --vset-recall-count --vset-recall-ef --vset-recall-ele
	--cluster-from-user --cluster-from-pass --cluster-from-askpass --cluster-copy`

var flags []flag

// The table is filled late because --help, which is in it, reads it.
func init() {
	flags = []flag{
		{"-h", "host", "Connect to this host (default 127.0.0.1).", text(func(o *options) *string { return &o.server.Host })},
		{"-p", "port", "Connect to this port (default 6379).", (*options).setPort},
		{"-u", "uri", "Connect to redis://user:password@host:port/db.", (*options).setURI},
		{"-t", "seconds", "Give up connecting after this long.", (*options).setTimeout},
		{"-c", "", "Follow MOVED and ASK to the node they name.", on(func(o *options) *bool { return &o.followRedirects })},
		{"-a", "password", "Send AUTH first. REDISCLI_AUTH does the same.", text(func(o *options) *string { return &o.login.Password })},
		{"--pass", "password", "The same as -a.", text(func(o *options) *string { return &o.login.Password })},
		{"--user", "name", "The user that -a is the password of.", text(func(o *options) *string { return &o.login.User })},
		{"--no-auth-warning", "", "Keep quiet about a password on the command line.", on(func(o *options) *bool { return &o.quietLogin })},
		{"-n", "db", "Select this database. A cluster has only 0.", number(func(o *options) *int { return &o.database })},
		{"--name", "name", "Name the connection.", text(func(o *options) *string { return &o.name })},
		{"-2", "", "Speak RESP2, even with --json.", func(o *options, _ string) error { return o.setProtocol(2) }},
		{"-3", "", "Speak RESP3.", func(o *options, _ string) error { return o.setProtocol(3) }},
		{"-e", "", "Exit with 1 if the reply is an error.", on(func(o *options) *bool { return &o.failOnError })},
		{"-r", "count", "Repeat the command; -1 is for ever.", number(func(o *options) *int { return &o.times })},
		{"-i", "seconds", "Pause between repeats, or rounds of a scan.", span(func(o *options) *time.Duration { return &o.interval })},
		{"-x", "", "Take the last argument from standard input.", on(func(o *options) *bool { return &o.lastFromStdin })},
		{"-X", "word", "Put standard input in the place of this argument.", text(func(o *options) *string { return &o.stdinTag })},
		{"--quoted-input", "", "Read quotes and escapes in arguments, as the prompt does.", on(func(o *options) *bool { return &o.quotedInput })},
		{"--raw", "", "Print bare bytes (the default in a pipe).", styled(raw)},
		{"--no-raw", "", "Print quotes and numbers (the default on a screen).", styled(readable)},
		{"--csv", "", "Print replies as CSV.", styled(csv)},
		{"--json", "", "Print replies as JSON.", styled(json)},
		{"--quoted-json", "", "Print JSON that holds only ASCII.", styled(quotedJSON)},
		{"-d", "text", "What separates elements under --raw.", text(func(o *options) *string { return &o.format.between })},
		{"-D", "text", "What ends a reply under --raw.", text(func(o *options) *string { return &o.format.after })},
		{"--show-pushes", "yes|no", "Print what a RESP3 server pushes.", setShowPushes},
		{"--scan", "", "List this node's keys.", mode((*session).listKeys)},
		{"--bigkeys", "", "Find this node's longest key of each type.", mode((*session).findBigKeys)},
		{"--memkeys", "", "Find this node's heaviest key of each type.", mode((*session).findHeavyKeys)},
		{"--hotkeys", "", "Find this node's busiest keys. Needs an LFU policy.", mode((*session).findHotKeys)},
		{"--pattern", "glob", "Scan only keys that match.", text(func(o *options) *string { return &o.pattern })},
		{"--count", "n", "Ask for this many keys a round (default 10).", number(func(o *options) *int { return &o.count })},
		{"--pipe", "", "Send standard input as it is, and count the replies.", mode((*session).pipe)},
		{"--pipe-timeout", "seconds", "How long --pipe waits for a reply (default 30).", span(func(o *options) *time.Duration { return &o.pipeTimeout })},
		{"--eval", "file", "Run a Lua script. Then come: keys , arguments", text(func(o *options) *string { return &o.script })},
		{"--cluster", "command", "Manage a cluster. See --cluster help.", text(func(o *options) *string { return &o.cluster.Command })},
		{"--cluster-window", "slots", "Move so many slots at a time. Only slotlab has this.", number(func(o *options) *int { return &o.cluster.Window })},
		{"--verbose", "", "Make --cluster say more.", on(func(o *options) *bool { return &o.cluster.Verbose })},
		{"--version", "", "Print the version.", mode((*session).printVersion)},
		{"-v", "", "", mode((*session).printVersion)},
		{"--help", "", "Print this.", mode((*session).printUsage)},

		{"--cluster-replicas", "n", "", number(func(o *options) *int { return &o.cluster.Replicas })},
		{"--cluster-slots", "n", "", number(func(o *options) *int { return &o.cluster.Slots })},
		{"--cluster-pipeline", "keys", "", number(func(o *options) *int { return &o.cluster.Pipeline })},
		{"--cluster-timeout", "ms", "", number(func(o *options) *int { return &o.cluster.Timeout })},
		{"--cluster-from", "ids", "", text(func(o *options) *string { return &o.cluster.From })},
		{"--cluster-to", "id", "", text(func(o *options) *string { return &o.cluster.To })},
		{"--cluster-master-id", "id", "", text(func(o *options) *string { return &o.cluster.MasterID })},
		{"--cluster-weight", "id=weight...", "", nil}, // see parseWeights
		{"--cluster-threshold", "percent", "", setThreshold},
		{"--cluster-yes", "", "", on(func(o *options) *bool { return &o.cluster.Yes })},
		{"--cluster-slave", "", "", on(func(o *options) *bool { return &o.cluster.Slave })},
		{"--cluster-replica", "", "", on(func(o *options) *bool { return &o.cluster.Slave })}, // valkey-cli's name
		{"--cluster-simulate", "", "", on(func(o *options) *bool { return &o.cluster.Simulate })},
		{"--cluster-replace", "", "", on(func(o *options) *bool { return &o.cluster.Replace })},
		{"--cluster-use-empty-masters", "", "", on(func(o *options) *bool { return &o.cluster.UseEmptyMasters })},
		{"--cluster-only-masters", "", "", on(func(o *options) *bool { return &o.cluster.OnlyMasters })},
		{"--cluster-only-replicas", "", "", on(func(o *options) *bool { return &o.cluster.OnlyReplicas })},
		{"--cluster-search-multiple-owners", "", "", on(func(o *options) *bool { return &o.cluster.SearchMultipleOwners })},
		{"--cluster-fix-with-unreachable-masters", "", "", on(func(o *options) *bool { return &o.cluster.FixWithUnreachableMasters })},
	}
}

// Option is a command-line option, for completion. Value names what follows it, if anything does.
type Option struct{ Name, Value string }

// Options lists what redis-cli accepts.
func Options() []Option {
	list := make([]Option, len(flags))
	for i, f := range flags {
		list[i] = Option{f.name, f.value}
	}
	return list
}

func into[T any](field func(*options) *T, parse func(string) T) setter {
	return func(o *options, value string) error {
		*field(o) = parse(value)
		return nil
	}
}

func text(field func(*options) *string) setter        { return into(field, strings.Clone) }
func number(field func(*options) *int) setter         { return into(field, leadingInt) }
func span(field func(*options) *time.Duration) setter { return into(field, seconds) }
func on(field func(*options) *bool) setter            { return into(field, func(string) bool { return true }) }

func styled(s style) setter {
	return func(o *options, _ string) error {
		o.format.style = s
		return nil
	}
}

func mode(run func(*session) error) setter {
	return func(o *options, _ string) error {
		o.mode = run
		return nil
	}
}

func setShowPushes(o *options, value string) error {
	o.showPushes = strings.HasPrefix(strings.ToLower(value), "y")
	return nil
}

func setThreshold(o *options, value string) error {
	o.cluster.Threshold, _ = strconv.ParseFloat(value, 64) // like C's atof, 0 for what is no number
	return nil
}
