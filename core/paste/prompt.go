package paste

import (
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

// style is what a prompt says about the text after it.
type style int

const (
	noPrompt style = iota
	// barePrompt is "> ": a continuation, a quotation or somebody's redis-cli.
	barePrompt
	// hashPrompt is "# ": a comment or root's prompt.
	hashPrompt
	shellPrompt
	redisPrompt
)

// prompted is a line, taken apart.
type prompted struct {
	style style
	// prompt includes the indentation and the space after it.
	prompt, command string
	// address is the node that a redis-cli prompt names.
	address string
}

func (p prompted) definite() bool { return p.style >= shellPrompt }

const (
	blank   = `[\s\p{Zs}\x{200B}\x{FEFF}]`
	greater = `(?:>|&gt;)`
)

var (
	indentation  = lazy.Regexp(`^[\s\p{Zs}]*`)
	redisPrompts = lazy.Regexp(`(?i)^` + blank + `*(?:(?:(?:redis|valkey) )?(\[[\da-f:.]+\]:\d+|[\w.:-]+:\d+)|redis|valkey|redis-cli|not connected)` +
		`(?:\[\d+\]|\(TX\)|\(subscribed mode\))*` + greater + blank + `*`)
	shellPrompts = lazy.Regexp(`^` + blank + `*(?:\([\w.-]+\) )?(?:` + strings.Join([]string{
		`\[[^\]@]+@[^\]]+\] ?[#$%]`,                            // [root@host dir]#
		`(?:[\w.-]+|I have no name!)@[\w.-]+[: ][^#$%]*[#$%]`,  // user@host:~/dir$
		`[\w.-]+:[^\s:]* [\w.-]+\$`,                            // Mac:dir user$
		`(?:ba|z)?sh-[\d.]+[#$]`,                               // bash-5.2#
		`[~/][\w./-]* ?[#$%]` + blank,                          // /data #
		`(?:PS )?[A-Za-z]:\\[^>]*` + greater + `|PS` + greater, // C:\Redis>
		`➜ +\S+ +(?:git:\(\S+\) (?:✗ )?)?`,                     // oh-my-zsh
		`[$%❯λ](?:` + blank + `|$)`,
	}, "|") + `)` + blank + `*`)
	gluedDollar = lazy.Regexp(`^(\s*\$)(?:\./|(?:redis|valkey)-)`)
	barePrompts = lazy.Regexp(`^` + blank + `*` + greater + `(?:` + blank + `|$)`)
	hashPrompts = lazy.Regexp(`^` + blank + `*#` + blank + `*`)
)

// cutPrompt finds the prompt, if there is one, that a line starts with.
func cutPrompt(text string) prompted {
	const longest = 300
	head := text[:min(len(text), longest)]
	cut := func(s style, prompt string) prompted {
		return prompted{style: s, prompt: prompt, command: text[len(prompt):]}
	}
	if m := redisPrompts().FindStringSubmatch(head); m != nil {
		p := cut(redisPrompt, m[0])
		p.address = m[1]
		return p
	}
	if prompt := shellPrompts().FindString(head); prompt != "" {
		return cut(shellPrompt, prompt)
	}
	if m := gluedDollar().FindStringSubmatch(head); m != nil {
		return cut(shellPrompt, m[1])
	}
	if prompt := hashPrompts().FindString(head); prompt != "" {
		return cut(hashPrompt, prompt)
	}
	if prompt := barePrompts().FindString(head); prompt != "" {
		return cut(barePrompt, prompt)
	}
	return cut(noPrompt, indentation().FindString(head))
}

// takeApart is cutPrompt for a line that may also be quoted, or set as inline code.
func takeApart(text string) prompted {
	if code, ok := strings.CutPrefix(strings.TrimSpace(text), "`"); ok && strings.Index(code, "`") == len(code)-1 {
		text = strings.TrimSuffix(code, "`")
	}
	p := cutPrompt(text)
	if inner := cutPrompt(p.command); p.style == barePrompt && inner.style > barePrompt {
		return inner
	}
	return p
}
