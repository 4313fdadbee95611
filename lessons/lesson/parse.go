package lesson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/goal"
)

// Parse reads a lesson. Its error is Mistakes.
func Parse(text string) (*Lesson, error) { return parse(text, false) }

type parser struct {
	Lesson
	// translating says that the file holds prose only.
	translating bool
	// step is the step or cause being read. Before the first, it gathers the setup.
	step     *Step
	inCause  bool
	mistakes Mistakes
}

func parse(text string, translating bool) (*Lesson, error) {
	pieces, mistakes := scan(text)
	if len(pieces) == 0 && len(mistakes) > 0 {
		return nil, mistakes
	}
	p := parser{translating: translating, step: new(Step), mistakes: mistakes}
	if len(pieces) == 0 || pieces[0].kind != "#" {
		p.mistakes.add(1, "a lesson starts with its title, as in `# My lesson`")
	}
	for _, piece := range pieces {
		if len(p.Steps) > MaxSteps {
			p.mistakes.add(p.step.Line, "a lesson may have %d steps at most", MaxSteps)
			break
		}
		p.read(piece)
	}
	if p.review(); len(p.mistakes) > 0 {
		return nil, p.mistakes.orNil()
	}
	return &p.Lesson, nil
}

func (p *parser) read(at piece) {
	switch {
	case at.kind == "#" && p.Title == "":
		p.Title = at.text
	case at.kind == "#":
		p.mistakes.add(at.line, "a lesson has one title: start a step with `## `")
	case at.kind == "##":
		p.beginStep(at)
	case at.kind == "":
		p.readProse(at)
	case len(p.Steps) == 0 && at.kind != "setup":
		p.mistakes.add(at.line, "this belongs in a step: put a heading such as `## First try {#first}` above it")
	case at.kind == "###":
		p.beginCause(at)
	default:
		p.readBlock(at)
	}
}

var headingID = lazy.Regexp(`^(.+?)\s*\{#([a-z0-9][a-z0-9-]{0,39})\}$`)

func (p *parser) heading(at piece, siblings []Step) Step {
	parts := headingID().FindStringSubmatch(at.text)
	if parts == nil {
		p.mistakes.add(at.line, "end the heading with an ID of small letters, digits and hyphens, as in `%s First try {#first}`", at.kind)
		return Step{Line: at.line}
	}
	if slices.ContainsFunc(siblings, func(s Step) bool { return s.ID == parts[2] }) {
		p.mistakes.add(at.line, "the ID %s is used twice", parts[2])
	}
	return Step{Title: parts[1], ID: parts[2], Line: at.line}
}

func (p *parser) beginStep(at piece) {
	step := p.heading(at, p.Steps)
	if len(p.Steps) == 0 {
		step.Setup = p.step.Setup
	}
	p.Steps = append(p.Steps, step)
	p.step, p.inCause = &p.Steps[len(p.Steps)-1], false
}

func (p *parser) beginCause(at piece) {
	causes := &p.Steps[len(p.Steps)-1].causes
	*causes = append(*causes, p.heading(at, *causes))
	p.step, p.inCause = &(*causes)[len(*causes)-1], true
}

func (p *parser) prose(line int, text string) Prose {
	if len(text) > MaxProse {
		p.mistakes.add(line, "prose may run for %d kB at most: start a new step", MaxProse>>10)
	}
	return Prose(strings.Trim(text, "\n"))
}

func (p *parser) readProse(at piece) {
	switch {
	case len(p.Steps) == 0:
		p.Summary = p.prose(at.line, string(p.Summary)+"\n\n"+at.text)
	case p.inCause || len(p.step.Goals) > 0:
		p.step.Debrief = p.prose(at.line, string(p.step.Debrief)+"\n\n"+at.text)
	default:
		p.show(Block{Line: at.line, Prose: p.prose(at.line, at.text)})
	}
}

func (p *parser) show(b Block) {
	if p.inCause || len(p.step.Goals) > 0 {
		p.mistakes.add(b.Line, "this block belongs above the step's goals and causes")
	}
	p.step.Body = append(p.step.Body, b)
}

func (p *parser) readBlock(at piece) {
	switch step := p.step; at.kind {
	case "setup":
		step.Setup = append(step.Setup, p.setup(at))
	case "run":
		p.show(Block{Line: at.line, Run: p.script(at)})
	case "predict":
		p.show(Block{Line: at.line, Prediction: p.prediction(at)})
	case "placement":
		p.show(Block{Line: at.line, Placement: true})
	case "goal":
		p.goals(at)
	case "hint":
		step.Hints = append(step.Hints, p.prose(at.line, at.text))
	case "wrong":
		step.Wrong = append(step.Wrong, p.script(at))
	case "solution":
		if step.Solution != nil {
			p.mistakes.add(at.line, "a step has one solution")
		}
		step.Solution = p.script(at)
	}
}

var lineOfError = lazy.Regexp(`(?s)^line (\d+): (.*)`)

// script reads a block of commands, and numbers its lines as in the file.
func (p *parser) script(at piece) *scenario.Script {
	script, err := scenario.Parse(at.text)
	switch {
	case err != nil:
		parts := lineOfError().FindStringSubmatch(err.Error()) // only a text over scenario.MaxSize has no line
		line, _ := strconv.Atoi(parts[1])
		p.mistakes.add(at.line+line, "%s", parts[2])
		return new(scenario.Script)
	case p.translating && len(script.Inputs) > 0:
		p.mistakes.add(at.line, "a translation holds no commands: leave this block empty")
	case !p.translating && (script.Plain || len(script.Inputs) == 0):
		p.mistakes.add(at.line, "start each command with its prompt, as in `$ lab up`")
	}
	for i, in := range script.Inputs {
		if script.Steps[i].Line += at.line; in.At != 0 {
			p.mistakes.add(script.Steps[i].Line, "a lesson has no exact times: use `sleep` or `lab wait`")
		}
	}
	return script
}

func (p *parser) setup(at piece) *scenario.Script {
	script := p.script(at)
	for i := range script.Inputs {
		script.Inputs[i].Terminal = SetupTerminal
		for j := range script.Steps[i].Output {
			script.Steps[i].Output[j].Terminal = SetupTerminal
		}
	}
	return script
}

var option = lazy.Regexp(`^\s*[-*] \[([ xX])\] +(.+)$`)

func (p *parser) prediction(at piece) *Prediction {
	var question []string
	made, right := new(Prediction), 0
	for i, line := range strings.Split(at.text, "\n") {
		if parts := option().FindStringSubmatch(line); parts != nil {
			if parts[1] != " " {
				made.Right, right = len(made.Options), right+1
			}
			made.Options = append(made.Options, p.prose(at.line, parts[2]))
		} else if question = append(question, line); line != "" && len(made.Options) > 0 {
			p.mistakes.add(at.line+1+i, "an option is one line that starts with `- [ ] ` or `- [x] `")
		}
	}
	if made.Question = p.prose(at.line, strings.Join(question, "\n")); made.Question == "" || len(made.Options) < 2 || right != 1 {
		p.mistakes.add(at.line, "a prediction is a question and two or more options `- [ ] ...`, with one of them marked `- [x]`")
	}
	return made
}

func (p *parser) goals(at piece) {
	for i, line := range strings.Split(at.text, "\n") {
		line, number := strings.TrimSpace(line), at.line+1+i
		if label, ok := strings.CutPrefix(line, "- "); ok {
			p.step.Goals = append(p.step.Goals, Goal{Label: p.prose(number, label), Line: number})
		} else if line != "" {
			p.condition(number, line)
		}
	}
}

func (p *parser) condition(number int, line string) {
	switch condition, err := goal.Parse(line); {
	case p.translating:
		p.mistakes.add(number, "a translation holds no conditions: keep only the lines that start with `- `")
	case len(p.step.Goals) == 0:
		p.mistakes.add(number, "a goal starts with its label, as in `- Store the key`")
	default:
		if err != nil {
			p.mistakes.add(number, "%v", err)
		}
		last := &p.step.Goals[len(p.step.Goals)-1]
		last.conditions = append(last.conditions, condition)
	}
}

// review finds what only shows once a whole step has been read.
func (p *parser) review() {
	if len(p.Steps) == 0 {
		p.mistakes.add(1, "a lesson needs a step, such as `## First try {#first}`")
	}
	for _, step := range p.Steps {
		for i := range max(1, len(step.causes)) {
			if !p.translating {
				p.reviewStep(step.with(i))
			}
		}
	}
	p.mistakes = slices.Compact(p.mistakes)
}

func (p *parser) reviewStep(step Step) {
	conditions := 0
	for _, g := range step.Goals {
		if conditions += len(g.conditions); len(g.conditions) == 0 {
			p.mistakes.add(g.Line, "put a condition on the line below this label")
		}
	}
	switch {
	case conditions > MaxConditions:
		p.mistakes.add(step.Line, "a step may have %d conditions at most", MaxConditions)
	case len(step.Goals) > 0 && len(step.Answer()) == 0:
		p.mistakes.add(step.Line, "a step with goals needs a solution")
	case len(step.Goals) == 0 && (step.Solution != nil || len(step.Wrong) > 0):
		p.mistakes.add(step.Line, "a step with a solution or a wrong answer needs a goal")
	}
}
