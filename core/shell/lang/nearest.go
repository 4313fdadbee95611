package lang

import (
	"slices"
	"strings"
)

// substitutes lists the programs that tutorials use and the shell lacks, with what works instead.
var substitutes = []struct{ programs, instead string }{
	{"docker docker-compose podman kubectl helm", "Run redis-server and redis-cli directly, or start a whole cluster with: lab up"},
	{"redis-trib.rb redis-trib ruby gem", "redis-trib.rb has been replaced by: redis-cli --cluster help"},
	{"create-cluster", "Start a whole cluster with: lab up"},
	{"vi vim nano emacs gedit notepad", "Write a file with: cat > FILE <<EOF"},
	{"less more", "Show a file with: cat FILE"},
	{"apt apt-get yum dnf apk brew snap wget curl git tar make gcc", "Redis is already installed; try: redis-server --port 7000 --daemonize yes"},
	{"systemctl service", "Start and stop nodes with: lab start PORT, lab crash PORT"},
	{"iptables firewall-cmd ufw tc", "Cut the network with: lab partition PORT"},
	{"netstat ss lsof top htop", "List the servers with: ps -ef"},
	{"telnet nc ssh", "Talk to a node with: redis-cli -h HOST -p PORT"},
	{"redis-benchmark valkey-benchmark memtier_benchmark", "Repeat a command with: redis-cli -c -p 7000 -r 1000 INCR hits"},
	{"redis-sentinel valkey-sentinel", "A cluster fails over by itself; try: lab up"},
	{"redis-check-rdb redis-check-aof", "redis-server checks its files when it starts"},
	{"python python3 node npm pip java go php perl", "Send commands with redis-cli, in a for loop if need be"},
	{"watch", "Repeat a command with: while sleep 1; do COMMAND; done"},
	{"find tree ll", "List files with: ls -l or ls -R"},
	{"rmdir", "Remove a folder with: rm -r FOLDER"},
	{"egrep", "Use: grep -E"},
	{"expr bc", "Calculate with: echo $((1 + 2))"},
	{"man which", "List the programs with: help"},
}

// Substitute says what works in place of a well-known program that the shell lacks.
func Substitute(name string) (instead string, ok bool) {
	name = Canonical(name)
	for _, s := range substitutes {
		if slices.Contains(strings.Fields(s.programs), name) {
			return s.instead, true
		}
	}
	return "", false
}

// Nearest returns the program that name is a likely misspelling of.
func Nearest(name string) (program string, ok bool) {
	name = strings.ToLower(Canonical(name))
	if name == "redis" || name == "valkey" {
		return RedisCLI, true
	}
	return NearestOf(name, Programs)
}

// NearestOf returns the name that word is a likely misspelling of.
func NearestOf(word string, names []string) (name string, ok bool) {
	allowed := min(len(word)/3, 2)
	for distance := range allowed + 1 {
		for _, name := range names {
			if within(distance, word, name) {
				return name, true
			}
		}
	}
	return "", false
}

// within reports whether n insertions, deletions, replacements or swaps can turn a into b.
func within(n int, a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || n == 0 {
		return len(a)+len(b) <= n
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(n-1, a[2:], b[2:])
	return swapped || within(n-1, a[1:], b) || within(n-1, a, b[1:]) || within(n-1, a[1:], b[1:])
}
