package lang

import (
	"path"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

// The programs that the lab supplies.
const (
	RedisCLI    = "redis-cli"
	RedisServer = "redis-server"
	Lab         = "lab"
)

// Programs names all that the shell can run, built-in commands included.
var Programs = strings.Fields(`redis-cli redis-server lab
	. : [ awk bash break cat cd chmod clear continue cp cut date echo exit export false grep head help
	jobs kill local ls mkdir mv nohup pgrep pkill printf ps pwd read return rm sed seq set shift sleep
	sort source sudo tail tee test touch tr true uniq unset wait wc xargs yes`)

var aliases = map[string]string{
	"valkey-cli": RedisCLI, "valkey-server": RedisServer, "sh": "bash", "killall": "pkill",
}

// Canonical returns the usual name of a program: without its folder and .exe, and redis for valkey.
func Canonical(name string) string {
	name = strings.TrimSuffix(path.Base(name), ".exe")
	if usual, ok := aliases[name]; ok {
		return usual
	}
	return name
}

// IsProgram reports whether the shell can run name.
func IsProgram(name string) bool { return slices.Contains(Programs, Canonical(name)) }

// WorksInRedisCLI reports whether a line that starts with this word also runs at the redis-cli prompt.
func WorksInRedisCLI(word string) bool { return Canonical(word) == RedisCLI || word == Lab }

var placeholder = lazy.Regexp(`<\pL[\pL\d _:./-]*[\pL\d]>`)

// Placeholder returns the first word such as <node-id> in text, or "".
func Placeholder(text string) string { return placeholder().FindString(text) }
