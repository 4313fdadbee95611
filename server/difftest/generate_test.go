package difftest

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/resp"
)

// step is a few commands that leave the connection as they found it. It is about one row.
type step struct {
	name     string
	commands [][]string
}

// generator makes commands from the syntax that the command table gives, and then damages some.
type generator struct {
	rand     *rand.Rand
	rows     []*command.Command
	moments  int
	protocol string
	// What holds for the current command:
	name, tag string
	group     command.Group
	boundKind int
	counted   int
}

func newGenerator(seed uint64) *generator {
	g := &generator{rand: rand.New(rand.NewPCG(seed, 0))}
	for _, row := range allRows() {
		weight := 1
		if slices.Contains(unsent, row.Name) {
			continue
		} else if !scripted(row) {
			weight = 4 + min(12, 2*strings.Count(row.Syntax, "["))
		}
		g.rows = append(g.rows, slices.Repeat([]*command.Command{row}, weight)...)
	}
	return g
}

// allRows returns every command and subcommand that slotlab has.
func allRows() (rows []*command.Command) {
	for _, row := range node.Commands().All() {
		rows = append(append(rows, row), row.Subcommands...)
	}
	return slices.DeleteFunc(rows, func(row *command.Command) bool { return row.Is(command.Missing) })
}

func (g *generator) chance(percent int) bool { return g.rand.IntN(100) < percent }

func (g *generator) pick(words ...string) string { return words[g.rand.IntN(len(words))] }

func (g *generator) row() *command.Command { return g.rows[g.rand.IntN(len(g.rows))] }

func (g *generator) step() step {
	row := g.row()
	g.tag = ownTag
	if g.chance(25) {
		g.tag = g.pick(otherOwnTag, migratingTag, migratingTag, foreignTag, importingTag, importingTag)
	}
	s := step{name: row.Name}
	if scripted(row) {
		s.commands = g.fromScript(row)
		if row.Name == "reset" { // which also goes back to RESP2
			s.commands = append(s.commands, []string{"HELLO", g.protocol})
		}
		return s
	}
	words := g.command(row)
	switch _, tolerant := toleranceOf[row.Name]; {
	case row.Is(command.Blocking) && (g.chance(98) || !g.waitsBriefly(row, words)), !tolerant && g.chance(4):
		s.commands = g.transaction(words)
	case !tolerant && row.Group != command.Scripting && row.Name != "lcs" && g.chance(4): // Lua would reorder the map of LCS
		s.commands = [][]string{append([]string{"EVAL", g.pick(relays...), "0"}, words...)}
	default:
		s.commands = [][]string{words}
	}
	if row.Name == "spop" && len(words) > 1 { // each side has lost different members
		s.commands = append(s.commands, []string{"ASKING"}, []string{"DEL", words[1]})
	}
	if g.tag == importingTag && g.chance(80) {
		s.commands = slices.Insert(s.commands, 0, []string{"ASKING"})
	}
	return s
}

func (g *generator) waitsBriefly(row *command.Command, words []string) bool {
	if row.Keys.Count != 0 {
		return slices.Index(words, "0.001") == 1
	}
	return words[len(words)-1] == "0.001"
}

// transaction puts a command into MULTI, perhaps with a second one and a WATCH.
func (g *generator) transaction(words []string) (commands [][]string) {
	if g.chance(20) {
		commands = [][]string{{"WATCH", g.key()}, {"EXPIRE", g.key(), g.lifetime("seconds")}}
	}
	commands = append(commands, []string{"MULTI"}, words)
	if row := g.row(); !scripted(row) && toleranceOf[row.Name] == nil {
		commands = append(commands, g.command(row))
	}
	return append(commands, []string{g.pick("EXEC", "EXEC", "EXEC", "EXEC", "DISCARD")})
}

func (g *generator) command(row *command.Command) []string {
	g.name, g.group, g.boundKind = row.Name, row.Group, g.rand.IntN(3)
	name := strings.Split(g.pick(row.Name, strings.ToUpper(row.Name)), "|")
	args := g.expand(tokenize(row.Syntax))
	for g.chance(20) {
		args = g.damage(args)
	}
	if undefined(row, args) {
		return g.command(row)
	}
	// A range of names is defined only for one score, unless the set is small. The keys x stay that way.
	if source := strings.Count(row.Name, "store"); (strings.Contains(row.Name, "lex") || has(args, "bylex")) && source < len(args) {
		args[source] = strings.Replace(args[source], "}z", "}x", 1)
	}
	if strings.HasPrefix(row.Name, "sort") && keepsOrder(args) { // and they never hold a set
		args[0] = strings.Replace(args[0], "}z", "}x", 1)
	}
	return append(name, args...)
}

func has(words []string, keyword string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return command.Equal(word, keyword) })
}

// keepsOrder reports whether SORT is told not to sort, by a pattern without a star.
func keepsOrder(args []string) bool {
	for i := 1; i+1 < len(args); i++ {
		if command.Equal(args[i], "by") && !strings.Contains(args[i+1], "*") {
			return true
		}
	}
	return false
}

// undefined reports whether Redis's own answer is an accident.
func undefined(row *command.Command, args []string) bool {
	switch row.Name {
	case "sort", "sort_ro": // elements that tie come in the order of a hash table, or of an unstable sort
		return has(args, "by") && (has(args, "alpha") || keepsOrder(args) && !strings.Contains(args[0], "}z"))
	case "scan", "sscan", "hscan", "zscan": // a cursor that no scan has returned
		return slices.ContainsFunc(args, func(word string) bool { return strings.Contains(word, "92233") || strings.Trim(word, "+0 ") == "1" })
	case "zrange", "zrangestore", "zrangebylex", "zrevrangebylex": // an offset among names whose scores differ
		return has(args, "limit") && (has(args, "bylex") || strings.Contains(row.Name, "lex")) && strings.Contains(strings.Join(args, ""), "}z2")
	case "lset": // the index is cut to 32 bits, so that some other element is overwritten
		return len(args) > 1 && len(args[1]) > 10
	}
	return false
}

func (g *generator) damage(args []string) []string {
	if len(args) == 0 {
		return []string{g.pick(junk...)}
	}
	switch i, tail := g.rand.IntN(len(args)), max(0, len(args)-1-g.rand.IntN(2)); g.rand.IntN(5) {
	case 0:
		return args[:tail]
	case 1:
		return append(args, g.pick(junk...))
	case 2:
		return append(args, args[tail:]...)
	default:
		args[i] = g.pick(junk...)
	}
	return args
}

var spacer = strings.NewReplacer("[", " [ ", "]", " ] ", "<", " < ", ">", " > ", "|", " | ")

func tokenize(syntax string) []string { return strings.Fields(spacer.Replace(syntax)) }

// expand makes words from tokens: [optional], <one|other>, and [repeated ...].
func (g *generator) expand(tokens []string) (words []string) {
	for len(tokens) > 0 {
		switch token := tokens[0]; {
		case token == "[" || token == "<":
			var choices [][]string
			choices, tokens = cutGroup(tokens)
			for range g.repeats(token, choices[0]) {
				words = append(words, g.expand(choices[g.rand.IntN(len(choices))])...)
			}
			continue
		case token == "numkeys" || token == "numfields":
			g.counted = 1 + g.rand.IntN(3)
			words = append(words, strconv.Itoa(g.counted))
		case token == "...":
		case token == strings.ToUpper(token):
			words = append(words, g.pick(token, strings.ToLower(token)))
		default:
			words = append(words, g.word(token))
		}
		tokens = tokens[1:]
	}
	return words
}

func (g *generator) repeats(bracket string, tokens []string) int {
	counted := strings.Contains(node.Commands().Named(g.name).Syntax, "num"+tokens[0]+"s") || tokens[0] == "weight"
	switch {
	case bracket == "<", counted && tokens[len(tokens)-1] != "...":
		return 1
	case counted:
		return g.counted - 1
	case tokens[len(tokens)-1] == "...":
		return g.rand.IntN(4)
	case g.chance(40):
		return 1
	}
	return 0
}

// cutGroup returns the alternatives of the group that tokens start with, and what follows it.
func cutGroup(tokens []string) (choices [][]string, rest []string) {
	depth, start := 0, 1
	for i := 0; ; i++ {
		switch tokens[i] {
		case "[", "<":
			depth++
		case "]", ">":
			if depth--; depth == 0 {
				return append(choices, tokens[start:i]), tokens[i+1:]
			}
		case "|":
			if depth == 1 {
				choices, start = append(choices, tokens[start:i]), i+1
			}
		}
	}
}

// scripted reports whether a row's commands come from the list in admin_test.go, not from its syntax.
func scripted(row *command.Command) bool {
	_, listed := adminSteps[row.Name]
	return listed || keyLetters[row.Group] == "" && row.Group != command.Generic && row.Group != command.Scripting && row.Name != "restore-asking"
}

// fromScript picks one of a row's listed steps, or calls it with too few or too many words.
func (g *generator) fromScript(row *command.Command) (commands [][]string) {
	g.name, g.group = row.Name, row.Group
	choices := adminSteps[row.Name]
	if name := strings.Split(row.Name, "|"); len(choices) == 0 || g.chance(10) {
		if row.Arity > 0 {
			return [][]string{append(name, slices.Repeat([]string{"x"}, row.Arity)...)}
		} else if !row.Accepts(len(name)) {
			return [][]string{name}
		}
	}
	if len(choices) == 0 {
		panic("admin_test.go has no step for " + row.Name)
	}
	for line := range strings.SplitSeq(g.pick(choices...), ";") {
		words, _ := resp.SplitArgs(line)
		for i, word := range words {
			if placeholder, ok := strings.CutPrefix(word, "$"); ok {
				words[i] = g.word(placeholder)
			}
		}
		commands = append(commands, words)
	}
	return commands
}
