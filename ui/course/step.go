package course

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/language"
	"github.com/slotlab/slotlab/ui/widget"
)

// pen draws one step. It numbers the glossary words as it meets them.
type pen struct {
	*course
	*reading
	terms int
}

func (c *course) step() g.Node {
	p := &pen{course: c, reading: c.open}
	r := c.open
	position := c.part(r.whole)
	if total := len(r.lesson.Steps); total > 1 {
		position = c.say("position", "part", position, "n", strconv.Itoa(r.index+1), "total", strconv.Itoa(total))
	}
	body := g.Group{p.summary(), p.body(), p.goals(), p.ledger(), h.Div(h.ID("lesson-front")), p.hints(), p.debrief(), g.If(r.source == "", language.Note(c.Words)), p.extras()}
	return g.Group{g.If(len(r.lesson.Steps) > 1, p.dots()), sheet(position, r.step().Title, body, p.state(), p.buttons())}
}

func (p *pen) prose(text lesson.Prose) g.Node { return h.Div(h.Class("prose"), text.HTML(p.word)) }

// word is a glossary word, whose meaning unfolds right after it.
func (p *pen) word(id string, label g.Node) g.Node {
	name, meaning := p.shelf.course.Term(id)
	if name == "" {
		return label
	}
	p.terms++
	open := p.terms == p.term
	return g.Group{
		widget.Button("lesson-term", strconv.Itoa(p.terms), h.Class("term"), widget.Flag("expanded", open), label),
		g.If(open, h.Span(h.Class("meaning"), h.Role("note"), h.Strong(g.Text(name)), g.Text(" "), meaning.Inline(nil))),
	}
}

// summary opens a lesson, unless it would give away the first prediction.
func (p *pen) summary() g.Node {
	spoils := p.source == "" && slices.ContainsFunc(p.lesson.Steps[0].Body, predicts)
	return g.If(p.index == 0 && !spoils, h.Div(h.Class("summary"), p.prose(p.lesson.Summary)))
}

// dots lead to every step, and show which are done.
func (p *pen) dots() g.Node {
	var dots g.Group
	for i, step := range p.lesson.Steps {
		_, done := p.progress.Work(p.lesson, i)
		key := "step"
		if done {
			key = "step-done"
		}
		label := p.say(key, "n", strconv.Itoa(i+1), "title", step.Title)
		dots = append(dots, widget.Button("lesson-step", strconv.Itoa(i), h.Aria("label", label), h.Title(label),
			g.If(done, h.Class("done")), g.If(i == p.index, h.Aria("current", "step"))))
	}
	return h.Div(h.Class("dots"), dots)
}

func (p *pen) body() g.Node {
	blocks, front, runs := p.reading.step().Body, p.front(), 0
	var drawn g.Group
	for i, b := range blocks[:min(front+1, len(blocks))] {
		var block g.Node
		switch {
		case b.Prediction != nil:
			block = p.prediction(i, b.Prediction)
		case b.Run != nil:
			runs++
			block = p.commands(b.Run, runs <= p.sitting.Ran, "lesson-run", strconv.Itoa(i))
		case b.Placement:
			block = p.comparison.Render(p.Words)
		default:
			block = p.prose(b.Prose)
		}
		drawn = append(drawn, block)
	}
	return h.Div(h.Class("body"), drawn)
}

func (p *pen) prediction(at int, q *lesson.Prediction) g.Node {
	chosen, answered := p.answers[at]
	answered, settled := answered && chosen != passed, p.settled(at)
	var options g.Group
	for i, option := range q.Options {
		tone, icon := "", g.Node(nil)
		if settled && i == q.Right {
			tone, icon = "success", widget.Check.Draw()
		} else if settled && answered && i == chosen {
			tone, icon = "failure", widget.Close.Draw()
		}
		options = append(options, widget.Button("lesson-answer", fmt.Sprint(at, i), h.Class("option"), h.Data("tone", tone),
			widget.Flag("pressed", answered && i == chosen), icon, h.Span(option.Inline(nil))))
	}
	verdict := "committed"
	if settled && chosen == q.Right {
		verdict = "right"
	} else if settled {
		verdict = "wrong"
	}
	return card(fmt.Sprint("lesson-predict-", at), p.say("predict"), p.prose(q.Question), options,
		h.P(h.Class("aside"), h.Aria("live", "polite"), g.If(answered, p.text(verdict))))
}

// commands is a block of lines to click. It leaves out the replies, which are for the terminal to give.
func (p *pen) commands(script *scenario.Script, ran bool, action, arg string) g.Node {
	var lines g.Group
	terminal, verb := scenario.DefaultTerminal, "run"
	for _, in := range script.Inputs {
		if in.Terminal != terminal {
			terminal, lines = in.Terminal, append(lines, h.Small(g.Text(p.Words.Name(in.Terminal))))
		}
		lines = append(lines, line(in))
	}
	if ran {
		verb = "again"
	}
	return widget.Button(action, arg, h.Class("command"), g.If(ran, h.Data("ran", "")),
		h.Code(lines), h.Span(p.text(verb), widget.Play.Draw()))
}

// line keeps of the prompt only whether it is the shell's.
func line(in scenario.Input) g.Node {
	text, prompt := in.Line, ""
	switch {
	case in.Interrupt:
		text = "^C"
	case in.Line == "":
		return nil
	case strings.HasSuffix(in.Prompt, "> "):
		prompt = ">"
	case in.Prompt == "$ ":
		prompt = "$"
	}
	return h.Kbd(h.Data("prompt", prompt), g.Map(strings.Split(text, " "), func(word string) g.Node { return g.Group{h.I(g.Text(word)), g.Text(" ")} }))
}

func (p *pen) hints() g.Node {
	step := p.reading.step()
	var cards g.Group
	for i, hint := range step.Hints[:p.help.Hints] {
		cards = append(cards, card(fmt.Sprint("lesson-hint-", i), p.say("hint-of", "n", strconv.Itoa(i+1), "total", strconv.Itoa(len(step.Hints))), p.prose(hint)))
	}
	if p.help.Solution && step.Solution != nil {
		cards = append(cards, card("lesson-solution", p.say("solution"), p.commands(step.Solution, false, "lesson-solve", ""),
			h.P(h.Class("aside"), p.text("solution-restarts"))))
	}
	return h.Div(h.Class("help"), h.Aria("live", "polite"), cards, h.Div(h.ID("lesson-help")))
}

func (p *pen) debrief() g.Node {
	step := p.reading.step()
	return h.Div(h.ID("lesson-debrief"), h.Aria("live", "polite"), g.Iff(p.done && len(step.Goals) > 0, func() g.Node {
		return g.Group{h.P(h.Class("solved"), widget.Check.Draw(), p.text("solved")), p.prose(step.Debrief)}
	}))
}

// extras are the rarer ways on.
func (p *pen) extras() g.Node {
	return h.Div(h.Class("extras"),
		g.If(!p.reading.read(), p.press("rest", "lesson-unfold", "")),
		p.press("restart", "lesson-restart", ""),
		g.If(p.drill, p.press("another", "lesson-redraw", "")),
		g.If(p.source != "", p.press("edit", "lesson-edit", "")))
}

// state says why the step cannot be worked on just now, if that is so.
func (p *pen) state() g.Node {
	var news g.Node
	switch s := p.sitting; {
	case s.Opening():
		news = g.Group{p.text("preparing"), p.press("stop", "lesson-stop", "")}
	case s.Err != nil:
		news = g.Group{p.text("unprepared"), h.Code(g.Text(s.Err.Error()))}
	case !s.Begun():
		news = g.Group{p.text("rewound"), p.press("restart", "lesson-restart", "")}
	}
	return h.P(h.Class("state"), h.Aria("live", "polite"), news)
}

func (p *pen) buttons() g.Node {
	step, help, onward := p.reading.step(), "", "skip"
	switch {
	case p.done || !p.reading.read():
	case p.help.Hints < len(step.Hints):
		help = "hint"
	case step.Solution != nil && !p.help.Solution:
		help = "show-solution"
	}
	if _, before := p.progress.Work(p.lesson, p.index); p.index == len(p.lesson.Steps)-1 && (p.done || before) {
		onward = "finish"
	} else if p.done || before {
		onward = "next"
	}
	return g.Group{
		g.If(p.index > 0, p.press("back", "lesson-step", strconv.Itoa(p.index-1), h.ID("lesson-back"))),
		g.If(help != "", p.press(help, "lesson-hint", "", h.ID("lesson-more-help"))),
		p.press(onward, "lesson-step", strconv.Itoa(p.index+1), h.ID("lesson-next"), h.Class("onward"), g.If(p.done, widget.Primary())),
	}
}

// veil stands in for the stage in a drill.
func (c *course) veil() g.Node {
	return g.Iff(c.veiled(), func() g.Node {
		return h.Div(h.Class("veil"), h.P(c.text("veiled")), c.press("look", "lesson-look", ""))
	})
}
