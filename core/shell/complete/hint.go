package complete

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/shell/lang"
)

// Hint returns the arguments that the line still lacks or may take, to be shown in grey after it. It
// starts with a space if the line does not end with one.
func Hint(line string, c Context) string {
	if len(line) > MaxLine {
		return ""
	}
	t := c.read(line)
	words, gap := t.words, ""
	if t.partial != "" {
		words, gap = append(words, t.partial), " "
	}
	if len(words) == 0 || t.redirected {
		return ""
	}
	if hint := c.hintFor(words, t.shell || lang.WorksInRedisCLI(words[0])); hint != "" {
		return gap + hint
	}
	return ""
}

func (c Context) hintFor(words []string, shell bool) string {
	program, args := lang.Canonical(words[0]), words[1:]
	switch {
	case !shell:
		if row, args := c.resolve(words); row != nil {
			return parseSyntax(row.Syntax, isRedisKeyword).after(args).rest
		}
	case program == lang.Lab && len(args) > 0:
		return usageSyntax(c.Lab, args).after(args).rest
	case program != lang.RedisCLI:
	case slices.Contains(args[:max(len(args)-1, 0)], "--cluster"):
		args = args[slices.Index(args, "--cluster")+1:]
		return usageSyntax(managerUsages, args).after(args).rest
	default:
		if rest, _ := redisArguments(args); len(rest) > 0 {
			return c.hintFor(rest, false)
		}
	}
	return ""
}

func isRedisKeyword(word string) bool {
	return word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// isLiteral tells the verbs and options in usages from the names of arguments.
func isLiteral(word string, usages []string) bool {
	return strings.HasPrefix(word, "--") || slices.ContainsFunc(usages, func(usage string) bool {
		verb, rest, _ := strings.Cut(usage, " ")
		return verb == word || verb == "wait" && strings.HasPrefix(rest+" ", word+" ") && !isRedisKeyword(word)
	})
}

// usageSyntax returns the syntax of the verb that args start with, or of all verbs if there is none yet.
func usageSyntax(usages, args []string) grammar {
	var all grammar
	for _, usage := range usages {
		if verb, _, _ := strings.Cut(usage, " "); len(args) == 0 || verb == args[0] {
			all = append(all, parseSyntax(usage, func(word string) bool { return isLiteral(word, usages) })...)
		}
	}
	return all
}
