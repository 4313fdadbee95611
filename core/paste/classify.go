package paste

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

// destination is where a line of the paste goes.
type destination int

const (
	nowhere destination = iota
	toShell
	toRedis
)

var (
	shellSyntax = lazy.Regexp(`^(?:[A-Za-z_]\w*\+?=|for\s+(?:\(\(|\w+\s+in\s)|for\(\(|case\s+["$]|function\s|[\w-]+\s*\(\)\s*(?:\{|$)|` +
		`(?:if|while|until)\s+(?:[\[(!:]|(?:true|test|read|sleep|grep|redis-cli)\b)|\(\s*(?:cd|redis-\w+|echo|sleep|for)\s|\{\s|\[\[?\s+[-!"$]|` +
		`(?:declare|let|readonly)\s|\.{1,2}/[\w.]|\$\{?\w+\}?(?:/\S+)?\s+\S)`)
	shellOperator = lazy.Regexp("[|<>$;`&]")
	quotedText    = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'[^']*'`)
	smallWords    = strings.Fields("the a an to of is are was be will can for in into on at and or with from that this it its you your we our each all as by")
	sentenceEnd   = lazy.Regexp(`[\pL)](?:[.:?!]|\.\.\.)$|[。：，]`)
	// cliWords are for redis-cli itself.
	cliWords = strings.Fields("exit quit help clear connect")
	// rootPrograms are unlikely to open a comment.
	rootPrograms = strings.Fields(`redis-cli redis-server redis-trib.rb redis-benchmark lab cd ls cat cp mv rm mkdir ps kill pkill grep tail sed echo
		chmod vi vim nano docker kubectl tar wget curl yum dnf apt apt-get gem ruby systemctl netstat ss`)
)

// destinationOf decides what a line is. command has been tidied.
func (r *reader) destinationOf(s style, command string) destination {
	words := strings.Fields(withoutSudo(command))
	if len(words) == 0 || command == "yes" {
		return nowhere
	}
	program := programName(words[0])
	_, lacking := lang.Substitute(program)
	isRedis := r.at.IsRedisCommand(words[0]) || slices.Contains(cliWords, strings.ToLower(words[0]))
	isShell := lacking || r.defined[program] && !isRedis || lang.IsProgram(program) || program == "time" || shellSyntax().MatchString(command)
	switch {
	case s == hashPrompt:
		return r.afterHash(program, words)
	case !r.mayBeCommand(s, program, words):
		return nowhere
	case isShell && isRedis:
		return r.either(s, words, command)
	case isShell:
		return toShell
	case isRedis || s == redisPrompt:
		return toRedis
	case s == shellPrompt || r.script:
		return toShell
	}
	return nowhere
}

func (r *reader) afterHash(program string, words []string) destination {
	known := slices.Contains(rootPrograms, program) || strings.HasPrefix(words[0], "./")
	if !known || r.script || countSmallWords(words) > 0 && !hasOptions(words) || readsAsProse(words) {
		return nowhere
	}
	return toShell
}

var versionOrAddress = lazy.Regexp(`^(?:v?\d+\.\d|\*:|\d+$)`)

// mayBeCommand rules out output, prose and configuration.
func (r *reader) mayBeCommand(s style, program string, words []string) bool {
	if s >= shellPrompt || r.script {
		return true
	}
	if slices.Contains([]string{lang.RedisCLI, lang.RedisServer, lang.Lab}, program) {
		return !readsAsProse(words) && (len(words) == 1 || !versionOrAddress().MatchString(words[1]))
	}
	if s == noPrompt && r.showsOutput || r.inConfig && r.at.IsRedisCommand(words[0]) && words[0] == strings.ToLower(words[0]) {
		return false
	}
	return program == "echo" || words[0] == strings.ToUpper(words[0]) || !readsAsProse(words)
}

// either settles a word that both know, such as echo, set, sort or exit.
func (r *reader) either(s style, words []string, command string) destination {
	switch name := words[0]; {
	case s == redisPrompt || name != strings.ToLower(name):
		return toRedis
	case name == "set" && len(words) > 1:
		if strings.IndexByte("-+", words[1][0]) >= 0 {
			return toShell
		}
		return toRedis
	case name == "watch" && !hasOptions(words) && s != shellPrompt:
		return toRedis
	case s == shellPrompt || !r.session.open || shellOperator().MatchString(unquoted(command)):
		return toShell
	}
	return toRedis
}

func unquoted(command string) string { return quotedText().ReplaceAllString(command, "''") }

func hasOptions(words []string) bool {
	return slices.ContainsFunc(words[1:], func(w string) bool { return len(w) > 1 && w[0] == '-' })
}

func countSmallWords(words []string) (n int) {
	for word := range strings.FieldsSeq(unquoted(strings.Join(words[1:], " "))) {
		if len(word) > 1 && slices.Contains(smallWords, word) {
			n++
		}
	}
	return n
}

// readsAsProse tells "Set the key:" and "cd into the folder" from commands.
func readsAsProse(words []string) bool {
	const enough = 30
	text := unquoted(strings.Join(words, " "))
	if hasOptions(words) || shellOperator().MatchString(text) || shellSyntax().MatchString(text) {
		return false
	}
	small, capitalised := countSmallWords(words[:min(len(words), enough)]), words[0] != strings.ToLower(words[0])
	return small >= 2 || small == 1 && capitalised && len(words) > 3 || (small == 1 || capitalised) && sentenceEnd().MatchString(text)
}

func withoutSudo(command string) string {
	if rest, ok := strings.CutPrefix(command, "sudo "); ok {
		return strings.TrimLeft(rest, " ")
	}
	return command
}

// programName is lang.Canonical, and also forgives Windows folders and capitals in Redis's own programs.
func programName(word string) string {
	name := lang.Canonical(strings.ToLower(strings.ReplaceAll(word, `\`, "/")))
	if strings.HasPrefix(name, "redis-") || name == lang.Lab {
		return name
	}
	return lang.Canonical(word)
}
