package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

// rewrite returns the lines that do here what a shell command does in the tutorial's world.
func (r *reader) rewrite(command string) []string {
	command = plainProgram(command)
	program, args, _ := strings.Cut(command, " ")
	var lines []string
	switch lang.Canonical(program) {
	case "redis-trib.rb", "redis-trib":
		lines = fromTrib(args)
	case "docker", "podman", "kubectl", "docker-compose":
		lines = r.fromContainer(args)
	}
	if lines == nil {
		return []string{command}
	}
	r.note(Rewritten, program, strings.Join(lines, "; "))
	return lines
}

// plainProgram removes sudo, and the folder and other spellings of Redis's own programs.
func plainProgram(command string) string {
	command = withoutSudo(command)
	if rest, ok := strings.CutPrefix(command, "ruby "); ok && strings.Contains(firstWord(rest), "redis-trib") {
		command = rest
	}
	word := firstWord(command)
	if name := programName(word); (strings.HasPrefix(name, "redis-") || name == lang.Lab) && !strings.ContainsAny(word, "=(") {
		return name + command[len(word):]
	}
	return command
}

var (
	shellWord   = lazy.Regexp(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\S)+`)
	tribOptions = strings.Fields("--replicas --from --to --slots --timeout --pipeline --weight --threshold --master-id")
)

// fromTrib gives the modern form of a redis-trib.rb command, whose options come first and lack "cluster-".
func fromTrib(args string) []string {
	var operands, options []string
	words := shellWord().FindAllString(args, -1)
	for len(words) > 0 && !strings.ContainsAny(words[0][:1], "|<>;&") {
		word := words[0]
		words = words[1:]
		if !strings.HasPrefix(word, "--") {
			operands = append(operands, word)
		} else if options = append(options, "--cluster-"+word[2:]); slices.Contains(tribOptions, word) && len(words) > 0 {
			options, words = append(options, words[0]), words[1:]
		}
	}
	if len(operands) == 0 {
		operands = []string{"help"}
	}
	return []string{strings.Join(slices.Concat([]string{lang.RedisCLI, "--cluster"}, operands, options, words), " ")}
}

var (
	redisImage     = lazy.Regexp(`^(?:[\w.-]+/)*(?:redis|valkey)(?::[\w.-]+)?$`)
	containerName  = lazy.Regexp(`^\w[\w.-]*$`)
	containerVerbs = map[string]string{"stop": "crash", "kill": "crash", "start": "start", "restart": "restart", "pause": "pause", "unpause": "resume"}
)

// fromContainer takes a Redis program out of its container, which becomes a folder. It returns nil
// for what has no counterpart here.
func (r *reader) fromContainer(args string) []string {
	words := shellWord().FindAllString(args, -1)
	switch {
	case len(words) < 2:
		return nil
	case slices.Contains(words, "exec"):
		return r.fromExec(words)
	case words[0] == "run":
		return r.fromRun(words)
	case len(words) == 2 && containerVerbs[words[0]] != "" && r.containers[words[1]] != "":
		return []string{"lab " + containerVerbs[words[0]] + " " + r.containers[words[1]]}
	}
	return nil
}

func indexProgram(words []string, name string) int {
	return slices.IndexFunc(words, func(w string) bool { return programName(w) == name })
}

func (r *reader) fromExec(words []string) []string {
	i := indexProgram(words, lang.RedisCLI)
	if i < 0 {
		return nil
	}
	command := []string{lang.RedisCLI}
	if port := r.containers[words[max(i-1, 0)]]; port != "" && !slices.Contains(words[i:], "-p") && !slices.Contains(words[i:], "--cluster") {
		command = append(command, "-p", port)
	}
	return []string{strings.Join(append(command, words[i+1:]...), " ")}
}

func (r *reader) fromRun(words []string) []string {
	if indexProgram(words, lang.RedisCLI) >= 0 {
		return r.fromExec(words)
	}
	image := -1
	for i := 1; i < len(words) && image < 0; i++ {
		if redisImage().MatchString(words[i]) && !slices.Contains([]string{"--name", "--net", "--network"}, words[i-1]) {
			image = i
		}
	}
	if _, simple := simpleCommand(strings.Join(words, " ")); image < 0 || !simple {
		return nil
	}
	args := slices.DeleteFunc(slices.Clone(words[image+1:]), func(w string) bool { return programName(w) == lang.RedisServer })
	published, _, _ := strings.Cut(valueOf(words[:image], "-p"), ":")
	port := cmp.Or(valueOf(args, "--port"), published, "6379")
	if !slices.Contains(args, "--port") {
		args = append(args, "--port", port)
	}
	name := cmp.Or(valueOf(words[:image], "--name"), port)
	if !containerName().MatchString(name) {
		return nil
	}
	r.containers[name] = port
	return []string{"mkdir -p " + name, strings.Join(slices.Concat([]string{lang.RedisServer}, args, []string{"--dir", name, "--daemonize", "yes"}), " ")}
}

// valueOf returns the word after an option, or "".
func valueOf(words []string, option string) string {
	if i := slices.Index(words, option); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return ""
}
